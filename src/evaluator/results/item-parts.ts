// The items of a result as /v1/eval and XDBC send them: one part each, with its type.
import { type Framing, partHead } from "../../formats/multipart.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import { isLargeTree, nodeBytes, streamTree } from "../../formats/serialize/node.ts";
import { lexicalName } from "../../functions/node-names.ts";
import { readablePath } from "../../functions/xdmp/nodes.ts";
import { Double } from "../../model/atomic/numbers.ts";
import { type AtomicType, primitiveOf, typeOf } from "../../model/atomic/types.ts";
import { isNode, type Item } from "../../model/item.ts";
import { JsonArray, MutableMap, specializes } from "../../model/marklogic-values.ts";
import { ATTRIBUTE, BINARY, DOCUMENT, ELEMENT, NAMESPACE, TEXT } from "../../model/nodes/kinds.ts";
import { contentRow, uriOfNode, type XNode } from "../../model/nodes/node.ts";
import { describeItemType } from "../../model/types/describe.ts";
import type { ResponseWriter } from "./response.ts";

type Description = readonly [contentType: string, primitive: string];

const PLAIN = "text/plain";
const JSON_TYPE = "application/json";

export function writeItemPart(
  response: ResponseWriter,
  framing: Framing,
  item: Item,
  isOfScript?: boolean,
): void {
  // JavaScript has one type of number, which MarkLogic calls decimal unless it is whole.
  const isFraction =
    isOfScript && item instanceof Double && Number.isFinite(item.value) && !Number.isInteger(item.value);
  const [contentType, primitive] = isFraction ? [PLAIN, "decimal"] : describePart(item);
  const headers = { "Content-Type": contentType, "X-Primitive": primitive };
  if (!isNode(item)) return response.write(partHead(framing, headers) + itemText(item));
  response.append(partHead(framing, Object.assign(headers, placeOf(item))));
  if (isLargeTree(item)) streamTree(item, (piece) => response.write(piece));
  else
    response.write(item.kind === ATTRIBUTE || item.kind === NAMESPACE ? item.stringValue() : nodeBytes(item));
}

export function describePart(item: Item): Description {
  if (isNode(item)) return describeNode(item);
  if (typeof item === "object") {
    if (item.family === "map" || item instanceof MutableMap) return [JSON_TYPE, "map"];
    if (item.family === "array" || item instanceof JsonArray) return [JSON_TYPE, "array"];
    if (item.family === "function") return [PLAIN, "string"];
    if (item.family === "marklogic") return [PLAIN, regionKind(item.type) ?? "string"];
  }
  // XCC knows no derived type but these.
  const type = typeOf(item) as AtomicType;
  const known = /Duration$/.test(type) ? type : isInteger(item) ? "xs:integer" : primitiveOf(type);
  return [PLAIN, known.slice("xs:".length)];
}

function isInteger(item: Item): boolean {
  return typeof item === "object" ? item.family === "integer" : /number|bigint/.test(typeof item);
}

function regionKind(type: string): string | undefined {
  return ["point", "box", "circle", "polygon"].find((kind) => specializes(type, `cts:${kind}`));
}

function describeNode({ table, row, kind }: XNode): Description {
  const content = table.kind(contentRow(table, row));
  const testOf = (nodeKind: number): string => describeItemType({ kind: "node", nodeKind });
  if (content === BINARY) return ["application/x-unknown-content-type", testOf(BINARY)];
  if (content > BINARY) return [JSON_TYPE, testOf(content)];
  if (kind === DOCUMENT && table.sizes[row] === 2 && table.kind(row + 1) === TEXT)
    return [PLAIN, testOf(TEXT)];
  if (kind === NAMESPACE) return [PLAIN, "string"];
  return [kind === DOCUMENT || kind === ELEMENT ? "application/xml" : PLAIN, testOf(kind)];
}

function placeOf(node: XNode): Record<string, string | undefined> {
  const uri = uriOfNode(node);
  return {
    // XCC decodes it as a form's field.
    "X-URI": uri?.replace(/[^ -~]|[%+]/gu, encodeURIComponent),
    "X-Path": uri !== undefined && node.kind !== DOCUMENT ? readablePath(node, false) : undefined,
    "X-Attr": node.kind === ATTRIBUTE ? lexicalName(node) : undefined,
  };
}
