import type { QName } from "../../model/atomic/qname.ts";
import type { StepType } from "../model.ts";
import { resolveName, STEP_PREFIXES } from "../names.ts";
import { attributeSteps } from "./attributes.ts";
import { databaseSteps } from "./database.ts";
import { editingSteps } from "./editing.ts";
import { fileSteps } from "./files.ts";
import { httpRequest } from "./http-request.ts";
import { languageSteps } from "./languages.ts";
import { markupSteps } from "./markup.ts";
import { renamingSteps } from "./renaming.ts";
import { sequenceSteps } from "./sequences.ts";
import { stepTypeOf } from "./step.ts";
import { stringSteps } from "./strings.ts";
import { unsupportedSteps } from "./unsupported.ts";
import { xinclude } from "./xinclude.ts";

const STEPS = new Map(
  [
    ...attributeSteps,
    ...databaseSteps,
    ...editingSteps,
    ...fileSteps,
    ...languageSteps,
    ...markupSteps,
    ...renamingSteps,
    ...sequenceSteps,
    ...stringSteps,
    ...unsupportedSteps,
    httpRequest,
    xinclude,
  ].map((definition) => [resolveName(definition.type, STEP_PREFIXES).expanded, stepTypeOf(definition)]),
);

export function builtinStep(type: QName): StepType | undefined {
  return STEPS.get(type.expanded);
}
