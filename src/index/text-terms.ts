import { ASCII_FOLDS, foldsOf, IGNORED, SEPARATOR } from "./folding.ts";
import { stirHigh, stirLow, textTerm, type Term } from "./terms.ts";

export interface WordSink {
  add(word: Term): void;
}

/**
 * Reads UTF-8 text once. It gives each word to `words`, and returns the term for that run of words
 * as the value of a node whose name gave `seed`.
 */
export function scanText(
  bytes: Uint8Array,
  start: number,
  end: number,
  seed: number,
  words?: WordSink,
): Term {
  let valueHigh = seed;
  let valueLow = seed;
  let high = 0;
  let low = 0;
  let inWord = false;
  let expansion = NO_FOLDS;
  let expanded = 0;

  // One separator past the end finishes the last word.
  for (let at = start; at <= end;) {
    let letter: number;
    if (expanded < expansion.length) letter = expansion[expanded++];
    else if (at < end && bytes[at] >= 0x80) {
      const length = Math.clz32(~(bytes[at] << 24));
      expansion = foldsOf(codePointAt(bytes, at, length));
      expanded = 0;
      at += length;
      continue;
    } else {
      letter = at < end ? ASCII_FOLDS[bytes[at]] : SEPARATOR;
      at++;
    }

    if (letter > IGNORED) {
      high = stirHigh(high, letter);
      low = stirLow(low, letter);
      inWord = true;
    } else if (letter === SEPARATOR && inWord) {
      words?.add(textTerm(high, low));
      valueHigh = stirHigh(valueHigh, high);
      valueLow = stirLow(valueLow, low);
      high = low = 0;
      inWord = false;
    }
  }
  return textTerm(valueHigh, valueLow);
}

const NO_FOLDS: readonly number[] = [];

function codePointAt(bytes: Uint8Array, at: number, length: number): number {
  let codePoint = bytes[at] & (0x7f >> length);
  for (let index = 1; index < length; index++) codePoint = (codePoint << 6) | (bytes[at + index] & 0x3f);
  return codePoint;
}

export function valueSeed(name: Term): number {
  return name | 0;
}

export function valueTerm(name: Term, value: string): Term {
  const bytes = Buffer.from(value);
  return scanText(bytes, 0, bytes.length, valueSeed(name));
}

export function wordTerms(text: string): Term[] {
  const bytes = Buffer.from(text);
  const terms: Term[] = [];
  scanText(bytes, 0, bytes.length, 0, { add: (word) => terms.push(word) });
  return terms;
}
