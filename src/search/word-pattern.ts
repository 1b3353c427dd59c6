import { type Query, UNKNOWN } from "../index/query.ts";
import type { WordScanner } from "../index/word-scanner.ts";
import { allOf } from "./matcher.ts";
import { comparableWord, type Sensitivity } from "./sensitivity.ts";
import { formsOf } from "./stems.ts";
import { matchesWildcards } from "./wildcards.ts";

/** One word of a query. */
export interface WordPattern {
  /** The folded words that it stands for. Absent if it has a wildcard. */
  readonly forms?: readonly Uint8Array[];
  /** Folded letters that every fitting word starts with. */
  readonly prefix: Uint8Array;
  /** True where a document has a word that fits, leaving case and accents aside. */
  readonly index: Query;
  /** Whether the scanner's word fits. The scanner is reading `bytes`. */
  fits(scanner: WordScanner, bytes: Buffer): boolean;
}

/** `folded` is the word as the scanner gives it, and `written` as the query does. */
export function wordPattern(folded: string, written: string, sensitivity: Sensitivity): WordPattern {
  const wildcard = sensitivity.wildcarded ? folded.search(/[*?]/) : -1;
  const loose =
    wildcard >= 0
      ? withWildcards(folded, wildcard)
      : anyForm(sensitivity.stemmed ? formsOf(folded) : [folded]);
  if (!sensitivity.case && !sensitivity.diacritic) return loose;

  const wanted = comparableWord(written, sensitivity);
  const agrees = (scanner: WordScanner, found: string): boolean => {
    if (wildcard >= 0) return matchesWildcards(wanted, found);
    return (
      found === wanted ||
      (sensitivity.stemmed && scanner.text() !== folded && styleOf(found) === styleOf(wanted))
    );
  };
  return {
    ...loose,
    fits: (scanner, bytes) =>
      loose.fits(scanner, bytes) &&
      agrees(scanner, comparableWord(bytes.toString("utf8", scanner.start, scanner.end), sensitivity)),
  };
}

function anyForm(words: readonly string[]): WordPattern {
  const forms = words.map((word) => Buffer.from(word));
  const queries = forms.map((letters): Query => ({ kind: "word", letters }));
  if (forms.length === 1)
    return { forms, prefix: forms[0], index: queries[0], fits: (scanner) => scanner.is(forms[0]) };
  return {
    forms,
    prefix: Buffer.alloc(0),
    index: { kind: "or", queries },
    fits: (scanner) => forms.some((form) => scanner.is(form)),
  };
}

function withWildcards(folded: string, firstWildcard: number): WordPattern {
  const letters = Buffer.from(folded.slice(0, firstWildcard));
  const starting: Query = letters.length === 0 ? UNKNOWN : { kind: "word-prefix", letters };
  const pattern = folded.normalize("NFC");
  return {
    prefix: letters,
    index: /^[^*?]+\*+$/.test(folded) ? starting : allOf(starting, UNKNOWN),
    fits: (scanner) =>
      letters.every((letter, index) => scanner.letters[index] === letter) &&
      matchesWildcards(pattern, scanner.text().normalize("NFC")),
  };
}

/** What two forms of one stem can agree on, where case or accents count. */
function styleOf(word: string): string {
  return [/^\p{Lu}/u, /\p{Lu}$/u, /\P{ASCII}/u].map((feature) => feature.test(word)).join();
}
