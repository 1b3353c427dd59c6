import { setBit, temporaryBitmap, unite, wordCount, type Bitmap } from "./bitmap.ts";
import type { Term } from "./terms.ts";

/**
 * A run of a stand's terms, in ascending order, with their documents. A term in more than one
 * document out of sixteen has a bitmap. The others have the gaps between their documents, as
 * varints, which is always shorter: so the length tells the two apart.
 */
export interface TermPage {
  readonly terms: Float64Array;
  /** The postings of term i end at ends[i], and start where those before end. */
  readonly ends: Int32Array;
  readonly postings: Uint8Array;
}

const DENSE_SHARE = 16;
const PAGE_BYTES = 32 * 1024;
const BYTES_PER_TERM = 12;

/** Takes terms in ascending order, and gives out pages as they fill. */
export class TermPageWriter {
  private readonly documentCount: number;
  private readonly emit: (page: TermPage) => void;
  private terms: Term[] = [];
  private ends: number[] = [];
  private readonly postings: Buffer;
  private length = 0;

  /** A page given to `emit` is valid only during the call. */
  constructor(documentCount: number, emit: (page: TermPage) => void) {
    this.documentCount = documentCount;
    this.emit = emit;
    this.postings = Buffer.allocUnsafe(PAGE_BYTES + 4 * wordCount(documentCount));
  }

  add(term: Term, documents: Int32Array, start: number, end: number): void {
    if ((end - start) * DENSE_SHARE > this.documentCount) this.writeBitmap(documents, start, end);
    else this.writeGaps(documents, start, end);
    this.terms.push(term);
    this.ends.push(this.length);
    if (this.length + BYTES_PER_TERM * this.terms.length >= PAGE_BYTES) this.flush();
  }

  flush(): void {
    if (this.terms.length === 0) return;
    const postings = this.postings.subarray(0, this.length);
    this.emit({ terms: new Float64Array(this.terms), ends: new Int32Array(this.ends), postings });
    this.terms = [];
    this.ends = [];
    this.length = 0;
  }

  private writeBitmap(documents: Int32Array, start: number, end: number): void {
    const { postings, length } = this;
    this.length += 4 * wordCount(this.documentCount);
    for (let at = length; at < this.length; at++) postings[at] = 0;
    for (let index = start; index < end; index++) {
      postings[length + (documents[index] >>> 3)] |= 1 << (documents[index] & 7);
    }
  }

  private writeGaps(documents: Int32Array, start: number, end: number): void {
    const { postings } = this;
    let at = this.length;
    for (let index = start, previous = 0; index < end; previous = documents[index++]) {
      let gap = documents[index] - previous;
      for (; gap >= 0x80; gap >>>= 7) postings[at++] = gap | 0x80;
      postings[at++] = gap;
    }
    this.length = at;
  }
}

/** The documents of the page's term at `index`, added to `into` or as a new bitmap. */
export function readBitmap(page: TermPage, index: number, documentCount: number, into?: Bitmap): Bitmap {
  const start = index === 0 ? 0 : page.ends[index - 1];
  if (page.ends[index] - start !== 4 * wordCount(documentCount)) {
    const bitmap = into ?? temporaryBitmap(documentCount);
    forEachDocument(page, index, documentCount, (document) => setBit(bitmap, document));
    return bitmap;
  }
  const bitmap = temporaryBitmap(documentCount);
  new Uint8Array(bitmap.buffer, bitmap.byteOffset).set(page.postings.subarray(start, page.ends[index]));
  return into ? unite(into, bitmap) : bitmap;
}

/** Visits the documents of the page's term at `index`, in ascending order. */
export function forEachDocument(
  page: TermPage,
  index: number,
  documentCount: number,
  visit: (document: number) => void,
): void {
  const { postings } = page;
  const start = index === 0 ? 0 : page.ends[index - 1];
  const end = page.ends[index];
  if (end - start === 4 * wordCount(documentCount)) {
    for (let at = start; at < end; at++) {
      for (let bits = postings[at]; bits !== 0; bits &= bits - 1) {
        visit(8 * (at - start) + 31 - Math.clz32(bits & -bits));
      }
    }
    return;
  }
  for (let at = start, document = 0, shift = 0; at < end; at++) {
    document += (postings[at] & 0x7f) << shift;
    shift = postings[at] < 0x80 ? 0 : shift + 7;
    if (shift === 0) visit(document);
  }
}
