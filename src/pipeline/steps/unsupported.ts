// The optional steps that coppice lacks. They are declared so that a pipeline can ask p:step-available and do without.
import { SERIALIZATION_STEP_OPTIONS } from "./files.ts";
import { OPTIONAL, type StepDefinition } from "./step.ts";

const optional = (names: string): StepDefinition["options"] =>
  Object.fromEntries(names.split(" ").map((name) => [name, OPTIONAL]));

export const unsupportedSteps: StepDefinition[] = [
  {
    type: "p:exec",
    inputs: ["source*"],
    outputs: ["result", "errors", "exit-status"],
    options: {
      ...optional(
        "command args cwd source-is-xml result-is-xml wrap-result-lines errors-is-xml wrap-error-lines",
      ),
      ...optional("path-separator failure-threshold arg-separator"),
      ...SERIALIZATION_STEP_OPTIONS,
    },
  },
  {
    type: "p:validate-with-relax-ng",
    inputs: ["source", "schema"],
    outputs: ["result"],
    options: optional("dtd-attribute-values dtd-id-idref-warnings assert-valid"),
  },
  {
    type: "p:validate-with-schematron",
    inputs: ["source", "schema"],
    outputs: ["result", "report*"],
    parameters: "primary",
    options: optional("phase assert-valid"),
  },
  {
    type: "p:validate-with-xml-schema",
    inputs: ["source", "schema*"],
    outputs: ["result"],
    options: optional("use-location-hints try-namespaces assert-valid mode"),
  },
  {
    type: "p:xsl-formatter",
    inputs: ["source"],
    outputs: ["result?"],
    parameters: "primary",
    options: optional("href content-type"),
  },
];
