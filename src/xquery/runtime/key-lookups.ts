// The keys of a join, arranged for one comparison. Keys and probes all compare with one another, and no probe is NaN.
import { isNaNValue } from "../../model/atomic/numbers.ts";
import type { Collation } from "../../model/collation.ts";
import { type Comparison, compareSortKeys, holds } from "../../model/compare.ts";
import { type Atomic, EMPTY } from "../../model/item.ts";
import { DistinctValues } from "../../model/keys.ts";
import { sortedOrder } from "../../model/sorting.ts";

export interface KeyLookup {
  /** The indexes of the keys that pass, in order. */
  find(probe: Atomic): readonly number[];
  count(probe: Atomic): number;
}

export class HashedKeys implements KeyLookup {
  private readonly values: DistinctValues;
  private readonly groups: number[][] = [];

  constructor(keys: readonly Atomic[], collation: Collation) {
    this.values = new DistinctValues(collation);
    keys.forEach((key, index) => {
      const number = this.values.numberOf(key);
      if (number === this.groups.length) this.groups.push([index]);
      else this.groups[number].push(index);
    });
  }

  find(probe: Atomic): readonly number[] {
    const number = this.values.find(probe);
    return number === undefined ? EMPTY : this.groups[number];
  }

  count(probe: Atomic): number {
    return this.find(probe).length;
  }
}

/** Where more than this share of the keys pass, going through all of them is quicker than sorting those that do. */
const DENSE = 1 / 16;

/** Sorted so that the keys which pass come first. */
export class SortedKeys implements KeyLookup {
  private readonly keys: readonly Atomic[];
  private readonly comparison: Comparison;
  private readonly collation: Collation;
  private readonly order: Int32Array;
  /** For each key, its place in `order`. */
  private readonly places: Int32Array;

  constructor(keys: readonly Atomic[], comparison: Comparison, collation: Collation) {
    const ordering = {
      descending: comparison === "gt" || comparison === "ge",
      emptyGreatest: false,
      collation,
    };
    const compare = (a: number, b: number): number => compareSortKeys(keys[a], keys[b], collation);
    this.keys = keys;
    this.comparison = comparison;
    this.collation = collation;
    this.order = sortedOrder([{ keys, isWhole: true, ordering, compare }]).filter(
      (key) => !isNaNValue(keys[key]),
    );
    this.places = new Int32Array(keys.length).fill(keys.length);
    this.order.forEach((key, place) => (this.places[key] = place));
  }

  find(probe: Atomic): readonly number[] {
    const { places } = this;
    const count = this.count(probe);
    if (count < places.length * DENSE) return Array.from(this.order.slice(0, count).sort());
    const found: number[] = [];
    for (let key = 0; key < places.length; key++) if (places[key] < count) found.push(key);
    return found;
  }

  count(probe: Atomic): number {
    const { keys, order, comparison, collation } = this;
    let low = 0;
    for (let high = order.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (holds(comparison, compareSortKeys(keys[order[middle]], probe, collation))) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
