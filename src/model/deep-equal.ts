import type { Collation } from "./collation.ts";
import { sameValue } from "./compare.ts";
import { CoppiceError } from "./errors.ts";
import { typedValue } from "./atomize.ts";
import { type Atomic, isAtomic, isCallable, type Item, type Sequence } from "./item.ts";
import { JsonArray, MutableMap } from "./marklogic-values.ts";
import {
  ARRAY,
  ATTRIBUTE,
  BINARY,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  NAMESPACE,
  NUMBER,
  OBJECT,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "./nodes/kinds.ts";
import type { XNode } from "./nodes/node.ts";
import type { NodeTable } from "./nodes/table.ts";

export function deepEqual(a: Sequence, b: Sequence, collation: Collation): boolean {
  return a.length === b.length && a.every((item, index) => itemsEqual(item, b[index], collation));
}

function itemsEqual(a: Item, b: Item, collation: Collation): boolean {
  if (typeof a !== "object" && a === b) return true;
  if ((isCallable(a) && a.family === "function") || (isCallable(b) && b.family === "function")) {
    throw new CoppiceError("FOTY0015", "Functions cannot be compared");
  }
  if (isAtomic(a) || isAtomic(b)) return isAtomic(a) && isAtomic(b) && valuesEqual(a, b, collation);
  if (a.family === "node" && b.family === "node") return nodesEqual(a, b, collation);
  if (a.family === "array" && b.family === "array") return membersEqual(a.members(), b.members(), collation);
  return (
    a.family === "map" && b.family === "map" && a.size === b.size && hasEntries(b, a.entries(), collation)
  );
}

function valuesEqual(a: Atomic, b: Atomic, collation: Collation): boolean {
  // A mutable value can hold itself.
  if (a === b) return true;
  if (a instanceof JsonArray && b instanceof JsonArray) return membersEqual(a.members, b.members, collation);
  if (!(a instanceof MutableMap && b instanceof MutableMap)) return sameValue(a, b, collation);
  return a.entries.size === b.entries.size && hasEntries(b.entries, [...a.entries], collation);
}

function membersEqual(a: readonly Sequence[], b: readonly Sequence[], collation: Collation): boolean {
  return a.length === b.length && a.every((member, index) => deepEqual(member, b[index], collation));
}

function hasEntries<Key>(
  map: { get(key: Key): Sequence | undefined },
  entries: readonly (readonly [Key, Sequence])[],
  collation: Collation,
): boolean {
  return entries.every(([key, value]) => {
    const other = map.get(key);
    return other !== undefined && deepEqual(value, other, collation);
  });
}

/** Keeps its own stack, of pairs of rows, since trees may be deeper than the call stack. */
function nodesEqual(first: XNode, second: XNode, collation: Collation): boolean {
  const [a, b] = [first.table, second.table];
  const pending = [first.row, second.row];
  while (pending.length > 0) {
    const rowB = pending.pop() as number;
    const rowA = pending.pop() as number;
    if (!ownContentEqual(a, rowA, b, rowB, collation)) return false;
    if (a.sizes[rowA] === 1 && b.sizes[rowB] === 1) continue;
    const left = comparedParts(a, rowA);
    const right = comparedParts(b, rowB);
    if (left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) {
      if (a.kind(rowA) === OBJECT && a.name(left[index]) !== b.name(right[index])) return false;
      pending.push(left[index], right[index]);
    }
  }
  return true;
}

/** The name of a JSON node belongs to the object that holds it, and so is not compared here. */
function ownContentEqual(
  a: NodeTable,
  rowA: number,
  b: NodeTable,
  rowB: number,
  collation: Collation,
): boolean {
  const kind = a.kind(rowA);
  if (kind !== b.kind(rowB) || (kind !== TEXT && kind < BINARY && a.name(rowA) !== b.name(rowB)))
    return false;
  if (kind === ELEMENT || kind === DOCUMENT || kind === OBJECT || kind === ARRAY) return true;
  if (haveSameBytes(a, rowA, b, rowB)) return true;
  if (kind === NUMBER) return sameValue(typedValue(a, rowA) ?? 0, typedValue(b, rowB) ?? 0, collation);
  return kind !== NAMESPACE && kind < BINARY && collation.equals(a.value(rowA), b.value(rowB));
}

function haveSameBytes(a: NodeTable, rowA: number, b: NodeTable, rowB: number): boolean {
  const shift = b.offsets[rowB] - a.offsets[rowA];
  const end = a.offsets[rowA + 1];
  if (b.offsets[rowB + 1] !== end + shift) return false;
  for (let at = a.offsets[rowA]; at < end; at++) if (a.bytes[at] !== b.bytes[at + shift]) return false;
  return true;
}

/** Attributes and JSON properties, whose order does not count, are sorted by name. */
function comparedParts(table: NodeTable, parent: number): number[] {
  const parts: number[] = [];
  for (let row = parent + 1; row < table.end(parent); row = table.end(row)) {
    const kind = table.kind(row);
    if (kind === COMMENT || kind === PROCESSING_INSTRUCTION || kind === NAMESPACE) continue;
    let at = parts.push(row) - 1;
    for (; kind === ATTRIBUTE && at > 0 && table.name(parts[at - 1]) > table.name(row); at--)
      parts[at] = parts[at - 1];
    parts[at] = row;
  }
  return table.kind(parent) === OBJECT ? parts.sort((x, y) => table.name(x) - table.name(y)) : parts;
}
