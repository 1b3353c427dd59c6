import { flatten } from "../../model/array.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isCallable, isNode, type Sequence } from "../../model/item.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { DOCUMENT, isAttached } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { adaptiveText } from "./adaptive.ts";
import { CharacterRules } from "./characters.ts";
import { HtmlWriter } from "./html-writer.ts";
import { JsonWriter } from "./json-writer.ts";
import { serializeNode } from "./node.ts";
import type { SerializationParameters } from "./parameters.ts";
import { StyledXmlWriter } from "./styled-xml-writer.ts";

/** XSLT and XQuery Serialization 3.1, up to the step that would encode the characters as bytes. */
export function serialize(items: Sequence, parameters: SerializationParameters = {}): string {
  switch (parameters.method ?? "xml") {
    case "xml":
      return new StyledXmlWriter(normalize(items, parameters), parameters).write().toString();
    case "html":
    case "xhtml":
      return new HtmlWriter(normalize(items, parameters), parameters).write().toString();
    case "text": {
      const characters = new CharacterRules(parameters);
      return characters.requireEncodable(
        characters.expand(normalize(items, parameters).stringValue(), String),
      );
    }
    case "json": {
      const method = parameters.jsonNodeOutputMethod;
      return new JsonWriter(parameters, (node) => serialize([node], { method })).value(items);
    }
    case "adaptive": {
      const markupOf = (node: XNode): string =>
        isAttached(node.kind) ? serializeNode(node) : serialize([node], { ...parameters, method: "xml" });
      return items.map((item) => adaptiveText(item, markupOf)).join(parameters.itemSeparator ?? "\n");
    }
  }
}

/** The document that stands for the sequence. */
function normalize(sequence: Sequence, { itemSeparator }: SerializationParameters): XNode {
  const items = flatten(sequence);
  if (items.length === 1 && isNode(items[0]) && items[0].kind === DOCUMENT) return items[0];
  const builder = new TreeBuilder();
  builder.open(DOCUMENT);
  items.forEach((item, index) => {
    if (index > 0) builder.text(itemSeparator ?? (isNode(item) || isNode(items[index - 1]) ? "" : " "));
    if (isCallable(item) || (isNode(item) && isAttached(item.kind))) {
      throw new CoppiceError("SENR0001", `This output method has no form for ${describeItem(item)}`);
    }
    if (!isNode(item)) builder.text(String(item));
    else
      for (const node of item.kind === DOCUMENT ? item.children() : [item])
        builder.copy(node.table, node.row);
  });
  return new XNode(builder.table, builder.close());
}
