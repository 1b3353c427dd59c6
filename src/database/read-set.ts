import { emptyBitmap, members, setBit, unite, type Bitmap } from "../index/bitmap.ts";
import { uriTerm, type Term } from "../index/terms.ts";
import type { StandView } from "./stored-block.ts";

/** The documents that an update has read, or looked for in vain. None may change before it commits. */
export class ReadSet {
  /** One of them has changed. */
  isOutdated = false;
  private readonly lookedUp = new Set<Term>();
  /** Kept by number, so that a scan needs no URI unless the statement goes on to write. */
  private readonly scanned = new Map<StandView, Bitmap>();
  /** What others have written since the update began, with the `version` that was the first to show it. */
  private readonly changed = new Map<Term, number>();
  private readonly writtenByEvals = new Set<string>();
  /** Read, and then written by one of its own evals. */
  private readonly superseded = new Set<string>();

  addUri(key: Term): void {
    this.lookedUp.add(key);
  }

  addDocument(view: StandView, number: number): void {
    setBit(this.scannedIn(view), number);
  }

  addDocuments(view: StandView, numbers: Bitmap): void {
    unite(this.scannedIn(view), numbers);
  }

  /** For a search that began at an earlier version, and so may hand out what has been replaced since. */
  addLate(uri: string, version: number): void {
    const key = uriTerm(uri);
    if ((this.changed.get(key) ?? version) <= version) this.lookedUp.add(key);
    else if (this.writtenByEvals.has(uri)) this.superseded.add(uri);
    else this.isOutdated = true;
  }

  noteChanges(written: readonly Float64Array[], version: number): void {
    for (const keys of written) {
      for (const key of keys) {
        this.isOutdated ||= this.allKeys().has(key);
        this.changed.set(key, version);
      }
    }
  }

  /** An eval that the update itself called has written these. Running the update again would not help. */
  supersede(uris: readonly string[]): void {
    for (const uri of uris) {
      this.writtenByEvals.add(uri);
      if (this.allKeys().delete(uriTerm(uri))) this.superseded.add(uri);
    }
  }

  isSuperseded(uri: string): boolean {
    return this.superseded.has(uri);
  }

  keys(): Term[] {
    return [...this.lookedUp, ...this.scannedKeys()];
  }

  private allKeys(): Set<Term> {
    for (const key of this.scannedKeys()) this.lookedUp.add(key);
    this.scanned.clear();
    return this.lookedUp;
  }

  private scannedKeys(): Term[] {
    const keys: Term[] = [];
    for (const [view, numbers] of this.scanned) {
      for (const number of members(numbers)) keys.push(uriTerm(view.stand.uriOf(number)));
    }
    return keys;
  }

  private scannedIn(view: StandView): Bitmap {
    let numbers = this.scanned.get(view);
    if (numbers === undefined) this.scanned.set(view, (numbers = emptyBitmap(view.stand.documentCount)));
    return numbers;
  }
}
