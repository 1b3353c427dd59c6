import { atomizeLoose } from "../model/atomize.ts";
import type { Collation } from "../model/collation.ts";
import { compareSortKeys, sameValue } from "../model/compare.ts";
import type { Atomic } from "../model/item.ts";
import { itemAt, lengthOf, type Loose } from "../model/loose.ts";
import { type SortColumn, sortedOrder } from "../model/sorting.ts";

const MAX_COLUMNS = 4;

/** A stable sort by keys that are sequences, as fn:sort and array:sort define it. */
export function sortByKey<T>(values: readonly T[], keyOf: (value: T) => Loose, collation: Collation): T[] {
  const keys = values.map((value) => atomizeLoose(keyOf(value)));
  const ordering = { descending: false, emptyGreatest: false, collation };
  const width = keys.reduce((least: number, key) => Math.min(least, lengthOf(key)), MAX_COLUMNS) || 1;
  // The last column stands for the rest of each key.
  const columns = Array.from({ length: width }, (_, column): SortColumn => {
    const end = column + 1 === width ? Infinity : column + 1;
    return {
      keys: keys.map((key) => itemAt(key, column) as Atomic | undefined),
      isWhole: end < Infinity || keys.every((key) => lengthOf(key) <= width),
      ordering,
      compare: (a, b) => compareKeys(keys[a], keys[b], column, end, collation),
    };
  });
  const order = sortedOrder(columns);
  return values.map((_, index) => values[order[index]]);
}

function compareKeys(a: Loose, b: Loose, start: number, end: number, collation: Collation): number {
  for (let index = start; index < Math.min(lengthOf(a), lengthOf(b), end); index++) {
    const key = itemAt(a, index) as Atomic;
    const other = itemAt(b, index) as Atomic;
    // Values that have no order, such as QNames, may still be equal.
    if (typeof key === "object" && key.family === "QName" && sameValue(key, other, collation)) continue;
    const order = compareSortKeys(key, other, collation);
    if (order !== 0) return order;
  }
  return Math.min(lengthOf(a), end) - Math.min(lengthOf(b), end);
}
