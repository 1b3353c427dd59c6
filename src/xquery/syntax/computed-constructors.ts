import type { QName } from "../../model/atomic/qname.ts";
import { emptySequence, literal } from "./build.ts";
import { parseEnclosed, parseEnclosedContent, parseOperand, parseSingle } from "./expressions.ts";
import { defaultElementNamespace, parseName, peekAfterName } from "./names.ts";
import type { Parser } from "./parser.ts";
import type { Entry, Expr, Form, NodeName, ValueNodeKind } from "./tree.ts";

/** Parses what follows the keyword. */
type Constructor = (parser: Parser) => Form;

const NAMED: ReadonlyMap<string, Constructor> = new Map<string, Constructor>([
  ["element", parseElement],
  ["attribute", parseAttribute],
  [
    "processing-instruction",
    (parser) => ({
      kind: "processing-instruction",
      name: parseLocalName(parser),
      content: parseEnclosed(parser),
    }),
  ],
  [
    "namespace",
    (parser) => ({ kind: "namespace", name: parseLocalName(parser), content: parseEnclosed(parser) }),
  ],
]);

const STANDARD: ReadonlyMap<string, Constructor> = new Map<string, Constructor>([
  ...NAMED,
  ["document", (parser) => ({ kind: "document", content: parseEnclosed(parser) })],
  ["text", (parser) => ({ kind: "text", content: parseEnclosed(parser) })],
  ["comment", (parser) => ({ kind: "comment", content: parseEnclosed(parser) })],
  ["array", (parser) => ({ kind: "curly-array", content: parseEnclosed(parser) })],
  ["map", (parser) => ({ kind: "map", entries: parser.bracketed("{", "}", parseEntry) })],
  // Results keep their order either way.
  ["ordered", parseEnclosed],
  ["unordered", parseEnclosed],
]);

const MARKLOGIC: ReadonlyMap<string, Constructor> = new Map<string, Constructor>([
  ...STANDARD,
  ["object-node", (parser) => ({ kind: "object-node", entries: parser.bracketed("{", "}", parseEntry) })],
  ["null-node", parseNullNode],
  valueNode("array-node"),
  valueNode("number-node"),
  valueNode("boolean-node"),
  valueNode("binary"),
]);

const TEMPLATE_TEXT = /[^]*?(?=`\{|\]``|$)/y;

/** An expression that starts with a keyword and goes on in braces, if one comes next. */
export function takeComputedConstructor(parser: Parser): Expr | undefined {
  const keyword = parser.peekWord();
  const parse = (parser.isMarkLogic ? MARKLOGIC : STANDARD).get(keyword);
  const atBraces = (): boolean =>
    parser.takeKeyword(keyword) && (parser.at("{") || (NAMED.has(keyword) && peekAfterName(parser) === "{"));
  if (!parse || !parser.lookAhead(atBraces)) return undefined;
  const location = parser.location();
  parser.takeKeyword(keyword);
  return { ...parse(parser), location };
}

export function parseSquareArray(parser: Parser): Expr {
  const location = parser.location();
  return { kind: "square-array", members: parser.bracketed("[", "]", parseSingle), location };
}

export function parseStringTemplate(parser: Parser): Expr {
  const location = parser.location();
  parser.expect("``[");
  const parts: Expr[] = [];
  for (;;) {
    parts.push(literal(parser.takePatternHere(TEMPLATE_TEXT), location));
    if (parser.takeHere("]``")) return { kind: "string-template", parts, location };
    if (!parser.takeHere("`"))
      throw parser.syntaxError("This string constructor is never closed with ]``.", location);
    parts.push(parseEnclosed(parser));
    parser.expectHere("`");
  }
}

function parseElement(parser: Parser): Form {
  const name = parseQualifiedName(parser, defaultElementNamespace(parser));
  const { context, constructorNamespaces: namespaces } = parser;
  return { kind: "element", name, namespaces, content: [parseEnclosedContent(parser)], context };
}

function parseAttribute(parser: Parser): Form {
  const name = parseQualifiedName(parser, "");
  return { kind: "attribute", name, parts: [parseEnclosed(parser)], context: parser.context };
}

function parseQualifiedName(parser: Parser, defaultNamespace: string): NodeName<QName> {
  return parser.at("{")
    ? { computed: parseOperand(parser, "{", "}") }
    : { fixed: parseName(parser, defaultNamespace) };
}

function parseLocalName(parser: Parser): NodeName<string> {
  return parser.at("{") ? { computed: parseEnclosed(parser) } : { fixed: parser.takeWord("a name") };
}

function parseEntry(parser: Parser): Entry {
  const key = parseSingle(parser);
  parser.expect(":");
  return { key, value: parseSingle(parser) };
}

function parseNullNode(parser: Parser): Form {
  const content = emptySequence(parser.location());
  parser.expect("{");
  parser.expect("}");
  return { kind: "value-node", node: "null-node", content };
}

function valueNode(node: ValueNodeKind): [string, Constructor] {
  return [node, (parser) => ({ kind: "value-node", node, content: parseEnclosed(parser) })];
}
