import { collapseWhitespace, isNCName } from "../../model/atomic/lexical.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { isSchemaType } from "../../model/atomic/types.ts";
import { CTS_NAMESPACE, XS_NAMESPACE } from "../../model/namespaces.ts";
import * as kinds from "../../model/nodes/kinds.ts";
import type { NodeType } from "../../model/sequence-type.ts";
import { atString, parseString } from "./literals.ts";
import { defaultElementNamespace, parseName } from "./names.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Parser } from "./parser.ts";

const STANDARD_KINDS: ReadonlyMap<string, number | undefined> = new Map([
  ["node", undefined],
  ["document-node", kinds.DOCUMENT],
  ["element", kinds.ELEMENT],
  ["schema-element", kinds.ELEMENT],
  ["attribute", kinds.ATTRIBUTE],
  ["schema-attribute", kinds.ATTRIBUTE],
  ["text", kinds.TEXT],
  ["comment", kinds.COMMENT],
  ["processing-instruction", kinds.PROCESSING_INSTRUCTION],
  ["namespace-node", kinds.NAMESPACE],
]);

const MARKLOGIC_KINDS: ReadonlyMap<string, number | undefined> = new Map([
  ...STANDARD_KINDS,
  ["binary", kinds.BINARY],
  ["object-node", kinds.OBJECT],
  ["array-node", kinds.ARRAY],
  ["number-node", kinds.NUMBER],
  ["boolean-node", kinds.BOOLEAN],
  ["null-node", kinds.NULL],
]);

export const KIND_TEST_NAMES = [...MARKLOGIC_KINDS.keys()];

export function isKindName(parser: Parser, word: string): boolean {
  return (parser.isMarkLogic ? MARKLOGIC_KINDS : STANDARD_KINDS).has(word);
}

export function atKindTest(parser: Parser): boolean {
  return isKindName(parser, parser.peekWord()) && parser.peekAfterWord() === "(";
}

export function parseKindTest(parser: Parser): NodeType {
  const word = parser.takeWord("a kind of node");
  const type: NodeType = { kind: "node", nodeKind: MARKLOGIC_KINDS.get(word) };
  parser.expect("(");
  const details = word.startsWith("schema-")
    ? parseSchemaName(parser, word)
    : parser.at(")")
      ? {}
      : parseDetails(parser, type.nodeKind);
  parser.expect(")");
  return { ...type, ...details };
}

/** How the model spells a type's name, or "" if it is not in the namespace of XML Schema. */
export function schemaTypeName(name: QName): string {
  if (name.namespace === CTS_NAMESPACE) return `cts:${name.local}`;
  return name.namespace === XS_NAMESPACE ? `xs:${name.local}` : "";
}

function parseDetails(parser: Parser, nodeKind: number | undefined): Partial<NodeType> {
  switch (nodeKind) {
    case kinds.DOCUMENT:
      return { element: parseRootTest(parser) };
    case kinds.ELEMENT:
    case kinds.ATTRIBUTE:
      return parseNameAndAnnotation(parser, nodeKind);
    case kinds.PROCESSING_INSTRUCTION:
      return { name: { namespace: "", local: parseTarget(parser) } };
    case kinds.COMMENT:
    case kinds.NAMESPACE:
    case kinds.BINARY:
      return {};
    default:
      return parser.isMarkLogic && atString(parser)
        ? { name: { namespace: "", local: parseString(parser) } }
        : {};
  }
}

function parseRootTest(parser: Parser): NodeType {
  const nodeKind = atKindTest(parser) ? MARKLOGIC_KINDS.get(parser.peekWord()) : undefined;
  const isJsonRoot = nodeKind !== undefined && kinds.isJsonContainer(nodeKind);
  if (nodeKind !== kinds.ELEMENT && !isJsonRoot) throw parser.expected('an element test or ")"');
  return parseKindTest(parser);
}

function parseNameAndAnnotation(parser: Parser, nodeKind: number): Partial<NodeType> {
  const isElement = nodeKind === kinds.ELEMENT;
  const qname = parser.take("*")
    ? undefined
    : parseName(parser, isElement ? defaultElementNamespace(parser) : "");
  const name = qname && { namespace: qname.namespace, local: qname.local };
  if (!parser.take(",")) return { name };
  const typed = parseAnnotationType(parser);
  // Without a schema no element is nilled, so being nillable changes nothing.
  if (isElement) parser.take("?");
  return { name, ...typed };
}

function parseAnnotationType(parser: Parser): Pick<NodeType, "annotation" | "namespace"> {
  const location = parser.location();
  const name = parseName(parser, defaultElementNamespace(parser));
  const type = schemaTypeName(name);
  if (isSchemaType(type)) return { annotation: type };
  // MarkLogic's own schema gives this type to the XML form of a query.
  if (type === "cts:query" && parser.isMarkLogic) return { namespace: CTS_NAMESPACE };
  parser.report("XPST0008", `There is no type ${name}.`, location);
  return {};
}

function parseTarget(parser: Parser): string {
  if (!atString(parser)) return parser.takeWord('a target or ")"');
  const location = parser.location();
  const target = collapseWhitespace(parseString(parser));
  if (!isNCName(target))
    parser.report("XPTY0004", "A processing instruction's target is a name with no colon.", location);
  return target;
}

/** Of MarkLogic's own schemas, only the name of any query's XML form is known. */
function parseSchemaName(parser: Parser, word: string): Partial<NodeType> {
  const location = parser.location();
  const name = parseName(parser, "");
  if (!parser.at(")")) throw parser.expected('")"');
  if (word === "schema-element" && name.clarkName === `{${CTS_NAMESPACE}}query`)
    return { namespace: CTS_NAMESPACE };
  parser.report("XPST0008", needsSchemas(`${word}(${name})`), location);
  return {};
}
