import { BINARY, DOCUMENT, TEXT } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import type { Drain } from "./sink.ts";
import { XmlWriter } from "./xml-writer.ts";

const LARGE_TREE_ROWS = 10_000;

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

/** Whether a node is better streamed than serialized whole. */
export function isLargeTree({ table, row }: XNode): boolean {
  return table.sizes[row] > LARGE_TREE_ROWS;
}

/** Serializes a large tree in pieces. */
export function streamTree({ table, row }: XNode, drain: Drain): void {
  drain(new XmlWriter(table, row, drain).write().toBuffer());
}

function isBareText({ table, row, kind }: XNode): boolean {
  return kind === TEXT || (kind === DOCUMENT && table.sizes[row] === 2 && table.kind(row + 1) === TEXT);
}
