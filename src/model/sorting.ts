// Sorts by numbers that stand for the keys, and compares the keys themselves only where those numbers tie.
import { Double, Float, numericOf, toNumber } from "./atomic/numbers.ts";
import { textOf } from "./atomic/strings.ts";
import type { Collation } from "./collation.ts";
import { areOnOneTimeline } from "./compare.ts";
import type { Atomic } from "./item.ts";

export interface Ordering {
  readonly descending: boolean;
  readonly emptyGreatest: boolean;
  readonly collation: Collation;
}

/** One key of each row. */
export interface SortColumn {
  readonly keys: readonly (Atomic | undefined)[];
  /** False if each key is only the first of several values. */
  readonly isWhole: boolean;
  readonly ordering: Ordering;
  /** The ascending order of two rows. */
  compare(a: number, b: number): number;
}

interface Ranked {
  /** A row with a lower rank comes first. */
  readonly ranks: Float64Array;
  /** Rows of one finite rank have equal keys. */
  readonly isExact: boolean;
  readonly column: SortColumn;
}

/** Rows with their first ranks beside them, so that merging reads memory in order. */
interface Lineup {
  readonly rows: Int32Array;
  readonly ranks: Float64Array;
}

const INSERTION_RUN = 8;

/** The rows' indexes, sorted stably by each column in turn. */
export function sortedOrder(columns: readonly SortColumn[]): Int32Array {
  const ranked = columns.map(rankedColumn);
  const rows = new Int32Array(columns[0].keys.length);
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  const { ranks } = ranked[0];
  mergeSort(
    { rows: rows.slice(), ranks: ranks.slice() },
    { rows, ranks: ranks.slice() },
    0,
    rows.length,
    ranked,
  );
  return rows;
}

function rankedColumn(column: SortColumn): Ranked {
  const { keys, isWhole, ordering } = column;
  const first = keys.find((key) => key !== undefined) ?? 0;
  const rankOf = ranker(first, ordering.collation);
  const ranks = new Float64Array(keys.length);
  let isExact = isWhole;
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    const rank = key === undefined ? NaN : rankOf(key);
    if (rank === undefined) return { ranks: ranks.fill(0), isExact: false, column };
    isExact &&= key === undefined || typeof key === "number" || key instanceof Double;
    const ascending = Number.isNaN(rank) ? (ordering.emptyGreatest ? Infinity : -Infinity) : rank;
    ranks[row] = ordering.descending ? -ascending : ascending;
  }
  return { ranks, isExact, column };
}

/** The rank is undefined for a key that cannot be ranked beside `first`. */
function ranker(first: Atomic, collation: Collation): (key: Atomic) => number | undefined {
  if (typeof first === "object" && first.family === "dateTime") {
    return (key) =>
      typeof key === "object" && key.family === "dateTime" && areOnOneTimeline(first, key)
        ? key.instant
        : undefined;
  }
  return textOf(first) === undefined ? rankOfNumber : (key) => rankOfText(textOf(key), collation);
}

function rankOfNumber(key: Atomic): number | undefined {
  const number = numericOf(key);
  // Beside a float, numbers that differ as doubles may be equal.
  return number === undefined || number instanceof Float ? undefined : toNumber(number);
}

function rankOfText(text: string | undefined, collation: Collation): number | undefined {
  return text === undefined ? undefined : collation.rank?.(text);
}

function compareRows(columns: readonly Ranked[], a: number, b: number): number {
  for (let index = 0; index < columns.length; index++) {
    const { ranks, isExact, column } = columns[index];
    if (ranks[a] !== ranks[b]) return ranks[a] < ranks[b] ? -1 : 1;
    const order = isExact && Number.isFinite(ranks[a]) ? 0 : column.compare(a, b);
    if (order !== 0) return column.ordering.descending ? -order : order;
  }
  return 0;
}

/** Both start with the same rows in the range, and `to` ends with them sorted. Array's own sort is slower. */
function mergeSort(from: Lineup, to: Lineup, start: number, end: number, columns: readonly Ranked[]): void {
  if (end - start <= INSERTION_RUN) return insertionSort(to, start, end, columns);
  const middle = (start + end) >>> 1;
  mergeSort(to, from, start, middle, columns);
  mergeSort(to, from, middle, end, columns);
  const { rows, ranks } = from;
  const { rows: sortedRows, ranks: sortedRanks } = to;
  const tiesAreEqual = columns.length === 1 && columns[0].isExact;
  for (let at = start, left = start, right = middle; at < end; at++) {
    let takesRight = Number(left === middle);
    if (left < middle && right < end) {
      const a = ranks[left];
      const b = ranks[right];
      const isTie = a === b && !(tiesAreEqual && Number.isFinite(a));
      // As a number, so that the processor need not guess the branch.
      takesRight = Number(isTie ? compareRows(columns, rows[left], rows[right]) > 0 : b < a);
    }
    const taken = left + takesRight * (right - left);
    sortedRows[at] = rows[taken];
    sortedRanks[at] = ranks[taken];
    left += 1 - takesRight;
    right += takesRight;
  }
}

function insertionSort(
  { rows, ranks }: Lineup,
  start: number,
  end: number,
  columns: readonly Ranked[],
): void {
  for (let next = start + 1; next < end; next++) {
    const row = rows[next];
    let at = next;
    for (; at > start && compareRows(columns, rows[at - 1], row) > 0; at--) rows[at] = rows[at - 1];
    rows[at] = row;
  }
  for (let at = start; at < end; at++) ranks[at] = columns[0].ranks[rows[at]];
}
