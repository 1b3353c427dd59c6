import { BINARY, DOCUMENT, TEXT } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import { XmlWriter } from "./xml-writer.ts";

/** XML with no declaration or added indentation; JSON as JSON, text as it is, and a binary in hex. */
export function serializeNode(node: XNode): string {
  return isBareText(node) ? node.stringValue() : new XmlWriter(node.table, node.row).write().toString();
}

/** Like `serializeNode`, in UTF-8, but a binary gives its own bytes. */
export function nodeBytes(node: XNode): Buffer {
  const { table, row } = node;
  const content = contentRow(table, row);
  if (isBareText(node) || table.kind(content) === BINARY) return table.valueBytes(content);
  return new XmlWriter(table, row).write().toBuffer();
}

function isBareText({ table, row, kind }: XNode): boolean {
  return kind === TEXT || (kind === DOCUMENT && table.sizes[row] === 2 && table.kind(row + 1) === TEXT);
}
