// Lists that spare a large table from being scanned again. Each is made once it has paid for itself.
import { KIND_BITS } from "./kinds.ts";
import { listPath, type PathList } from "./path-list.ts";
import { PlainPath } from "./plain-path.ts";
import type { NodeTable } from "./table.ts";

/** A smaller subtree is quicker to scan. */
export const LARGE_SUBTREE = 512;
/** A smaller table stays in the processor's cache, where a walk is as quick as a list. */
export const LARGE_TABLE = 1 << 16;
/** A name is listed only for a search of at least this share of the table, so it never costs many scans. */
const LEAST_SHARE = 1 / 4;
/** A path is listed once its walks have passed this share of the rows. A walk waits for memory, and a scan does not. */
const WALKED_SHARE = 1 / 128;
/** The lists of paths may take as much memory as the table's rows do. */
const BYTES_PER_ROW = 16;
/** A list must be much needed if it drives the others out, or if its table is not stored and so may be read only once. */
const WALKED_SHARE_IF_COSTLY = 8;

let nextSerial = 0;

export class TableLists {
  /** Changes whenever slots are given up. */
  serial = nextSerial++;
  readonly byName = new Map<number, Int32Array>();
  /** By the key of a `ListedPath`. */
  readonly slots = new Map<string, number>();
  /** By slot. Undefined where the path cannot be listed. */
  readonly paths: (PathList | undefined)[] = [];
  /** That of the table that they describe. */
  rowCount: number;
  bytes = 0;

  constructor(rowCount: number) {
    this.rowCount = rowCount;
  }

  /** For a table whose rows are about to be used again, perhaps by a tree of the same size. */
  expire(): void {
    this.rowCount = -1;
    this.byName.clear();
    this.forgetPaths();
  }

  forgetPaths(): void {
    this.serial = nextSerial++;
    this.slots.clear();
    this.paths.length = this.bytes = 0;
  }
}

/** By the column of tags, which outlives the tables that transactions lay over a stored block. */
const known = new WeakMap<Int32Array, TableLists>();

function listsOf(table: NodeTable): TableLists {
  const { lists, rowCount, tags } = table;
  if (lists?.rowCount === rowCount) return lists;
  if (known.get(tags)?.rowCount !== rowCount) known.set(tags, new TableLists(rowCount));
  return (table.lists = known.get(tags) as TableLists);
}

/** A path that finds its list in a table. It holds no list itself, since a compiled query outlives the data. */
export class ListedPath extends PlainPath {
  private readonly takesCopies: boolean;
  private readonly key: string;
  private serial = -1;
  private slot = -1;

  constructor(tags: readonly number[], takesCopies: boolean) {
    super(tags);
    this.takesCopies = takesCopies;
    this.key = `${tags.join()} ${takesCopies}`;
  }

  /** For a large table. Undefined if it is to be walked. */
  listIn(table: NodeTable): PathList | undefined {
    const lists = listsOf(table);
    if (lists.serial !== this.serial) this.turnTo(lists);
    return this.slot < 0 ? this.listIfDue(table, lists) : lists.paths[this.slot];
  }

  private turnTo(lists: TableLists): void {
    this.serial = lists.serial;
    this.slot = lists.slots.get(this.key) ?? -1;
    this.walked = 0;
  }

  private listIfDue(table: NodeTable, lists: TableLists): PathList | undefined {
    const isFull = lists.bytes > table.rowCount * BYTES_PER_ROW;
    const share = isFull || table.order < 0 ? WALKED_SHARE_IF_COSTLY : WALKED_SHARE;
    if (++this.walked < table.rowCount * share) return undefined;
    if (!lists.slots.has(this.key)) {
      if (isFull) lists.forgetPaths();
      const list = listPath(table, this.tags, this.takesCopies);
      lists.slots.set(this.key, lists.paths.push(list) - 1);
      lists.bytes += list?.bytes ?? 0;
    }
    this.turnTo(lists);
    return lists.paths[this.slot];
  }
}

/** Of the rows from `start` up to `end`, those of any kind with the name; undefined if they are to be scanned. */
export function namedRows(
  table: NodeTable,
  name: number,
  start: number,
  end: number,
): Int32Array | undefined {
  const lists = listsOf(table);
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
