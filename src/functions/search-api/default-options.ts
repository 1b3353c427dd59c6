import { CtsQuery } from "../../model/cts/query.ts";
import { DEFAULT_GRAMMAR } from "./grammar.ts";
import { leaf, Tag } from "./tag.ts";

const RETURNED = ["aggregates", "facets", "frequencies", "metrics", "qtext", "results", "values"];
const NOT_RETURNED = ["constraints", "plan", "query", "similar"];

/** Options that say what is meant where nothing is said. */
export function defaultOptions(): Tag {
  return new Tag("options", [
    leaf("debug", false),
    leaf("page-length", 10),
    leaf("search-option", "score-logtfidf"),
    leaf("quality-weight", 1),
    ...RETURNED.map((what) => leaf(`return-${what}`, true)),
    ...NOT_RETURNED.map((what) => leaf(`return-${what}`, false)),
    new Tag(
      "transform-results",
      [leaf("per-match-tokens", 30), leaf("max-matches", 4), leaf("max-snippet-chars", 200)],
      {
        apply: "snippet",
      },
    ),
    new Tag("sort-order", [new Tag("score")], { direction: "descending" }),
    new Tag("term", [new Tag("empty", [], { apply: "all-results" })], { apply: "term" }),
    defaultGrammar(),
  ]);
}

function defaultGrammar(): Tag {
  const { quotation, groups, negations, joiners, comparers } = DEFAULT_GRAMMAR;
  const tokenize = (isWord: boolean): string | undefined => (isWord ? "word" : undefined);
  return new Tag("grammar", [
    leaf("quotation", quotation),
    new Tag("implicit", [new CtsQuery("and", [[]])]),
    ...groups.map(
      ({ open, close }) => new Tag("starter", [open], { strength: 30, apply: "grouping", delimiter: close }),
    ),
    ...negations.map(
      ({ symbol, strength }) =>
        new Tag("starter", [symbol], { strength, apply: "prefix", element: "cts:not-query" }),
    ),
    ...joiners.map(({ symbol, strength, kind, takesDistance }) => {
      const apply = takesDistance ? "near2" : "infix";
      return new Tag("joiner", [symbol], { strength, apply, element: `cts:${kind}-query`, tokenize: "word" });
    }),
    ...comparers.map(
      ({ symbol, compare, isWord }) =>
        new Tag("joiner", [symbol], {
          strength: 50,
          apply: "constraint",
          compare,
          tokenize: tokenize(isWord),
        }),
    ),
  ]);
}
