import { mayHaveLetters } from "../index/folding.ts";
import { type Query, UNKNOWN } from "../index/query.ts";
import { WordScanner } from "../index/word-scanner.ts";
import { comparableGap, type Sensitivity } from "./sensitivity.ts";
import { type WordPattern, wordPattern } from "./word-pattern.ts";

/** Where a phrase is in some text: at the bytes `start..end`, which are its words from `firstWord` on. */
export interface Occurrence {
  readonly start: number;
  readonly end: number;
  readonly firstWord: number;
}

const NO_LETTERS = Buffer.alloc(0);
const firstWords = new WordScanner();
const laterWords = new WordScanner();
const wildcardWords = new WordScanner("*?");

/** A string of a query: words, and what lies between them. It does not reach from one text node into the next. */
export class Phrase {
  readonly words: WordPattern[] = [];
  /** Only the words count, and none has a wildcard or other forms: so the value index holds it. */
  readonly isLiteral: boolean;
  /** What comes before each word, and lastly after them all. */
  private readonly gaps: string[] = [];
  /** The longest run of letters that it is known to have. */
  private readonly clue: Uint8Array;
  private readonly sensitivity: Sensitivity;
  private readonly checksGaps: boolean;
  /** As a value, it ends in a lone `*`, which stands for any further words. */
  private readonly isOpen: boolean;

  constructor(text: string, sensitivity: Sensitivity) {
    this.sensitivity = sensitivity;
    this.checksGaps = sensitivity.punctuation || sensitivity.whitespace;
    this.isOpen = sensitivity.wildcarded && /(?:^|\s)\*+\s*$/.test(text);
    const bytes = Buffer.from(text);
    const scanner = (sensitivity.wildcarded ? wildcardWords : firstWords).reset(bytes, 0, bytes.length);
    let end = 0;
    for (; scanner.next(); end = scanner.end) {
      this.gaps.push(this.gap(bytes, end, scanner.start));
      this.words.push(
        wordPattern(scanner.text(), bytes.toString("utf8", scanner.start, scanner.end), sensitivity),
      );
    }
    this.gaps.push(this.gap(bytes, end, bytes.length));
    this.clue = this.words.reduce<Uint8Array>(
      (best, { prefix }) => (prefix.length > best.length ? prefix : best),
      NO_LETTERS,
    );
    this.isLiteral = this.words.every(({ forms }) => forms?.length === 1);
  }

  /** Whether a text node of a document has it. */
  get index(): Query {
    const { words, sensitivity } = this;
    const isExact = words.length === 1 && !this.checksGaps && !sensitivity.case && !sensitivity.diacritic;
    return isExact ? words[0].index : { kind: "and", queries: [this.wordsIndex, UNKNOWN] };
  }

  /** Whether a document has each of its words. */
  get wordsIndex(): Query {
    return { kind: "and", queries: this.words.map(({ index }) => index) };
  }

  /** Adds its occurrences to `found`. Without that, it stops at the first. Returns whether there is one. */
  find(bytes: Buffer, start: number, end: number, found?: Occurrence[]): boolean {
    if (this.words.length === 0) return this.findPunctuation(bytes, start, end, found);
    if (this.clue.length > 0 && !mayHaveLetters(bytes, start, end, this.clue)) return false;
    const first = this.words[0];
    const scanner = firstWords.reset(bytes, start, end);
    let occurs = false;
    for (let firstWord = 0, before = start; scanner.next(); firstWord++, before = scanner.end) {
      if (!first.fits(scanner, bytes) || !this.gap(bytes, before, scanner.start).endsWith(this.gaps[0]))
        continue;
      const last = this.endOfWords(bytes, this.words.length);
      if (last < 0 || !this.gapAfter(bytes, last, end).startsWith(this.gaps[this.words.length])) continue;
      if (!found) return true;
      found.push({ start: scanner.start, end: last, firstWord });
      occurs = true;
    }
    return occurs;
  }

  /** Whether it is the whole of the text. */
  equals(bytes: Buffer, start: number, end: number): boolean {
    const count = this.words.length - (this.isOpen ? 1 : 0);
    const scanner = firstWords.reset(bytes, start, end);
    if (count === 0) return this.isOpen || (!scanner.next() && this.gap(bytes, start, end) === this.gaps[0]);
    if (!scanner.next() || !this.words[0].fits(scanner, bytes)) return false;
    const last = this.gap(bytes, start, scanner.start) === this.gaps[0] ? this.endOfWords(bytes, count) : -1;
    return (
      last >= 0 && (this.isOpen || (!laterWords.next() && this.gap(bytes, last, end) === this.gaps[count]))
    );
  }

  /** Follows on from the first word, up to `count` words. Returns where they end, or -1 if they differ. */
  private endOfWords(bytes: Buffer, count: number): number {
    const scanner = laterWords.continuing(firstWords);
    let { end } = firstWords;
    for (let index = 1; index < count; index++, end = scanner.end) {
      if (!scanner.next() || !this.words[index].fits(scanner, bytes)) return -1;
      if (this.gap(bytes, end, scanner.start) !== this.gaps[index]) return -1;
    }
    return end;
  }

  private gapAfter(bytes: Buffer, last: number, limit: number): string {
    return this.checksGaps ? this.gap(bytes, last, laterWords.next() ? laterWords.start : limit) : "";
  }

  private gap(bytes: Buffer, start: number, end: number): string {
    return this.checksGaps ? comparableGap(bytes.toString("utf8", start, end), this.sensitivity) : "";
  }

  private findPunctuation(bytes: Buffer, start: number, end: number, found?: Occurrence[]): boolean {
    const [marks] = this.gaps;
    const text = bytes.subarray(start, end);
    if (marks === "" || !text.includes(marks)) return false;
    const scanner = firstWords.reset(bytes, start, end);
    let firstWord = 0;
    let isAhead = scanner.next();
    for (let at = text.indexOf(marks); found && at >= 0; at = text.indexOf(marks, at + 1)) {
      for (; isAhead && scanner.start < start + at; firstWord++) isAhead = scanner.next();
      found.push({ start: start + at, end: start + at + Buffer.byteLength(marks), firstWord });
    }
    return true;
  }
}
