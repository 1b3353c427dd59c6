import { Binary } from "./atomic/binary.ts";
import { parseDecimal, parseInteger } from "./atomic/lexical.ts";
import { Double } from "./atomic/numbers.ts";
import { UntypedAtomic } from "./atomic/strings.ts";
import { CoppiceError } from "./errors.ts";
import { type Atomic, EMPTY, isAtomic, isCallable, isNode, type Item, type Sequence } from "./item.ts";
import { isBareItem, type Loose, toSequence } from "./loose.ts";
import { JsonArray, JsonObject } from "./marklogic-values.ts";
import {
  ARRAY,
  BINARY,
  BOOLEAN,
  COMMENT,
  NAMESPACE,
  NULL,
  NUMBER,
  OBJECT,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "./nodes/kinds.ts";
import { localOf } from "./nodes/names.ts";
import { contentRow } from "./nodes/node.ts";
import type { NodeTable } from "./nodes/table.ts";
import { describeItem, describeSequence } from "./types/describe.ts";

export function atomize(items: Sequence): readonly Atomic[] {
  if (items.every(isAtomic)) return items;
  const values: Atomic[] = [];
  for (const item of items) atomizeInto(item, values);
  return values;
}

export function atomizeLoose(items: Loose): Loose {
  if (!isBareItem(items)) return atomize(toSequence(items));
  if (isNode(items)) return typedValue(items.table, items.row);
  return isCallable(items) ? atomize([items]) : items;
}

function atomizeInto(item: Item, values: Atomic[]): void {
  if (isNode(item)) {
    const value = typedValue(item.table, item.row);
    if (value !== undefined) values.push(value);
  } else if (!isCallable(item)) {
    values.push(item);
  } else if (item.family === "array") {
    for (const member of item.members()) for (const inner of member) atomizeInto(inner, values);
  } else {
    throw new CoppiceError("FOTY0013", `Cannot atomize ${describeItem(item)}`);
  }
}

export function atomizeOptional(items: Sequence): Atomic | undefined {
  if (items.length === 1 && isNode(items[0])) return typedValue(items[0].table, items[0].row);
  const values = atomize(items);
  if (values.length <= 1) return values.at(0);
  throw new CoppiceError("XPTY0004", `Expected at most one value, but got ${describeSequence(values)}`);
}

/** Undefined for a JSON null. */
export function typedValue(table: NodeTable, row: number): Atomic | undefined {
  const content = contentRow(table, row);
  if (table.kind(content) >= BINARY) return nonXmlValue(table, content);
  const kind = table.kind(row);
  const text = table.textContent(row);
  return kind === COMMENT || kind === PROCESSING_INSTRUCTION || kind === NAMESPACE
    ? text
    : new UntypedAtomic(text);
}

function nonXmlValue(table: NodeTable, row: number): Atomic | undefined {
  switch (table.kind(row)) {
    case TEXT:
      return table.value(row);
    case NUMBER: {
      const text = table.value(row);
      return parseInteger(text) ?? parseDecimal(text) ?? new Double(Number(text));
    }
    case BOOLEAN:
      return table.value(row) === "true";
    case NULL:
      return undefined;
    case OBJECT:
    case ARRAY:
      return jsonContainer(table, row);
    default:
      return new Binary("xs:hexBinary", table.valueBytes(row));
  }
}

function jsonContainer(table: NodeTable, row: number): JsonObject | JsonArray {
  const container = table.kind(row) === OBJECT ? new JsonObject() : new JsonArray();
  for (let child = row + 1; child < table.end(row); child = table.end(child)) {
    const value = nonXmlValue(table, child);
    const member = value === undefined ? EMPTY : [value];
    if (container instanceof JsonObject) container.put(localOf(table.name(child)), member);
    else container.members.push(member);
  }
  return container;
}

/** fn:string. */
export function stringOf(item: Item): string {
  if (typeof item !== "object") return String(item);
  if (item.family === "node") return item.stringValue();
  if (isCallable(item)) throw new CoppiceError("FOTY0014", `${describeItem(item)} has no string value`);
  return item.toString();
}
