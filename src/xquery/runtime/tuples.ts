// What `order by` and `group by` keep of a FLWOR expression's tuples.
import { isNaNValue } from "../../model/atomic/numbers.ts";
import type { Collation } from "../../model/collation.ts";
import { compareSortKeys } from "../../model/compare.ts";
import type { Atomic, Item } from "../../model/item.ts";
import { AtomicTable } from "../../model/keys.ts";

type Key = Atomic | undefined;

/** Its keys, then whatever the later clauses need. */
type Tuple = readonly Key[];

export interface Ordering {
  readonly descending: boolean;
  readonly emptyGreatest: boolean;
  readonly collation: Collation;
}

/** Collects tuples, and sorts them stably. Given a limit, it keeps little more than that many. */
export class Sorter {
  private readonly orderings: readonly Ordering[];
  private readonly limit: number;
  private readonly tuples: Tuple[] = [];
  /** A tuple that does not come before this one is beyond the limit. */
  private last: Tuple | undefined = undefined;

  constructor(orderings: readonly Ordering[], limit: number) {
    this.orderings = orderings;
    this.limit = limit;
  }

  add(tuple: Tuple): void {
    if (this.last !== undefined && this.compare(tuple, this.last) >= 0) return;
    if (this.tuples.push(tuple) > 2 * this.limit) this.last = this.sorted().at(-1);
  }

  sorted(): readonly Tuple[] {
    this.tuples.sort((a, b) => this.compare(a, b));
    if (this.tuples.length > this.limit) this.tuples.length = this.limit;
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

function compareKeys(a: Key, b: Key, { emptyGreatest, collation }: Ordering): number {
  if (a === undefined || b === undefined) {
    const order = Number(b === undefined) - Number(a === undefined);
    return emptyGreatest ? -order : order;
  }
  const order = compareSortKeys(a, b, collation);
  // NaN sorts next to the empty sequence.
  return emptyGreatest && isNaNValue(a) !== isNaNValue(b) ? -order : order;
}

export interface Group {
  readonly keys: readonly Key[];
  /** For each variable that is carried through, its values so far. */
  readonly values: Item[][];
}

/** The groups that share their first keys. */
interface Branch {
  byKey: AtomicTable<Branch> | undefined;
  withoutKey: Branch | undefined;
  group: Group | undefined;
}

export class Grouper {
  /** In order of first appearance. */
  readonly groups: Group[] = [];
  private readonly collations: readonly Collation[];
  private readonly variableCount: number;
  private readonly root = newBranch();

  constructor(collations: readonly Collation[], variableCount: number) {
    this.collations = collations;
    this.variableCount = variableCount;
  }

  groupOf(keys: readonly Key[]): Group {
    let branch = this.root;
    for (let index = 0; index < keys.length; index++)
      branch = descend(branch, keys[index], this.collations[index]);
    if (branch.group === undefined) {
      branch.group = { keys, values: Array.from({ length: this.variableCount }, () => []) };
      this.groups.push(branch.group);
    }
    return branch.group;
  }
}

function newBranch(): Branch {
  return { byKey: undefined, withoutKey: undefined, group: undefined };
}

function descend(branch: Branch, key: Key, collation: Collation): Branch {
  if (key === undefined) return (branch.withoutKey ??= newBranch());
  const byKey = (branch.byKey ??= new AtomicTable(collation));
  let next = byKey.get(key);
  if (next === undefined) byKey.set(key, (next = newBranch()));
  return next;
}
