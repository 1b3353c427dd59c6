import { atomize } from "../model/atomize.ts";
import type { Collation } from "../model/collation.ts";
import { compareSortKeys, sameValue } from "../model/compare.ts";
import type { Atomic, Sequence } from "../model/item.ts";

/** A stable sort by keys that are sequences, as fn:sort and array:sort define it. */
export function sortByKey<T>(values: readonly T[], keyOf: (value: T) => Sequence, collation: Collation): T[] {
  return values
    .map((value) => ({ value, key: atomize(keyOf(value)) }))
    .sort((a, b) => compareKeys(a.key, b.key, collation))
    .map(({ value }) => value);
}

function compareKeys(a: readonly Atomic[], b: readonly Atomic[], collation: Collation): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const key = a[index];
    // Values that have no order, such as QNames, may still be equal.
    if (typeof key === "object" && key.family === "QName" && sameValue(key, b[index], collation)) continue;
    const order = compareSortKeys(key, b[index], collation);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}
