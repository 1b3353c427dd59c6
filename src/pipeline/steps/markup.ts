// The steps that turn markup into text and back.
import { decodeText } from "../../formats/encoding.ts";
import { isXmlType, parameterOf } from "../../formats/media-types.ts";
import { parseXmlFragment } from "../../formats/parse.ts";
import { baseUri } from "../../functions/fn/accessors.ts";
import { CoppiceError } from "../../model/errors.ts";
import { childElements } from "../../model/nodes/children.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { serializationFrom, serializeToText } from "../serialization.ts";
import { elementDocument, rootElement, tagOf } from "../trees.ts";
import { SERIALIZATION_STEP_OPTIONS } from "./files.ts";
import { ONE_TO_ONE, OPTIONAL, type Step, type StepDefinition } from "./step.ts";

const PROLOG = /^\s*(<\?xml\s.*?\?>\s*)?(<!DOCTYPE[^>[]*>)?/s;

function escapeMarkup(step: Step): XNode {
  const root = rootElement(step.source);
  const text = serializeToText(
    root.children(),
    serializationFrom((name) => step.given(name)),
  );
  return elementDocument(tagOf(root), [text], baseUri(step.source));
}

function unescapeMarkup(step: Step): XNode {
  const root = rootElement(step.source);
  const contentType = step.text("content-type");
  if (!isXmlType(contentType))
    throw new CoppiceError("XC0051", `The content type ${contentType} is not supported, only XML`);
  const text = markupOf(step, root).replace(PROLOG, (prolog) => (prolog.trim() === "" ? prolog : ""));
  const namespace = step.text("namespace").replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const [holder] = childElements(parseXmlFragment(`<markup xmlns="${namespace}">${text}</markup>`));
  return elementDocument(tagOf(root), holder.children(), baseUri(step.source));
}

function markupOf(step: Step, root: XNode): string {
  if (!step.given("encoding")) return root.stringValue();
  step.choice("encoding", ["base64"], "XC0052");
  const encoding = step.optional("charset") ?? parameterOf(step.text("content-type"), "charset");
  if (encoding === undefined) throw new CoppiceError("XC0010", 'Markup in base64 needs the option "charset"');
  try {
    return decodeText(Buffer.from(root.stringValue(), "base64"), { encoding });
  } catch (cause) {
    throw new CoppiceError("XC0010", (cause as Error).message, { cause });
  }
}

export const markupSteps: StepDefinition[] = [
  { type: "p:escape-markup", ...ONE_TO_ONE, options: SERIALIZATION_STEP_OPTIONS, run: escapeMarkup },
  {
    type: "p:unescape-markup",
    ...ONE_TO_ONE,
    options: {
      namespace: OPTIONAL,
      "content-type": "application/xml",
      encoding: OPTIONAL,
      charset: OPTIONAL,
    },
    run: unescapeMarkup,
  },
];
