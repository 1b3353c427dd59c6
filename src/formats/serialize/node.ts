import { BINARY, DOCUMENT, TEXT } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import type { Drain } from "./sink.ts";
import { XmlWriter } from "./xml-writer.ts";

/**
 * XML with no declaration or added indentation; JSON as JSON, text as it is, and a binary in hex.
 * A drain takes a long output in pieces, and then only the last is returned.
 */
export function serializeNode(node: XNode, drain?: Drain): string {
  return isBareText(node) ? node.stringValue() : new XmlWriter(node.table, node.row, drain).write().toString();
}

/** Like `serializeNode`, in UTF-8, but a binary gives its own bytes. */
export function nodeBytes(node: XNode, drain?: Drain): Buffer {
  const { table, row } = node;
  const content = contentRow(table, row);
  if (isBareText(node) || table.kind(content) === BINARY) return table.valueBytes(content);
  return new XmlWriter(table, row, drain).write().toBuffer();
}

function isBareText({ table, row, kind }: XNode): boolean {
  return kind === TEXT || (kind === DOCUMENT && table.sizes[row] === 2 && table.kind(row + 1) === TEXT);
}
