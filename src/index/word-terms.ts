// A word's term spells its first letters, so the words that start alike are a range of terms. The rest
// of the term spells out a short ASCII word, which is therefore exact, and is a hash of any other.
import { grown } from "../model/nodes/bytes.ts";
import type { PostingsBuilder } from "./postings-builder.ts";
import { FIRST_WORD_TERM, stirHigh, type Term, textTerm } from "./terms.ts";
import { WordScanner } from "./word-scanner.ts";

/** Digits, letters and the end of the word. */
const BASE = 37;
const HEAD_LETTERS = 5;
const TAIL_LETTERS = 4;
const TAILS = 2 ** 23;
/** More than BASE ** TAIL_LETTERS. */
const SPELLED_TAILS = 2 ** 21;

/** Heads with a letter past ASCII are not spelled exactly, and come after the others. */
const ASCII_HEADS = BASE ** HEAD_LETTERS;

const DIGITS = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte < 0x80 ? 1 + parseInt(String.fromCharCode(byte), 36) : 1 + (byte % 36),
);

/** A document has a further term for a word each time that its count reaches one of these. */
export const FREQUENCIES: readonly number[] = [2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256];
const IS_FREQUENCY = Array.from({ length: Math.max(...FREQUENCIES) + 1 }, (_, count) =>
  FREQUENCIES.includes(count),
);

/** Whether no other word has the term of these folded letters. */
export function isSpelledOut(letters: Uint8Array, length: number): boolean {
  return length <= HEAD_LETTERS + TAIL_LETTERS && isAscii(letters, length);
}

export function wordTerm(letters: Uint8Array, length: number): Term {
  const head =
    spell(letters, length, 0, HEAD_LETTERS) +
    (isAscii(letters, Math.min(length, HEAD_LETTERS)) ? 0 : ASCII_HEADS);
  const tail = isSpelledOut(letters, length)
    ? spell(letters, length, HEAD_LETTERS, HEAD_LETTERS + TAIL_LETTERS)
    : SPELLED_TAILS + (hash(letters, length) % (TAILS - SPELLED_TAILS));
  // This permutes the tails of one head, so that terms spread over a hash table.
  const mixed = Math.imul(tail, 0x9e3779b1) + (Math.imul(head, 0x85ebca77) >>> 9);
  return FIRST_WORD_TERM + head * TAILS + (mixed & (TAILS - 1));
}

/** The ranges of terms of the words that may start with these folded letters, or that surely do. */
export function prefixTerms(letters: Uint8Array, surely: boolean): { first: Term; last: Term }[] {
  const { length } = letters;
  const head = spell(letters, length, 0, HEAD_LETTERS);
  const size = BASE ** Math.max(0, HEAD_LETTERS - length) * TAILS;
  const exact =
    isAscii(letters, Math.min(length, HEAD_LETTERS)) && (!surely || length <= HEAD_LETTERS) ? [head] : [];
  return [...exact, ...(surely ? [] : [head + ASCII_HEADS])]
    .map((start) => FIRST_WORD_TERM + start * TAILS)
    .map((first) => ({ first, last: first + size - 1 }));
}

export function frequencyTerm(word: Term, count: number): Term {
  return textTerm(stirHigh((word / 2 ** 32) | 0, count), word | 0);
}

function isAscii(letters: Uint8Array, length: number): boolean {
  for (let index = 0; index < length; index++) if (letters[index] >= 0x80) return false;
  return true;
}

function spell(letters: Uint8Array, length: number, from: number, to: number): number {
  let number = 0;
  for (let index = from; index < to; index++)
    number = number * BASE + (index < length ? DIGITS[letters[index]] : 0);
  return number;
}

function hash(letters: Uint8Array, length: number): number {
  let state = 0;
  for (let index = 0; index < length; index++) state = stirHigh(state, letters[index]);
  return state >>> 1;
}

/** Posts the words of documents, with how often each has them. */
export class WordIndexer {
  private readonly postings: PostingsBuilder;
  private readonly scanner = new WordScanner();
  /** By term number: the last document that repeated the word, plus one, and how often it has it. */
  private repeatedIn: Int32Array = new Int32Array(0);
  private counts: Int32Array = new Int32Array(0);

  constructor(postings: PostingsBuilder) {
    this.postings = postings;
  }

  add(document: number, bytes: Uint8Array, start: number, end: number): void {
    const scanner = this.scanner.reset(bytes, start, end);
    while (scanner.next()) {
      const term = wordTerm(scanner.letters, scanner.length);
      const repeated = this.postings.add(term);
      if (repeated < 0) continue;
      const count = this.countAgain(document, repeated);
      if (count < IS_FREQUENCY.length && IS_FREQUENCY[count]) this.postings.add(frequencyTerm(term, count));
    }
  }

  private countAgain(document: number, termNumber: number): number {
    if (termNumber >= this.counts.length) {
      this.counts = grown(this.counts, 2 * termNumber + 1);
      this.repeatedIn = grown(this.repeatedIn, 2 * termNumber + 1);
    }
    if (this.repeatedIn[termNumber] !== document + 1) {
      this.repeatedIn[termNumber] = document + 1;
      this.counts[termNumber] = 1;
    }
    return ++this.counts[termNumber];
  }
}
