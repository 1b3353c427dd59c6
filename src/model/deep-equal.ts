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
import { XNode } from "./nodes/node.ts";

export function deepEqual(a: Sequence, b: Sequence, collation: Collation): boolean {
  return a.length === b.length && a.every((item, index) => itemsEqual(item, b[index], collation));
}

function itemsEqual(a: Item, b: Item, collation: Collation): boolean {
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

/** Keeps its own stack, since trees may be deeper than the call stack. */
function nodesEqual(first: XNode, second: XNode, collation: Collation): boolean {
  const pending: [XNode, XNode][] = [[first, second]];
  for (let pair = pending.pop(); pair !== undefined; pair = pending.pop()) {
    const [a, b] = pair;
    if (!ownContentEqual(a, b, collation)) return false;
    const left = comparedParts(a);
    const right = comparedParts(b);
    if (left.length !== right.length) return false;
    for (const [index, part] of left.entries()) {
      if (part.name !== right[index].name && a.kind === OBJECT) return false;
      pending.push([part, right[index]]);
    }
  }
  return true;
}

/** The name of a JSON node belongs to the object that holds it, and so is not compared here. */
function ownContentEqual(a: XNode, b: XNode, collation: Collation): boolean {
  const { kind } = a;
  if (kind !== b.kind || (kind !== TEXT && kind < BINARY && a.name !== b.name)) return false;
  if (kind === ELEMENT || kind === DOCUMENT || kind === OBJECT || kind === ARRAY) return true;
  if (kind === NUMBER)
    return sameValue(typedValue(a.table, a.row) ?? 0, typedValue(b.table, b.row) ?? 0, collation);
  const isExact = kind === NAMESPACE || kind >= BINARY;
  return isExact ? a.stringValue() === b.stringValue() : collation.equals(a.stringValue(), b.stringValue());
}

/** Attributes and JSON properties, whose order does not count, are sorted by name. */
function comparedParts(node: XNode): XNode[] {
  const children = node.children().filter(({ kind }) => kind !== COMMENT && kind !== PROCESSING_INSTRUCTION);
  if (node.kind === OBJECT) return children.sort(byName);
  const { table, row } = node;
  const attributes: XNode[] = [];
  for (let next = row + 1, end = table.firstChild(row); next < end; next++) {
    if (table.kind(next) === ATTRIBUTE) attributes.push(new XNode(table, next));
  }
  return attributes.sort(byName).concat(children);
}

function byName(a: XNode, b: XNode): number {
  return a.name - b.name;
}
