// HTML, read as a browser reads it, as XHTML.
import { createRequire } from "node:module";
import type * as Parse5 from "parse5";
import { isXmlCharacter } from "../../formats/xml/characters.ts";
import { isNCName } from "../../model/atomic/lexical.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME, prefixId } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";

export type HtmlNode = Parse5.DefaultTreeAdapterTypes.ChildNode;

interface HtmlSettings {
  /** What stands in the result for a node. */
  readonly rewrite?: (node: HtmlNode) => readonly HtmlNode[];
  readonly onParseError?: Parse5.ParserErrorHandler;
}

export function parseHtml(
  text: string,
  { rewrite = (node) => [node], onParseError }: HtmlSettings = {},
): XNode {
  const { parse } = createRequire(import.meta.url)("parse5") as typeof Parse5;
  const builder = new TreeBuilder();
  const append = (node: HtmlNode): void => {
    if ("value" in node) return builder.text(xmlText(node.value));
    if ("data" in node)
      return void builder.leaf(COMMENT, NO_NAME, xmlText(node.data).replace(/-(?=-|$)/g, "="));
    if (!("tagName" in node)) return;
    builder.open(
      ELEMENT,
      nameId(
        node.namespaceURI,
        isNCName(node.tagName) ? node.tagName : node.tagName.replace(/[^\w.-]/g, "_"),
      ),
    );
    for (const attribute of node.attrs) appendAttribute(builder, attribute);
    ("content" in node ? node.content : node).childNodes.flatMap(rewrite).forEach(append);
    builder.close();
  };
  builder.open(DOCUMENT);
  parse(text, { onParseError, scriptingEnabled: false }).childNodes.flatMap(rewrite).forEach(append);
  return new XNode(builder.table, builder.close());
}

/** One whose name XML does not allow is dropped. */
function appendAttribute(
  builder: TreeBuilder,
  { name, namespace = "", prefix = "", value }: Parse5.Token.Attribute,
): void {
  if (name === "xml:lang")
    builder.leaf(ATTRIBUTE, nameId(XML_NAMESPACE, "lang"), xmlText(value), prefixId("xml"));
  else if (isNCName(name) && name !== "xmlns" && prefix !== "xmlns")
    builder.leaf(ATTRIBUTE, nameId(namespace, name), xmlText(value), prefixId(prefix));
}

export function xmlText(text: string): string {
  return text.replace(/[^\t\n -\ud7ff]/gu, (character) =>
    isXmlCharacter(character.codePointAt(0) as number) ? character : " ",
  );
}
