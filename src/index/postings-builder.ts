import { grown } from "../model/nodes/bytes.ts";
import type { Term } from "./terms.ts";

const INITIAL_SLOTS = 64;
// A slot is two doubles: the term, then two integers that share its cache line.
const LAST_DOCUMENT = 2;
const TERM_NUMBER = 3;

/** Gathers which documents have which terms, a document at a time. */
export class PostingsBuilder {
  /** The document that `add` posts to. */
  private document = -1;
  /** An open-addressed hash table. It stores each term plus one, so that 0 marks a free slot. */
  private slots = new Float64Array(2 * INITIAL_SLOTS);
  private slotIntegers = new Int32Array(this.slots.buffer);
  private termCount = 0;
  /** The term number of each posting, in the order added. */
  private postings: Int32Array = new Int32Array(INITIAL_SLOTS);
  private postingCount = 0;
  private readonly documentStarts: number[] = [];

  /** Starts the next document. They are numbered from 0. */
  nextDocument(): void {
    this.document = this.documentStarts.push(this.postingCount) - 1;
  }

  /** Returns -1, or if the document has the term already, a small number that stands for the term. */
  add(term: Term): number {
    const slot = this.slotOf(term);
    const integers = this.slotIntegers;
    if (this.slots[2 * slot] === 0) {
      this.slots[2 * slot] = term + 1;
      integers[4 * slot + TERM_NUMBER] = this.termCount++;
    } else if (integers[4 * slot + LAST_DOCUMENT] === this.document) {
      return integers[4 * slot + TERM_NUMBER];
    }
    integers[4 * slot + LAST_DOCUMENT] = this.document;
    if (this.postingCount === this.postings.length)
      this.postings = grown(this.postings, 2 * this.postingCount);
    this.postings[this.postingCount++] = integers[4 * slot + TERM_NUMBER];
    if (4 * this.termCount > this.slots.length) this.rehash();
    return -1;
  }

  /** Visits the terms in ascending order, each with its ascending documents in `documents[start..end]`. */
  forEach(visit: (term: Term, documents: Int32Array, start: number, end: number) => void): void {
    const { documents, ends } = this.groupByTerm();
    for (const term of this.sortedTerms()) {
      const number = this.slotIntegers[4 * this.slotOf(term) + TERM_NUMBER];
      visit(term, documents, number === 0 ? 0 : ends[number - 1], ends[number]);
    }
  }

  private slotOf(term: Term): number {
    const { slots } = this;
    const mask = (slots.length >>> 1) - 1;
    // Some kinds of term differ only in their high bits.
    let slot = ((term | 0) + Math.imul(term / 2 ** 32, 0x9e3779b1)) & mask;
    while (slots[2 * slot] !== term + 1 && slots[2 * slot] !== 0) slot = (slot + 1) & mask;
    return slot;
  }

  private rehash(): void {
    const { slots, slotIntegers } = this;
    this.slots = new Float64Array(2 * slots.length);
    this.slotIntegers = new Int32Array(this.slots.buffer);
    for (let old = 0; 2 * old < slots.length; old++) {
      if (slots[2 * old] === 0) continue;
      const slot = this.slotOf(slots[2 * old] - 1);
      this.slots[2 * slot] = slots[2 * old];
      this.slotIntegers[4 * slot + LAST_DOCUMENT] = slotIntegers[4 * old + LAST_DOCUMENT];
      this.slotIntegers[4 * slot + TERM_NUMBER] = slotIntegers[4 * old + TERM_NUMBER];
    }
  }

  private sortedTerms(): Float64Array {
    const { slots } = this;
    const terms = new Float64Array(this.termCount);
    for (let index = 0, count = 0; index < slots.length; index += 2) {
      if (slots[index] !== 0) terms[count++] = slots[index] - 1;
    }
    return terms.sort();
  }

  /** A counting sort, which keeps each term's documents in order. */
  private groupByTerm(): { documents: Int32Array; ends: Int32Array } {
    const { postings, postingCount, documentStarts } = this;
    const next = new Int32Array(this.termCount + 1);
    for (let index = 0; index < postingCount; index++) next[postings[index] + 1]++;
    for (let number = 1; number < next.length; number++) next[number] += next[number - 1];

    const documents = new Int32Array(postingCount);
    for (let document = 0; document < documentStarts.length; document++) {
      const end = document === this.document ? postingCount : documentStarts[document + 1];
      for (let index = documentStarts[document]; index < end; index++) {
        documents[next[postings[index]]++] = document;
      }
    }
    return { documents, ends: next };
  }
}
