import type { Collation } from "../collation.ts";

/**
 * Maps each string to the first one seen that equals it. Intl offers no sort keys to hash,
 * so a new string is looked for by comparison.
 */
export class Representatives {
  /** Two different strings that are both plain are never equal. */
  private readonly isPlain: (text: string) => boolean;
  private readonly known = new Map<string, string>();
  private readonly plain: SortedRuns;
  private readonly others: SortedRuns;

  constructor(collation: Collation, isPlain: (text: string) => boolean) {
    this.isPlain = isPlain;
    this.plain = new SortedRuns(collation);
    this.others = new SortedRuns(collation);
  }

  of(text: string): string {
    const known = this.known.get(text);
    if (known !== undefined) return known;
    const isPlain = this.isPlain(text);
    const equal = this.others.find(text) ?? (isPlain ? undefined : this.plain.find(text));
    if (equal === undefined) (isPlain ? this.plain : this.others).add(text);
    this.known.set(text, equal ?? text);
    return equal ?? text;
  }
}

/** A set kept as sorted runs, each over twice as long as the next. Nothing is sorted until a search. */
class SortedRuns {
  private readonly compare: (a: string, b: string) => number;
  private readonly runs: string[][] = [];
  private unsorted: string[] = [];

  constructor(collation: Collation) {
    this.compare = (a, b) => collation.compare(a, b);
  }

  add(text: string): void {
    this.unsorted.push(text);
  }

  find(text: string): string | undefined {
    if (this.unsorted.length > 0) this.sort();
    for (const run of this.runs) {
      for (let low = 0, high = run.length; low < high;) {
        const middle = (low + high) >>> 1;
        const order = this.compare(run[middle], text);
        if (order === 0) return run[middle];
        if (order < 0) low = middle + 1;
        else high = middle;
      }
    }
    return undefined;
  }

  private sort(): void {
    let run = this.unsorted;
    while ((this.runs.at(-1)?.length ?? Infinity) <= 2 * run.length) run = run.concat(this.runs.pop() ?? []);
    this.runs.push(run.sort(this.compare));
    this.unsorted = [];
  }
}
