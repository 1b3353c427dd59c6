// What `order by` and `group by` keep of a FLWOR expression's tuples.
import { isNaNValue } from "../../model/atomic/numbers.ts";
import { UntypedAtomic } from "../../model/atomic/strings.ts";
import type { Collation } from "../../model/collation.ts";
import { compareSortKeys } from "../../model/compare.ts";
import type { Atomic, Item } from "../../model/item.ts";
import { DistinctValues } from "../../model/keys.ts";
import { type Ordering, type SortColumn, sortedOrder } from "../../model/sorting.ts";

type Key = Atomic | undefined;

/** Its keys, then whatever the later clauses need. */
type Tuple = readonly Key[];

/** So many tuples are not worth ranking. */
const FEW = 16;

/** Collects tuples, and sorts them stably. Given a limit, it keeps little more than that many. */
export class Sorter {
  private readonly orderings: readonly Ordering[];
  private readonly limit: number;
  private tuples: Tuple[] = [];
  /** A tuple that does not come before this one is beyond the limit. */
  private last: Tuple | undefined = undefined;

  constructor(orderings: readonly Ordering[], limit: number) {
    this.orderings = orderings;
    this.limit = limit;
  }

  add(tuple: Tuple): void {
    if (this.last !== undefined && this.compare(tuple, this.last) >= 0) return;
    if (this.tuples.push(tuple) > 2 * this.limit + FEW) this.last = this.sorted().at(-1);
  }

  sorted(): readonly Tuple[] {
    const { tuples } = this;
    if (tuples.length <= FEW) tuples.sort((a, b) => this.compare(a, b));
    else {
      const order = sortedOrder(this.orderings.map((ordering, field) => columnOf(tuples, field, ordering)));
      this.tuples = tuples.map((_, index) => tuples[order[index]]);
    }
    if (tuples.length > this.limit) this.tuples.length = this.limit;
    return this.tuples;
  }

  private compare(a: Tuple, b: Tuple): number {
    const { orderings } = this;
    for (let index = 0; index < orderings.length; index++) {
      const order = compareKeys(a[index], b[index], orderings[index]);
      if (order !== 0) return orderings[index].descending ? -order : order;
    }
    return 0;
  }
}

function columnOf(tuples: readonly Tuple[], field: number, ordering: Ordering): SortColumn {
  const keys = tuples.map((tuple) => {
    const key = tuple[field];
    return key instanceof UntypedAtomic ? key.value : key;
  });
  const compare = (a: number, b: number): number =>
    typeof keys[a] === "string" && keys[a] === keys[b] ? 0 : compareKeys(keys[a], keys[b], ordering);
  return { keys, isWhole: true, ordering, compare };
}

function compareKeys(a: Key, b: Key, { emptyGreatest, collation }: Ordering): number {
  if (a === undefined || b === undefined) {
    const order = Number(b === undefined) - Number(a === undefined);
    return emptyGreatest ? -order : order;
  }
  const order = compareSortKeys(a, b, collation);
  // NaN sorts next to the empty sequence.
  return emptyGreatest && isNaNValue(a) !== isNaNValue(b) ? -order : order;
}

/** The tuples that share their first keys, or all of their keys. */
interface Group {
  readonly keys: readonly Key[];
  /** For each variable that is carried through, its items so far, or their number. */
  readonly values: (Item[] | number)[];
  /** Its parts, by the numbers that `nextKeys` gives. */
  readonly parts: Group[];
  nextKeys: DistinctValues | undefined;
  withoutKey: Group | undefined;
}

export class Grouper {
  /** In order of first appearance. */
  readonly groups: Group[] = [];
  /** Every tuple. */
  readonly all: Group = { keys: [], values: [], parts: [], nextKeys: undefined, withoutKey: undefined };
  private readonly collations: readonly Collation[];
  private readonly areCounted: readonly boolean[];

  constructor(collations: readonly Collation[], areCounted: readonly boolean[]) {
    this.collations = collations;
    this.areCounted = areCounted;
  }

  /** The part of the group that has this as its next key. */
  within(group: Group, key: Key): Group {
    if (key === undefined) return (group.withoutKey ??= this.newGroup([...group.keys, key]));
    const number = (group.nextKeys ??= new DistinctValues(this.collations[group.keys.length])).numberOf(key);
    if (number === group.parts.length) group.parts.push(this.newGroup([...group.keys, key]));
    return group.parts[number];
  }

  private newGroup(keys: readonly Key[]): Group {
    const isWhole = keys.length === this.collations.length;
    const values = isWhole ? this.areCounted.map((isCounted) => (isCounted ? 0 : [])) : [];
    const group = { keys, values, parts: [], nextKeys: undefined, withoutKey: undefined };
    if (isWhole) this.groups.push(group);
    return group;
  }
}
