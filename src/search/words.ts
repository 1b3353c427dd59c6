// Word queries: a word or phrase anywhere in some text.
import { type Query, UNKNOWN } from "../index/query.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import {
  allOf,
  anyOf,
  type Compiler,
  type Match,
  type Matcher,
  type ScoreTerm,
  somewhere,
} from "./matcher.ts";
import type { TextSource } from "./names.ts";
import { type Occurrence, Phrase } from "./phrase.ts";
import { sensitivityOf, textDefaults } from "./sensitivity.ts";
import type { Tree } from "./tree.ts";

export function phrasesOf(query: CtsQuery, texts: readonly string[], { snapshot }: Compiler): Phrase[] {
  return texts.map(
    (text) => new Phrase(text, sensitivityOf(query, text, textDefaults(snapshot?.properties))),
  );
}

export function wordMatcher(query: CtsQuery, source: TextSource, compiler: Compiler, weight = 1): Matcher {
  const phrases = phrasesOf(query, query.strings("values"), compiler);
  const words = source.isAttribute ? UNKNOWN : anyOf(phrases.map(({ index }) => index));
  const index = source.index ? allOf(words, source.index, UNKNOWN) : words;
  return {
    index: (isWhole) => somewhere(index, isWhole),
    terms: source.isAttribute ? [] : phrases.map((phrase) => termOf(phrase, weight * query.number("weight"))),
    test({ table }, top) {
      const { bytes, offsets } = table;
      for (let row = top, end = table.end(top); row < end; row++) {
        if (!source.has(table, row, top)) continue;
        for (const phrase of phrases) if (phrase.find(bytes, offsets[row], offsets[row + 1])) return true;
      }
      return false;
    },
    matches(tree, top) {
      const found: Match[] = [];
      for (let row = top, end = tree.table.end(top); row < end; row++) {
        if (!source.has(tree.table, row, top)) continue;
        for (const phrase of phrases) addMatches(found, query, phrase, tree, row);
      }
      return found;
    },
  };
}

function addMatches(found: Match[], query: CtsQuery, phrase: Phrase, tree: Tree, row: number): void {
  const { bytes, offsets } = tree.table;
  const occurrences: Occurrence[] = [];
  phrase.find(bytes, offsets[row], offsets[row + 1], occurrences);
  for (const { start, end, firstWord } of occurrences) {
    const first = tree.wordsBefore(row) + firstWord;
    found.push({
      first,
      last: first + Math.max(0, phrase.words.length - 1),
      hits: [{ row, start, end, query }],
    });
  }
}

/** A phrase occurs at most as often as its rarest word. */
function termOf({ index, words }: Phrase, weight: number): ScoreTerm {
  const repeated = (count: number): Query =>
    allOf(
      ...words.map(({ forms = [] }) => anyOf(forms.map((letters) => ({ kind: "word", letters, count })))),
    );
  return { weight, query: index, repeated: words.length > 0 ? repeated : undefined };
}
