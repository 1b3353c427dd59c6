// search:suggest: completes the term that is being typed.
import { stringOf } from "../../model/atomize.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { asTerm } from "./annotations.ts";
import { bucketsOf } from "./buckets.ts";
import { callCts } from "./call-builtin.ts";
import { EVERY_MATCH } from "./combine.ts";
import { labelledCounts, lexiconCall } from "./facets.ts";
import { type Criteria, resolve } from "./matches.ts";
import { definitionOf, type QueryOptions } from "./options.ts";
import { Tag } from "./tag.ts";
import { rangeTypeOf, referenceOf, targetOf } from "./targets.ts";

export interface SuggestRequest {
  readonly text: string;
  /** How many characters come before the cursor. By default, all. */
  readonly cursor?: number;
  readonly limit?: number;
}

/** Each suggestion replaces the last term before the cursor. They are taken from the documents that meet the criteria. */
export function suggest(
  { text, cursor, limit = 10 }: SuggestRequest,
  criteria: Criteria,
  given: QueryOptions,
): string[] {
  const { options, query } = resolve(
    { ...criteria, queries: [...(criteria.queries ?? []), EVERY_MATCH] },
    given,
  );
  const { grammar, tags } = options.dialect;
  const { quotation = "" } = grammar;
  const joiner = grammar.comparers.find(({ compare }) => compare === undefined)?.symbol ?? ":";
  const term = lastTerm(Array.from(text).slice(0, cursor).join(""), quotation);
  const sign =
    grammar.negations.find(({ symbol, isWord }) => !isWord && term.startsWith(symbol))?.symbol ?? "";
  const tag = tags.find((each) => term.startsWith(each + joiner, sign.length));
  const lead = tag === undefined ? sign : sign + tag + joiner;
  const start = term.slice(lead.length).replaceAll(quotation, "");

  const names =
    tag === undefined ? tags.filter((each) => each.startsWith(start)).map((each) => each + joiner) : [];
  const values = completions(sourceOf(options, tag), start, { options, query, limit });
  return [...names, ...values.map((value) => asTerm(value, quotation))]
    .slice(0, limit)
    .map((each) => lead + each);
}

/** What follows the last space or parenthesis that is not in quotes. */
function lastTerm(text: string, quotation: string): string {
  let start = 0;
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    if (quotation !== "" && text.startsWith(quotation, at)) isQuoted = !isQuoted;
    else if (!isQuoted && /[\s()]/.test(text[at])) start = at + 1;
  }
  return text.slice(start);
}

/** A suggestion source, a constraint or an operator. A source that is empty turns suggestions off. */
function sourceOf(options: QueryOptions, tag: string | undefined): Tag | undefined {
  if (tag !== undefined) {
    const source = options.tag
      .all("suggestion-source")
      .find((each) => (each.get("ref") ?? each.get("name")) === tag);
    return source ?? options.named(tag, "constraint", "operator");
  }
  const source = options.tag.first("default-suggestion-source");
  const name = source?.get("ref");
  return source && name !== undefined
    ? source.with([...source.content, definitionOf(options.constraint(name))])
    : source;
}

interface Scope {
  readonly options: QueryOptions;
  readonly query: CtsQuery;
  readonly limit: number;
}

function completions(source: Tag | undefined, start: string, { options, query, limit }: Scope): string[] {
  const { context } = options;
  const starting = (names: string[]): string[] => names.filter((name) => name.startsWith(start));
  if (source?.name === "operator") return starting(source.all("state").map((state) => state.require("name")));
  const definition = source?.first("range", "collection", "word", "word-lexicon");
  if (!source || !definition) return [];
  if (definition.first("bucket", "computed-bucket"))
    return starting(bucketsOf(context, definition).map(({ name }) => name));

  const settings = [...source.texts("suggestion-option"), ...source.texts("suggest-option")];
  if (definition.name === "range" && rangeTypeOf(context, definition) !== "xs:string") {
    const counts = labelledCounts(lexiconCall(context, [definition], settings, query), definition);
    return starting(counts.map(({ value }) => value.name));
  }
  const prefix = definition.get("prefix") ?? "";
  const args = [[`${prefix}${start}*`], [...settings, `limit=${limit}`], [query]];
  const found =
    definition.name === "word-lexicon"
      ? callCts(context, "word-match", ...args)
      : definition.name === "word"
        ? callCts(context, `${targetOf(definition).kind}-word-match`, ...targetOf(definition).names, ...args)
        : callCts(context, "value-match", [referenceOf(context, definition)], ...args);
  return found.map((item) => stringOf(item).slice(prefix.length));
}

export function suggestionsAsTag(suggestions: readonly string[]): Tag {
  return new Tag(
    "suggestions",
    suggestions.map((text) => new Tag("suggestion", [text])),
  );
}
