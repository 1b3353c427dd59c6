// The rows that have one name, listed once for a large table, so that `//name` need not scan it again.
import { KIND_BITS } from "./kinds.ts";
import type { NodeTable } from "./table.ts";

/** A smaller subtree is quicker to scan. */
export const LARGE_SUBTREE = 512;
/** A list is made only for a search of at least this share of the table, so it never costs many scans. */
const LEAST_SHARE = 1 / 4;

interface Lists {
  readonly rowCount: number;
  readonly byName: Map<number, Int32Array>;
}

/** By the column of tags, which outlives the tables that transactions lay over a stored block. */
const known = new WeakMap<Int32Array, Lists>();

/** Of the rows from `start` up to `end`, those of any kind with the name; undefined if they are to be scanned. */
export function namedRows(
  table: NodeTable,
  name: number,
  start: number,
  end: number,
): Int32Array | undefined {
  let lists = known.get(table.tags);
  if (lists?.rowCount !== table.rowCount)
    known.set(table.tags, (lists = { rowCount: table.rowCount, byName: new Map() }));
  let rows = lists.byName.get(name);
  if (rows === undefined && end - start >= table.rowCount * LEAST_SHARE)
    lists.byName.set(name, (rows = list(table, name)));
  return rows?.subarray(countBefore(rows, start), countBefore(rows, end));
}

function list({ tags, rowCount }: NodeTable, name: number): Int32Array {
  const rows: number[] = [];
  for (let row = 0; row < rowCount; row++) if (tags[row] >> KIND_BITS === name) rows.push(row);
  return new Int32Array(rows);
}

function countBefore(rows: Int32Array, row: number): number {
  let low = 0;
  for (let high = rows.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (rows[middle] < row) low = middle + 1;
    else high = middle;
  }
  return low;
}
