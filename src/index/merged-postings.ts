import { hasBit, type Bitmap } from "./bitmap.ts";
import { forEachDocument, type TermPage } from "./term-page.ts";
import type { Term } from "./terms.ts";

export interface TermSource {
  /** Visits the terms in ascending order, each with its ascending documents in `documents[start..end]`. */
  forEach(visit: (term: Term, documents: Int32Array, start: number, end: number) => void): void;
}

interface MergeInput {
  readonly stand: {
    readonly documentCount: number;
    readonly pageCount: number;
    page(index: number): TermPage;
  };
  readonly deleted: Bitmap | undefined;
  /** The new number of each live document. They ascend, within an input and from one to the next. */
  readonly numbers: Int32Array;
}

/** The terms of several stands as one run, without their deleted documents. */
export class MergedPostings implements TermSource {
  private readonly inputs: readonly MergeInput[];
  private readonly documentCount: number;

  constructor(inputs: readonly MergeInput[], documentCount: number) {
    this.inputs = inputs;
    this.documentCount = documentCount;
  }

  forEach(visit: (term: Term, documents: Int32Array, start: number, end: number) => void): void {
    const documents = new Int32Array(this.documentCount);
    let count = 0;
    const cursors = this.inputs.map(
      (input) => new TermCursor(input, (number) => (documents[count++] = number)),
    );
    for (;;) {
      let term = Infinity;
      for (const cursor of cursors) if (cursor.term < term) term = cursor.term;
      if (term === Infinity) return;
      count = 0;
      for (const cursor of cursors) if (cursor.term === term) cursor.take();
      if (count > 0) visit(term, documents, 0, count);
    }
  }
}

class TermCursor {
  /** Infinity at the end. */
  term: Term;
  private readonly stand: MergeInput["stand"];
  private readonly renumber: (document: number) => void;
  private page: TermPage;
  private pageIndex = 0;
  private index = 0;

  constructor({ stand, deleted, numbers }: MergeInput, give: (number: number) => void) {
    this.stand = stand;
    this.renumber = (document) => {
      if (!deleted || !hasBit(deleted, document)) give(numbers[document]);
    };
    this.page = stand.page(0);
    this.term = this.page.terms[0];
  }

  /** Gives the current term's documents, and moves on. */
  take(): void {
    forEachDocument(this.page, this.index, this.stand.documentCount, this.renumber);
    if (++this.index === this.page.terms.length && ++this.pageIndex < this.stand.pageCount) {
      this.page = this.stand.page(this.pageIndex);
      this.index = 0;
    }
    this.term = this.index < this.page.terms.length ? this.page.terms[this.index] : Infinity;
  }
}
