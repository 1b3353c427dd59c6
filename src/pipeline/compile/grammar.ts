import { SERIALIZATION_OPTIONS } from "../serialization.ts";

const BINDINGS = "pipe document inline data empty";
const BODY = "variable output log step";
const SETTINGS = "psvi-required xpath-version version exclude-inline-prefixes";
const DECLARATION = `input option serialization declare-step pipeline import ${BODY}`;

const RULES: Record<string, [attributes: string, children: string]> = {
  library: [SETTINGS, "import declare-step pipeline"],
  "declare-step": [`name type ${SETTINGS}`, DECLARATION],
  pipeline: [`name type ${SETTINGS}`, DECLARATION],
  import: ["href", ""],
  "for-each": ["name", `iteration-source ${BODY}`],
  viewport: ["name match", `viewport-source ${BODY}`],
  choose: ["name", "xpath-context variable when otherwise"],
  when: ["name test", `xpath-context ${BODY}`],
  otherwise: ["name", BODY],
  group: ["name", BODY],
  try: ["name", "variable group catch"],
  catch: ["name", BODY],
  input: ["port sequence primary kind select", BINDINGS],
  output: ["port sequence primary", BINDINGS],
  "iteration-source": ["select", BINDINGS],
  "viewport-source": ["", BINDINGS],
  "xpath-context": ["", BINDINGS],
  log: ["port href", ""],
  serialization: [`port ${SERIALIZATION_OPTIONS.join(" ")}`, ""],
  option: ["name required select", ""],
  variable: ["name select", `namespaces ${BINDINGS}`],
  "with-option": ["name select", `namespaces ${BINDINGS}`],
  "with-param": ["name select port", `namespaces ${BINDINGS}`],
  namespaces: ["binding element except-prefixes", ""],
  pipe: ["step port", ""],
  document: ["href", ""],
  inline: ["exclude-inline-prefixes", ""],
  data: ["href wrapper wrapper-prefix wrapper-namespace content-type", ""],
  empty: ["", ""],
};

const words = (text: string): string[] => text.split(" ").filter(Boolean);

/** What each element of the language may have. Among children, "step" stands for any step. */
export const GRAMMAR = new Map(
  Object.entries(RULES).map(([kind, [attributes, children]]) => [
    kind,
    { attributes: words(attributes), children: words(children) },
  ]),
);
