import { collapseWhitespace, trimWhitespace } from "../../model/atomic/lexical.ts";
import type { Location } from "../../model/errors.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import { literal } from "./build.ts";
import { parseEnclosed, parseEnclosedContent } from "./expressions.ts";
import { parseReference } from "./literals.ts";
import {
  defaultElementNamespace,
  expandName,
  type LexicalName,
  lexicalText,
  scanQNameHere,
} from "./names.ts";
import type { Parser } from "./parser.ts";
import type { Namespaces } from "./static-context.ts";
import type { Expr } from "./tree.ts";

const PLAIN_CONTENT = /[^<&{}]+/y;
const PLAIN_ATTRIBUTE_TEXT = /[^<&{}"']+/y;

interface Attribute {
  readonly name: LexicalName;
  /** Literal text and enclosed expressions. */
  readonly parts: readonly (string | Expr)[];
}

export function parseDirectConstructor(parser: Parser): Expr {
  const location = parser.locationAt(parser.position);
  if (parser.takeHere("<!--")) return parseComment(parser, location);
  if (parser.takeHere("<?")) return parseInstruction(parser, location);
  const { context, constructorNamespaces } = parser;
  parser.descend();
  const element = parseElement(parser, location);
  parser.depth--;
  parser.context = context;
  parser.constructorNamespaces = constructorNamespaces;
  return element;
}

function parseComment(parser: Parser, location: Location): Expr {
  const text = parser.takeUntil("--", "comment");
  if (!parser.takeHere(">")) throw parser.syntaxError('An XML comment cannot contain "--".');
  return { kind: "comment", content: literal(text, location), location };
}

function parseInstruction(parser: Parser, location: Location): Expr {
  const target = parser.takeWordHere("the target of a processing instruction");
  if (target.toLowerCase() === "xml")
    throw parser.syntaxError("An XML declaration cannot be part of a query.", location);
  if (!parser.skipSpaceHere() && !parser.atHere("?>")) throw parser.expected('a space or "?>"');
  const content = literal(parser.takeUntil("?>", "processing instruction"), location);
  return { kind: "processing-instruction", name: { fixed: target }, content, location };
}

function parseElement(parser: Parser, location: Location): Expr {
  parser.expectHere("<");
  const tag = scanQNameHere(parser);
  const attributes = attributeConstructors(parser, parseAttributesInTheirScope(parser));
  const name = { fixed: expandName(parser, tag, defaultElementNamespace(parser)) };
  const content = parser.takeHere("/>") ? attributes : attributes.concat(parseContent(parser, tag));
  return {
    kind: "element",
    name,
    namespaces: parser.constructorNamespaces,
    content,
    context: parser.context,
    location,
  };
}

/**
 * An xmlns attribute also applies to the expressions in the attributes before it, so a tag that has one
 * is read twice. What it declares is remembered, lest nested tags be read exponentially often.
 */
function parseAttributesInTheirScope(parser: Parser): Attribute[] {
  const { position, staticError } = parser;
  let declared = parser.tagNamespaces.get(position);
  if (!declared) {
    const attributes = parseAttributes(parser);
    if (!attributes.some(isNamespaceDeclaration)) return attributes;
    declared = new Map(attributes.filter(isNamespaceDeclaration).map(bindingOf));
    parser.tagNamespaces.set(position, declared);
    parser.position = position;
    parser.staticError = staticError;
  }
  declareNamespaces(parser, declared);
  return parseAttributes(parser);
}

function declareNamespaces(parser: Parser, declared: Namespaces): void {
  parser.context = { ...parser.context, namespaces: new Map([...parser.context.namespaces, ...declared]) };
  const withoutXml = [...declared].filter(([prefix]) => prefix !== "xml");
  parser.constructorNamespaces = new Map([...parser.constructorNamespaces, ...withoutXml]);
}

function parseAttributes(parser: Parser): Attribute[] {
  const attributes: Attribute[] = [];
  while (parser.skipSpaceHere() && parser.wordAt(parser.position) !== "") {
    const name = scanQNameHere(parser);
    parser.skipSpaceHere();
    parser.expectHere("=");
    parser.skipSpaceHere();
    attributes.push({ name, parts: parseAttributeValue(parser) });
  }
  return attributes;
}

function parseAttributeValue(parser: Parser): (string | Expr)[] {
  const quote = parser.text.charAt(parser.position);
  if (quote !== '"' && quote !== "'") throw parser.expected("an attribute value in quotes");
  parser.position++;
  const otherQuote = quote === '"' ? "'" : '"';
  const parts: (string | Expr)[] = [];
  let text = "";
  for (;;) {
    text += parser.takePatternHere(PLAIN_ATTRIBUTE_TEXT).replace(/[\t\n]/g, " ");
    const escaped = takeEscape(parser);
    if (escaped !== undefined) text += escaped;
    else if (parser.takeHere(otherQuote)) text += otherQuote;
    else if (parser.takeHere(quote + quote)) text += quote;
    else if (parser.takeHere(quote)) return [...parts, text].filter((part) => part !== "");
    else if (!parser.atHere("{")) throw parser.expected(`the closing ${quote} of the attribute value`);
    else {
      parts.push(text, parseEnclosed(parser));
      text = "";
    }
  }
}

/** A reference or a doubled brace, if one comes next. */
function takeEscape(parser: Parser): string | undefined {
  if (parser.atHere("&")) return parseReference(parser);
  if (parser.takeHere("{{")) return "{";
  if (parser.takeHere("}}")) return "}";
  if (parser.atHere("}")) throw parser.syntaxError('Write "}}" for a closing brace in XML content.');
  return undefined;
}

function isNamespaceDeclaration({ name }: Attribute): boolean {
  return (name.prefix || name.local) === "xmlns";
}

function bindingOf({ name, parts }: Attribute): [string, string] {
  return [
    name.prefix === "" ? "" : name.local,
    collapseWhitespace(parts.filter((part) => typeof part === "string").join("")),
  ];
}

function attributeConstructors(parser: Parser, attributes: readonly Attribute[]): Expr[] {
  const constructors: Expr[] = [];
  const seen = new Set<string>();
  for (const attribute of attributes) {
    const { location } = attribute.name;
    const name = isNamespaceDeclaration(attribute) ? undefined : expandName(parser, attribute.name, "");
    const written = lexicalText(attribute.name);
    const key = name?.expanded ?? written;
    if (seen.has(key))
      parser.report(name ? "XQST0040" : "XQST0071", `The attribute ${written} is given twice.`, location);
    seen.add(key);
    if (name) {
      const parts = attribute.parts.map((part) =>
        typeof part === "string" ? literal(part, location) : part,
      );
      constructors.push({
        kind: "attribute",
        name: { fixed: name },
        parts,
        context: parser.context,
        location,
      });
    } else {
      checkNamespaceDeclaration(parser, attribute);
    }
  }
  return constructors;
}

function checkNamespaceDeclaration(parser: Parser, attribute: Attribute): void {
  const { location } = attribute.name;
  const [prefix, uri] = bindingOf(attribute);
  if (attribute.parts.some((part) => typeof part !== "string")) {
    parser.report("XQST0022", "A namespace declaration cannot contain an expression.", location);
  } else if (
    prefix === "xmlns" ||
    uri === XMLNS_NAMESPACE ||
    (prefix === "xml") !== (uri === XML_NAMESPACE)
  ) {
    parser.report(
      "XQST0070",
      "The prefixes xml and xmlns, and their namespaces, cannot be rebound.",
      location,
    );
  } else if (prefix !== "" && uri === "") {
    parser.report("XQST0085", `The prefix ${prefix} cannot be bound to an empty URI.`, location);
  }
}

/** From the end of the start tag to the end of the end tag. */
function parseContent(parser: Parser, tag: LexicalName): Expr[] {
  if (!parser.takeHere(">")) throw parser.expected('an attribute, ">" or "/>"');
  const content: Expr[] = [];
  for (;;) {
    const location = parser.locationAt(parser.position);
    const text = parseText(parser);
    if (text !== "") content.push({ kind: "text", content: literal(text, location), location });
    if (parser.takeHere("</")) break;
    if (parser.atHere("{")) content.push(parseEnclosedContent(parser));
    else if (parser.atHere("<")) content.push(asNested(parseDirectConstructor(parser)));
    else throw parser.syntaxError(`The element <${lexicalText(tag)}> is never closed.`, tag.location);
  }
  parseEndTag(parser, tag);
  return content;
}

function asNested(child: Expr): Expr {
  return child.kind === "element" ? { ...child, isNested: true } : child;
}

/** The text up to the next tag or expression, or "" if it is boundary space that is to be dropped. */
function parseText(parser: Parser): string {
  let text = "";
  let keeps = parser.context.preserveBoundarySpace;
  for (;;) {
    text += parser.takePatternHere(PLAIN_CONTENT);
    const escaped = parser.takeHere("<![CDATA[")
      ? parser.takeUntil("]]>", "CDATA section")
      : takeEscape(parser);
    if (escaped === undefined) return keeps || trimWhitespace(text) !== "" ? text : "";
    text += escaped;
    keeps = true;
  }
}

function parseEndTag(parser: Parser, tag: LexicalName): void {
  const end = scanQNameHere(parser);
  parser.skipSpaceHere();
  parser.expectHere(">");
  if (lexicalText(end) === lexicalText(tag)) return;
  const message = `</${lexicalText(end)}> does not match <${lexicalText(tag)}> on line ${tag.location.line}.`;
  parser.report("XQST0118", message, end.location);
}
