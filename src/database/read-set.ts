import { emptyBitmap, members, setBit, unite, type Bitmap } from "../index/bitmap.ts";
import { uriTerm, type Term } from "../index/terms.ts";
import { StoredDocument, type StandView } from "./stored-block.ts";

/** The documents that an update has read, or looked for in vain. None may change before it commits. */
export class ReadSet {
  private readonly lookedUp = new Set<Term>();
  /** Kept by number, so that a scan needs no URI unless the statement goes on to write. */
  private readonly scanned = new Map<StandView, Bitmap>();

  addUri(key: Term): void {
    this.lookedUp.add(key);
  }

  addDocument(view: StandView, number: number): void {
    setBit(this.scannedIn(view), number);
  }

  addDocuments(view: StandView, numbers: Bitmap): void {
    unite(this.scannedIn(view), numbers);
  }

  keys(): Term[] {
    const keys = [...this.lookedUp];
    for (const [view, numbers] of this.scanned) {
      for (const number of members(numbers)) keys.push(uriTerm(new StoredDocument(view, number).uri));
    }
    return keys;
  }

  private scannedIn(view: StandView): Bitmap {
    let numbers = this.scanned.get(view);
    if (numbers === undefined) this.scanned.set(view, (numbers = emptyBitmap(view.stand.documentCount)));
    return numbers;
  }
}
