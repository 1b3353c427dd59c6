import { atomizeLoose } from "../model/atomize.ts";
import type { Collation } from "../model/collation.ts";
import { compareSortKeys, sameValue } from "../model/compare.ts";
import type { Atomic } from "../model/item.ts";
import { itemAt, lengthOf, type Loose } from "../model/loose.ts";
import { sortedOrder } from "../model/sorting.ts";

/** A stable sort by keys that are sequences, as fn:sort and array:sort define it. */
export function sortByKey<T>(values: readonly T[], keyOf: (value: T) => Loose, collation: Collation): T[] {
  const keys = values.map((value) => atomizeLoose(keyOf(value)));
  const column = {
    keys: keys.map((key) => itemAt(key, 0) as Atomic | undefined),
    isWhole: keys.every((key) => lengthOf(key) <= 1),
    ordering: { descending: false, emptyGreatest: false, collation },
    compare: (a: number, b: number) => compareKeys(keys[a], keys[b], collation),
  };
  const order = sortedOrder([column]);
  return values.map((_, index) => values[order[index]]);
}

function compareKeys(a: Loose, b: Loose, collation: Collation): number {
  for (let index = 0; index < lengthOf(a) && index < lengthOf(b); index++) {
    const key = itemAt(a, index) as Atomic;
    const other = itemAt(b, index) as Atomic;
    // Values that have no order, such as QNames, may still be equal.
    if (typeof key === "object" && key.family === "QName" && sameValue(key, other, collation)) continue;
    const order = compareSortKeys(key, other, collation);
    if (order !== 0) return order;
  }
  return lengthOf(a) - lengthOf(b);
}
