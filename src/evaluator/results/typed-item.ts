import { itemText } from "../../formats/serialize/item-text.ts";
import { isCallable, isNode, type Item } from "../../model/item.ts";
import { uriOfNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { describePart } from "./item-parts.ts";

const FORMATS: Readonly<Partial<Record<string, string>>> = {
  "text/plain": "text",
  "application/xml": "xml",
  "application/json": "json",
};

/** An item as /coppice/v1/query sends it: a line of JSON. */
export function typedLine(item: Item): string {
  // XQuery's own maps and arrays are written in its syntax.
  const format = isCallable(item) ? "text" : (FORMATS[describePart(item)[0]] ?? "binary");
  const uri = isNode(item) ? uriOfNode(item) : undefined;
  return `${JSON.stringify({ type: describeItem(item), format, value: itemText(item), uri })}\n`;
}
