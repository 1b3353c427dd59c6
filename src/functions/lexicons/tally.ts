import type { ColumnValue } from "../../index/columns/values.ts";
import { DistinctValues } from "../../model/keys.ts";
import { itemOf } from "./frequency.ts";
import type { Lexicon } from "./lexicon.ts";

/** A missing value is undefined. */
export type Tuple = readonly (ColumnValue | undefined)[];

export interface Counted<Value> {
  readonly value: Value;
  /** How many documents have it, and how many times it occurs. */
  documents: number;
  entries: number;
}

/** Counts tuples of values, one from each lexicon, a document at a time. */
export class Tally {
  private readonly lexicons: readonly Lexicon[];
  /** For each lexicon, a number for each of its values. */
  private readonly numbers: readonly DistinctValues[];
  private readonly counts = new Map<string, Counted<Tuple> & { lastDocument: number }>();
  private document = 0;

  constructor(lexicons: readonly Lexicon[]) {
    this.lexicons = lexicons;
    this.numbers = lexicons.map(({ collation }) => new DistinctValues(collation));
  }

  nextDocument(): void {
    this.document++;
  }

  add(tuple: Tuple): void {
    const key = this.keyOf(tuple);
    let count = this.counts.get(key);
    if (!count) this.counts.set(key, (count = { value: tuple, documents: 0, entries: 0, lastDocument: -1 }));
    if (count.lastDocument !== this.document) count.documents++;
    count.lastDocument = this.document;
    count.entries++;
  }

  has(tuple: Tuple): boolean {
    return this.counts.has(this.keyOf(tuple));
  }

  /** A missing value comes first. */
  ascending(): Counted<Tuple>[] {
    const compare = (a: Tuple, b: Tuple): number =>
      this.lexicons.reduce((order, lexicon, at) => {
        const [x, y] = [a[at], b[at]];
        return (
          order ||
          (x === undefined || y === undefined
            ? Number(y === undefined) - Number(x === undefined)
            : lexicon.compare(x, y))
        );
      }, 0);
    return [...this.counts.values()].sort((a, b) => compare(a.value, b.value));
  }

  private keyOf(tuple: Tuple): string {
    return tuple
      .map((value, at) => (value === undefined ? -1 : this.numbers[at].numberOf(itemOf(value))))
      .join();
  }
}
