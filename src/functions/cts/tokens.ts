import { WordScanner } from "../../index/word-scanner.ts";
import { DerivedString } from "../../model/atomic/strings.ts";
import { requireEnglish } from "../../search/sensitivity.ts";
import { stemsOf } from "../../search/stems.ts";
import { builtin } from "../../xquery/builtin.ts";

export const tokenFunctions = [
  builtin({
    signature:
      "cts:tokenize($text as xs:string, $language as xs:string?, $field as xs:string?) as cts:token*",
    optional: 2,
    effects: [],
    doc: "Splits text into cts:word, cts:space and cts:punctuation values, alike for all languages and fields.",
    run: (_, text: string) => tokenize(text),
  }),
  builtin({
    signature: "cts:stem($text as xs:string, $language as xs:string?) as xs:string*",
    optional: 1,
    effects: [],
    doc: "Returns the English words that the word is an inflection of, or else the word itself.",
    run: (_, word: string, language: string = "en") => {
      requireEnglish(language);
      return stemsOf(word.toLowerCase()).map((stem) => inCaseOf(word, stem));
    },
  }),
];

function tokenize(text: string): DerivedString[] {
  const bytes = Buffer.from(text);
  const tokens: DerivedString[] = [];
  let at = 0;
  const addGap = (end: number): void => {
    for (const [gap, space] of bytes.toString("utf8", at, end).matchAll(/(\s+)|./gsu)) {
      tokens.push(new DerivedString(space ? "cts:space" : "cts:punctuation", gap));
    }
  };
  for (const scanner = new WordScanner().reset(bytes, 0, bytes.length); scanner.next(); at = scanner.end) {
    addGap(scanner.start);
    // One character, such as ½, can be several words.
    const word = bytes.toString("utf8", Math.max(at, scanner.start), scanner.end);
    if (word !== "") tokens.push(new DerivedString("cts:word", word));
  }
  addGap(bytes.length);
  return tokens;
}

function inCaseOf(word: string, stem: string): string {
  if (stem === word.toLowerCase()) return word;
  if (word === word.toUpperCase()) return stem.toUpperCase();
  return /^\p{Lu}/u.test(word) ? stem[0].toUpperCase() + stem.slice(1) : stem;
}
