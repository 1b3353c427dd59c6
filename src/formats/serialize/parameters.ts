import { collapseWhitespace, isNmtoken, parseDecimal, trimWhitespace } from "../../model/atomic/lexical.ts";
import { parseEQName, type PrefixResolver } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { OUTPUT_NAMESPACE } from "../../model/namespaces.ts";
import { childElements } from "../../model/nodes/children.ts";
import { localOf, nameId, namespaceOf } from "../../model/nodes/names.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { suggestion } from "../../model/suggestion.ts";

const NODE_METHODS = ["xml", "xhtml", "html", "text"] as const;
const METHODS = [...NODE_METHODS, "json", "adaptive"] as const;

export interface SerializationParameters {
  readonly method?: (typeof METHODS)[number];
  readonly jsonNodeOutputMethod?: (typeof NODE_METHODS)[number];
  readonly indent?: boolean;
  /** By default it is omitted, unless another parameter needs it. */
  readonly omitXmlDeclaration?: boolean;
  readonly allowDuplicateNames?: boolean;
  /** For whoever encodes the result: a string has no such mark. */
  readonly byteOrderMark?: boolean;
  readonly escapeUriAttributes?: boolean;
  readonly includeContentType?: boolean;
  readonly undeclarePrefixes?: boolean;
  readonly standalone?: boolean;
  readonly encoding?: string;
  readonly version?: string;
  readonly htmlVersion?: number;
  readonly itemSeparator?: string;
  readonly doctypePublic?: string;
  readonly doctypeSystem?: string;
  readonly mediaType?: string;
  readonly normalizationForm?: string;
  /** Name ids. */
  readonly cdataSectionElements?: readonly number[];
  readonly suppressIndentation?: readonly number[];
  readonly characterMap?: ReadonlyMap<string, string>;
}

type Reader = (text: string, resolve: PrefixResolver) => SerializationParameters;

const READERS = new Map<string, Reader>([
  ["allow-duplicate-names", (text) => ({ allowDuplicateNames: yesOrNo(text) })],
  ["byte-order-mark", (text) => ({ byteOrderMark: yesOrNo(text) })],
  ["cdata-section-elements", (text, resolve) => ({ cdataSectionElements: nameIds(text, resolve) })],
  [
    "doctype-public",
    (text) => ({ doctypePublic: matching(text, /^[\s\w\-'()+,./:=?;!*#@$%]*$/) || undefined }),
  ],
  ["doctype-system", (text) => ({ doctypeSystem: matching(text, /^([^"]*|[^']*)$/) || undefined })],
  ["encoding", (text) => ({ encoding: matching(text, /^[A-Za-z][\w.-]*$/) })],
  ["escape-uri-attributes", (text) => ({ escapeUriAttributes: yesOrNo(text) })],
  [
    "html-version",
    (text) => ({ htmlVersion: parseDecimal(text) ? Number(text) : reject(text, "a decimal") }),
  ],
  ["include-content-type", (text) => ({ includeContentType: yesOrNo(text) })],
  ["indent", (text) => ({ indent: yesOrNo(text) })],
  ["item-separator", (text) => ({ itemSeparator: text })],
  ["json-node-output-method", (text) => ({ jsonNodeOutputMethod: oneOf(text, NODE_METHODS) })],
  ["media-type", (text) => ({ mediaType: trimWhitespace(text) })],
  ["method", (text) => ({ method: oneOf(text, METHODS) })],
  ["normalization-form", (text) => ({ normalizationForm: nameToken(text) })],
  ["omit-xml-declaration", (text) => ({ omitXmlDeclaration: yesOrNo(text) })],
  ["standalone", (text) => ({ standalone: trimWhitespace(text) === "omit" ? undefined : yesOrNo(text) })],
  ["suppress-indentation", (text, resolve) => ({ suppressIndentation: nameIds(text, resolve) })],
  ["undeclare-prefixes", (text) => ({ undeclarePrefixes: yesOrNo(text) })],
  ["version", (text) => ({ version: nameToken(text) })],
]);

export const PARAMETER_NAMES: readonly string[] = [...READERS.keys()];

/** Reads one parameter from its text. `resolvePrefix("")` gives the default namespace. */
export function parseParameter(
  name: string,
  value: string,
  resolvePrefix: PrefixResolver,
): SerializationParameters {
  const read = READERS.get(name);
  if (read === undefined)
    throw new CoppiceError(
      "SEPM0017",
      `There is no serialization parameter ${name}.${suggestion(name, PARAMETER_NAMES)}`,
    );
  try {
    return read(value, resolvePrefix);
  } catch (error) {
    throw new CoppiceError("SEPM0016", `The serialization parameter ${name} ${(error as Error).message}`);
  }
}

/** Reads an output:serialization-parameters element. Children in other namespaces are extensions, and ignored. */
export function parametersFromElement(element: XNode): SerializationParameters {
  attributeValues(element, []);
  const seen = new Set<number>();
  let parameters: SerializationParameters = {};
  for (const child of childElements(element)) {
    const name = localOf(child.name);
    if (seen.has(child.name))
      throw new CoppiceError("SEPM0019", `The serialization parameter ${name} is given twice`);
    seen.add(child.name);
    if (namespaceOf(child.name) === "") throw malformed(`${name} is in no namespace`);
    if (namespaceOf(child.name) === OUTPUT_NAMESPACE)
      parameters = { ...parameters, ...parameterFromElement(child) };
  }
  return parameters;
}

function parameterFromElement(element: XNode): SerializationParameters {
  const name = localOf(element.name);
  if (name === "use-character-maps") return { characterMap: characterMapOf(element) };
  const [value] = attributeValues(element, ["value"]);
  const namespaces = inScopeNamespaces(element.table, element.row);
  try {
    return parseParameter(name, value, (prefix) => namespaces.get(prefix));
  } catch (error) {
    throw new CoppiceError("SEPM0017", (error as Error).message);
  }
}

function characterMapOf(element: XNode): Map<string, string> {
  attributeValues(element, []);
  const map = new Map<string, string>();
  for (const child of childElements(element)) {
    if (child.name !== nameId(OUTPUT_NAMESPACE, "character-map"))
      throw malformed("expected output:character-map");
    const [character, replacement] = attributeValues(child, ["character", "map-string"]);
    if ([...character].length !== 1) throw malformed("a character map maps single characters");
    if (map.has(character)) throw new CoppiceError("SEPM0018", `The character ${character} is mapped twice`);
    map.set(character, replacement);
  }
  return map;
}

/** The element must have these attributes, and no other in no namespace. */
function attributeValues(element: XNode, names: readonly string[]): string[] {
  const plain = element.attributes().filter(({ name }) => namespaceOf(name) === "");
  const values = new Map(plain.map((attribute) => [localOf(attribute.name), attribute.stringValue()]));
  if (values.size !== names.length || !names.every((wanted) => values.has(wanted))) {
    throw malformed(
      `${localOf(element.name)} takes ${names.length === 0 ? "no attribute" : `just ${names.join(" and ")}`}`,
    );
  }
  return names.map((wanted) => values.get(wanted) as string);
}

function malformed(reason: string): CoppiceError {
  return new CoppiceError("SEPM0017", `The serialization parameters are not valid: ${reason}`);
}

function reject(text: string, wanted: string): never {
  throw new Error(`must be ${wanted}, not ${JSON.stringify(text)}`);
}

function oneOf<Value extends string>(text: string, values: readonly Value[]): Value {
  const trimmed = trimWhitespace(text).replace(/^Q\{\}/, "");
  return values.find((value) => value === trimmed) ?? reject(text, `one of ${values.join(", ")}`);
}

function yesOrNo(text: string): boolean {
  return ["yes", "true", "1"].includes(oneOf(text, ["yes", "no", "true", "false", "1", "0"]));
}

function matching(text: string, pattern: RegExp): string {
  return pattern.test(trimWhitespace(text)) ? trimWhitespace(text) : reject(text, "well-formed");
}

function nameToken(text: string): string {
  return isNmtoken(trimWhitespace(text)) ? trimWhitespace(text) : reject(text, "a single word");
}

function nameIds(text: string, resolve: PrefixResolver): number[] {
  const names = collapseWhitespace(text).split(" ").filter(Boolean);
  return names.map((name) => {
    const { namespace, local } =
      parseEQName(name, resolve) ?? reject(name, "a list of names with declared prefixes");
    return nameId(namespace, local);
  });
}
