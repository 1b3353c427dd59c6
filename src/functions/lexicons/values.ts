// Distinct values, from a start or by a pattern.
import { CtsQuery } from "../../model/cts/query.ts";
import { isGeospatial } from "../../index/columns/definition.ts";
import type { DistinctValue, ValueOrder } from "../../index/columns/distinct.ts";
import { overlaps } from "../../index/columns/range.ts";
import type { ColumnValue } from "../../index/columns/values.ts";
import { numericOf } from "../../model/atomic/numbers.ts";
import { cast } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import { Point } from "../../model/geo/regions.ts";
import type { Atomic, Sequence } from "../../model/item.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import { comparableWord } from "../../search/sensitivity.ts";
import { matchesWildcards } from "../../search/wildcards.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import { byNames, byReferences, fixed, type LexiconCall, lexiconRow, type Naming } from "./call.ts";
import type { Chosen } from "./documents.ts";
import { arranged, counted, distinguished, itemOf } from "./frequency.ts";
import { forEachDocument, type Lexicon } from "./lexicon.ts";
import type { LexiconOptions } from "./options.ts";
import { Tally } from "./tally.ts";

const NOT_ASCII = /[^ -~]/;

/** The distinct values of all the call's lexicons, which must be of one type. */
export function* distinctIn(
  { lexicons, documents, sample }: LexiconCall,
  order: ValueOrder = {},
): Generator<DistinctValue> {
  if (lexicons.length === 0) return;
  const [first] = lexicons;
  if (lexicons.some(({ type, collation }) => type !== first.type || collation !== first.collation)) {
    throw new CoppiceError("XDMP-ARG", "The indexes must have the same type and collation");
  }
  if (lexicons.length === 1 && first.distinct && !sample) return yield* first.distinct(documents, order);
  const sampled = sample && tallied(lexicons, sample);
  const counts = tallied(lexicons, documents).ascending();
  for (const count of order.descending ? counts.reverse() : counts) {
    const value = count.value[0] as ColumnValue;
    if (overlaps(order.interval ?? {}, value, value, first) && (sampled?.has(count.value) ?? true))
      yield { ...count, value };
  }
}

function tallied(lexicons: readonly Lexicon[], documents: Chosen): Tally {
  const tally = new Tally(lexicons.slice(0, 1));
  forEachDocument(lexicons, documents, (entries) => {
    tally.nextDocument();
    for (const { value } of entries.flat()) tally.add([value]);
  });
  return tally;
}

/** A value that can be compared with those of the lexicon. */
export function boundFor({ type }: Lexicon, value: Atomic): ColumnValue {
  if (isGeospatial(type))
    return (value instanceof Point ? value : parseRegion(String(value), "cts:point")) as Point;
  const isNumbers = numericOf(value) !== undefined && /int|long|decimal|double/i.test(type);
  return isNumbers ? value : cast(value, `xs:${type}`);
}

function valuesFrom(call: LexiconCall, start: Atomic | undefined): Iterable<DistinctValue> {
  if (start instanceof CtsQuery) {
    throw new CoppiceError(
      "XDMP-ARGTYPE",
      "A lexicon's start is a value. Its query comes after the start and the options",
    );
  }
  const descending = call.options.descends;
  const lexicon = call.lexicons.at(0);
  const bound = lexicon && start !== undefined && String(start) !== "" ? boundFor(lexicon, start) : undefined;
  return distinctIn(call, { descending, interval: descending ? { high: bound } : { low: bound } });
}

/** A pattern for values that are not text is just a value. */
function* valuesMatching(call: LexiconCall, pattern: Atomic): Generator<DistinctValue> {
  const descending = call.options.descends;
  const lexicon = call.lexicons.at(0);
  if (lexicon && lexicon.type !== "string" && lexicon.type !== "anyURI") {
    const bound = boundFor(lexicon, pattern);
    return yield* distinctIn(call, { descending, interval: { low: bound, high: bound } });
  }
  const fold = folding(String(pattern), call.options);
  const wanted = fold(String(pattern));
  for (const count of distinctIn(call, { descending })) {
    if (matchesWildcards(wanted, fold(String(count.value as Atomic)))) yield count;
  }
}

/** Where no option decides, a pattern is sensitive to capitals and accents if it has any. */
function folding(pattern: string, options: LexiconOptions): (text: string) => string {
  const isSensitive = (aspect: string, marks: RegExp): boolean =>
    options.has(`${aspect}-sensitive`) ||
    (!options.has(`${aspect}-insensitive`) && marks.test(pattern.normalize("NFD")));
  const sensitivity = { case: isSensitive("case", /\p{Lu}/u), diacritic: isSensitive("diacritic", /\p{M}/u) };
  return (text) =>
    NOT_ASCII.test(text) ? comparableWord(text, sensitivity) : sensitivity.case ? text : text.toLowerCase();
}

/** URIs are many, and each occurs once, so they stay plain strings. */
function itemsOf(
  { context, options }: LexiconCall,
  counts: Iterable<DistinctValue>,
  areUris: boolean,
): Sequence {
  const { timezone } = options;
  const items = arranged(counts, options).map((count) => {
    const item = itemOf(count.value, timezone);
    return areUris ? item : counted(context, distinguished(item), options.frequencyOf(count));
  });
  if (!options.has("map")) return items;
  const map = new MutableMap();
  for (const item of items) map.put(String(item), [item]);
  return [map];
}

function rows(values: string, match: string, naming: Naming, what: string): Builtin[] {
  const common = { naming, result: "xs:anyAtomicType*" };
  return [
    lexiconRow({
      ...common,
      name: values,
      parameter: { declaration: "$start as xs:anyAtomicType?", isOptional: true },
      options: "map",
      doc: `Returns in order the distinct ${what}, from $start on.`,
      run: (call, start?: Atomic) => itemsOf(call, valuesFrom(call, start), values === "uris"),
    }),
    lexiconRow({
      ...common,
      name: match,
      parameter: { declaration: "$pattern as xs:anyAtomicType", isOptional: false },
      options: "map|(case|diacritic)-(in)?sensitive",
      doc: `Returns in order the distinct ${what} that fit $pattern.`,
      run: (call, pattern: Atomic) => itemsOf(call, valuesMatching(call, pattern), values === "uris"),
    }),
  ];
}

const prefixed = (prefix: string, naming: Naming, what: string): Builtin[] =>
  rows(`${prefix}values`, `${prefix}value-match`, naming, what);

export const valueFunctions: readonly Builtin[] = [
  ...rows("uris", "uri-match", fixed("uri"), "URIs"),
  ...rows("collections", "collection-match", fixed("collection"), "collections"),
  ...prefixed("", byReferences("$references as cts:reference*"), "values of indexes"),
  ...prefixed("element-", byNames("element"), "values of elements or JSON properties"),
  ...prefixed("element-attribute-", byNames("element-attribute"), "values of attributes"),
  ...prefixed("field-", byNames("field"), "values of fields"),
  ...prefixed("element-geospatial-", byNames("geospatial-element"), "points of elements"),
  ...prefixed("element-child-geospatial-", byNames("geospatial-element-child"), "points of child elements"),
  ...prefixed("element-pair-geospatial-", byNames("geospatial-element-pair"), "points of pairs of elements"),
  ...prefixed(
    "element-attribute-pair-geospatial-",
    byNames("geospatial-attribute-pair"),
    "points of pairs of attributes",
  ),
];
