import { ASCII_FOLDS, foldText, IGNORED, SEPARATOR } from "./folding.ts";
import { stirHigh, stirLow, textTerm, type Term } from "./terms.ts";

const NEEDS_FOLDING = -2;
// What each byte stands for: in text as it is stored, and in text that has been through `foldText`.
const RAW_BYTES = Int32Array.from({ length: 256 }, (_, byte) => ASCII_FOLDS[byte] ?? NEEDS_FOLDING);
const FOLDED_BYTES = Int32Array.from({ length: 256 }, (_, byte) => ASCII_FOLDS[byte] ?? byte);

/** The term for the words of some UTF-8 text as the value of a node whose name gave `seed`. */
export function scanText(
  bytes: Uint8Array,
  start: number,
  end: number,
  seed: number,
  letters: Int32Array = RAW_BYTES,
): Term {
  let valueHigh = seed | 0;
  let valueLow = seed | 0;
  let high = 0;
  let low = 0;
  // One separator past the end finishes the last word.
  for (let at = start; at <= end; at++) {
    const letter = at < end ? letters[bytes[at]] : SEPARATOR;
    if (letter > IGNORED) {
      high = stirHigh(high, letter);
      low = stirLow(low, letter);
    } else if (letter === NEEDS_FOLDING) {
      return scanUnicode(bytes, start, end, seed);
    } else if (letter === SEPARATOR && (high | low) !== 0) {
      valueHigh = stirHigh(valueHigh, high);
      valueLow = stirLow(valueLow, low);
      high = low = 0;
    }
  }
  return textTerm(valueHigh, valueLow);
}

function scanUnicode(bytes: Uint8Array, start: number, end: number, seed: number): Term {
  const folded = foldText(bytes, start, end);
  const term = scanText(folded.bytes, 0, folded.length, seed, FOLDED_BYTES);
  return folded.irregular ? anyValueTerm(seed) : term;
}

/** Stands for a value that may equal any other: mixed content, or text with an irregular character. */
export function anyValueTerm(seed: number): Term {
  return textTerm(seed, ~seed);
}

export function jsonScalarTerm(seed: number): Term {
  return textTerm(~seed, seed);
}

export function valueSeed(name: Term): number {
  return name | 0;
}

export function valueTerm(name: Term, value: string): Term {
  const bytes = Buffer.from(value);
  return scanText(bytes, 0, bytes.length, valueSeed(name));
}
