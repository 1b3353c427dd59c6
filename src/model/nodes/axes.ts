import { ARRAY, ATTRIBUTE, ELEMENT, isAttached, isJsonContainer, OBJECT, TEXT } from "./kinds.ts";
import { NO_NAME } from "./names.ts";
import type { NodeTable } from "./table.ts";

/** The axes that are plain walks over rows. */
export type RowAxis =
  | "self"
  | "child"
  | "attribute"
  | "descendant"
  | "descendant-or-self"
  | "parent"
  | "ancestor"
  | "ancestor-or-self"
  | "following-sibling"
  | "preceding-sibling"
  | "following"
  | "preceding";

/** The first row on the axis, or -1. Reverse axes run backwards. */
export function firstOnAxis(axis: RowAxis, table: NodeTable, origin: number): number {
  const startsAtSelf = axis === "self" || axis === "descendant-or-self" || axis === "ancestor-or-self";
  return startsAtSelf ? origin : nextOnAxis(axis, table, origin, origin);
}

/** The row after `row` on the axis from `origin`, or -1. */
export function nextOnAxis(axis: RowAxis, table: NodeTable, origin: number, row: number): number {
  switch (axis) {
    case "self":
      return -1;
    case "child":
      return before(row === origin ? table.firstChild(origin) : table.end(row), table.end(origin));
    case "attribute":
      return nextAttribute(table, row, table.end(origin));
    case "descendant":
    case "descendant-or-self":
      return nextUnattached(table, row + 1, table.end(origin));
    case "parent":
      return row === origin ? table.parent(row) : -1;
    case "ancestor":
    case "ancestor-or-self":
      return table.parent(row);
    case "following-sibling":
      return nextSibling(table, row);
    case "preceding-sibling":
      return previousSibling(table, row);
    case "following":
      return nextFollowing(table, row === origin ? table.end(origin) : row + 1);
    case "preceding":
      return nextPreceding(table, origin, row);
  }
}

/**
 * Whether a name test, such as `k` or `*`, can select the row on an axis other than attribute. It
 * selects elements and JSON property values; of an array, it selects the members instead.
 */
export function isNameTestable(table: NodeTable, row: number): boolean {
  const kind = table.kind(row);
  if (kind === ELEMENT) return true;
  return (kind === TEXT || (kind >= OBJECT && kind !== ARRAY)) && table.name(row) !== NO_NAME;
}

/** Its members have no name, and yet `*` selects them from it. */
export function isBareArray(table: NodeTable, row: number): boolean {
  return table.kind(row) === ARRAY && table.name(row) === NO_NAME;
}

/** A child step with a name test looks through arrays and through unnamed objects, such as the root. */
export function isTransparent(table: NodeTable, row: number): boolean {
  const kind = table.kind(row);
  return kind === ARRAY || (isJsonContainer(kind) && table.name(row) === NO_NAME);
}

/**
 * The next row to try for a child step with a name test, in XML and JSON alike:
 * `for (row = parent + 1; row < table.end(parent); row = nextNamedChild(table, row))`.
 */
export function nextNamedChild(table: NodeTable, row: number): number {
  return isTransparent(table, row) ? row + 1 : table.end(row);
}

/** Like `nextNamedChild`, for a test such as array-node("k"), which selects the array and not its members. */
export function nextNamedArray(table: NodeTable, row: number): number {
  return table.name(row) === NO_NAME ? nextNamedChild(table, row) : table.end(row);
}

function before(row: number, end: number): number {
  return row < end ? row : -1;
}

function hasSiblings(table: NodeTable, row: number): boolean {
  return table.parents[row] !== 0 && !isAttached(table.kind(row));
}

function nextAttribute(table: NodeTable, row: number, end: number): number {
  for (let next = row + 1; next < end && isAttached(table.kind(next)); next++) {
    if (table.kind(next) === ATTRIBUTE) return next;
  }
  return -1;
}

function nextUnattached(table: NodeTable, row: number, end: number): number {
  while (row < end && isAttached(table.kind(row))) row++;
  return before(row, end);
}

export function nextSibling(table: NodeTable, row: number): number {
  return hasSiblings(table, row) ? before(table.end(row), table.end(table.parent(row))) : -1;
}

export function previousSibling(table: NodeTable, row: number): number {
  if (!hasSiblings(table, row)) return -1;
  const parent = table.parent(row);
  let previous = row - 1;
  if (previous === parent) return -1;
  while (table.parent(previous) !== parent) previous = table.parent(previous);
  return isAttached(table.kind(previous)) ? -1 : previous;
}

function nextFollowing(table: NodeTable, row: number): number {
  // The next root belongs to another tree.
  for (; row < table.rowCount && table.parents[row] !== 0; row++) {
    if (!isAttached(table.kind(row))) return row;
  }
  return -1;
}

function nextPreceding(table: NodeTable, origin: number, row: number): number {
  while (table.parents[row] !== 0) {
    row--;
    if (table.end(row) <= origin && !isAttached(table.kind(row))) return row;
  }
  return -1;
}
