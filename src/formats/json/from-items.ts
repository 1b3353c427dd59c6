import { isFloating, numericOf } from "../../model/atomic/numbers.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { asOneItem } from "../../model/marklogic-markup.ts";
import { JsonArray, MarkLogicValue, MutableMap } from "../../model/marklogic-values.ts";
import { buildDocumentNode } from "../../model/nodes/build.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ARRAY, BOOLEAN, DOCUMENT, ELEMENT, NULL, NUMBER, OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME } from "../../model/nodes/names.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import { serializeNode } from "../serialize/node.ts";

const MAX_DEPTH = 1000;

/** The document of xdmp:to-json. */
export function toJsonDocument(items: Sequence): XNode {
  return buildDocumentNode((builder) => appendJson(builder, items, NO_NAME));
}

/** Appends one JSON node named `key`: null for no item, and an array for several. */
export function appendJson(builder: TreeBuilder, items: Sequence, key: number, depth: number = 0): void {
  if (depth > MAX_DEPTH) {
    throw new CoppiceError("XDMP-JSONDOC", `A value contains itself, or is nested over ${MAX_DEPTH} deep`);
  }
  const item = asOneItem(items);
  if (item instanceof MutableMap) {
    builder.open(OBJECT, key);
    for (const [name, value] of item.entries) appendJson(builder, value, nameId("", name), depth + 1);
    builder.close();
  } else if (item instanceof JsonArray) {
    builder.open(ARRAY, key);
    for (const member of item.members) appendJson(builder, member, key, depth + 1);
    builder.close();
  } else if (item instanceof MarkLogicValue && item.toJson) {
    appendJson(builder, [item.toJson()], key, depth + 1);
  } else if (item === undefined) {
    builder.add(NULL, key);
  } else if (isNode(item)) {
    appendNode(builder, item, key);
  } else {
    appendScalar(builder, item, key);
  }
}

function appendNode(builder: TreeBuilder, node: XNode, key: number): void {
  const content = contentRow(node.table, node.row);
  if (node.table.kind(content) >= OBJECT) return builder.copy(node.table, content, key);
  const isMarkup = node.kind === ELEMENT || node.kind === DOCUMENT;
  builder.leaf(TEXT, key, isMarkup ? serializeNode(node) : node.stringValue());
}

function appendScalar(builder: TreeBuilder, item: Item, key: number): void {
  if (isFloating(item)) {
    if (!Number.isFinite(item.value))
      throw new CoppiceError("XDMP-JSONNUM", `JSON has no number ${String(item)}`);
    builder.leaf(NUMBER, key, String(item.family === "float" ? item.shortest() : item.value));
    return;
  }
  // An integer that a JavaScript number cannot hold becomes a string, so that no reader rounds it.
  const number = numericOf(item);
  const isNumber = number !== undefined && typeof number !== "bigint";
  builder.leaf(isNumber ? NUMBER : typeof item === "boolean" ? BOOLEAN : TEXT, key, stringOf(item));
}
