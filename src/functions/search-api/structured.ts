// What a structured query means, as a cts:query.
import type { KindName } from "../../model/cts/kinds.ts";
import { asQuery, CtsQuery } from "../../model/cts/query.ts";
import { isAtomic, isNode, type Item } from "../../model/item.ts";
import { XNode } from "../../model/nodes/node.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { readQuery } from "../cts/queries.ts";
import { bucketsOf } from "./buckets.ts";
import { allOf, anyOf, optionalDouble } from "./combine.ts";
import { definitionOf, type QueryOptions } from "./options.ts";
import { invalid, leaf, Tag, tagToXml } from "./tag.ts";
import { containerQuery, geospatialQuery, rangeQuery, textQuery } from "./targets.ts";
import { GEO_KINDS, isStructuredQuery } from "./vocabulary.ts";

type Meaning = (tag: Tag, options: QueryOptions) => CtsQuery;

/** The queries that a tag holds. An operator-state is none: it changes the options. */
export function queriesIn(tag: Tag, options: QueryOptions): CtsQuery[] {
  return tag.content.flatMap((child) => {
    if (child instanceof CtsQuery) return child;
    if (child instanceof XNode) return readQuery(child);
    const isQuery = child instanceof Tag && isStructuredQuery(child.name) && child.name !== "operator-state";
    return isQuery ? MEANINGS[child.name](child, options) : [];
  });
}

const inside: Meaning = (tag, options) => allOf(queriesIn(tag, options));
const texts = (tag: Tag, name = "text"): string[] => tag.all(name).map(({ text }) => text);
const order = (tag: Tag): string[] => (tag.flag("ordered", false) ? ["ordered"] : []);

const around =
  (kind: KindName): Meaning =>
  (tag, options) =>
    new CtsQuery(kind, [[inside(tag, options)]]);

const pair =
  (kind: KindName, ...sides: string[]): Meaning =>
  (tag, options) =>
    new CtsQuery(
      kind,
      sides.map((side) => [inside(tag.first(side) ?? tag.lacks(side), options)]),
    );

/** A query that names a constraint, which must be of one of these kinds. */
const constrained =
  (
    kinds: readonly string[],
    meaning: (definition: Tag, tag: Tag, options: QueryOptions) => CtsQuery,
  ): Meaning =>
  (tag, options) => {
    const name = tag.require("constraint-name");
    const definition = definitionOf(options.constraint(name));
    if (definition.name === "custom") return customQuery(definition, tag, options);
    if (kinds.includes(definition.name)) return meaning(definition, tag, options);
    throw invalid(`A ${tag.name} cannot use ${quote(name)}, which is a ${definition.name} constraint`);
  };

const inContainer = constrained(["container", "element-query"], (definition, tag, options) =>
  containerQuery(definition, inside(tag, options)),
);

const MEANINGS: Readonly<Record<string, Meaning>> = {
  query: inside,
  "and-query": (tag, options) => new CtsQuery("and", [queriesIn(tag, options), order(tag)]),
  "or-query": (tag, options) => new CtsQuery("or", [queriesIn(tag, options)]),
  "not-query": around("not"),
  "document-fragment-query": around("document-fragment"),
  "properties-fragment-query": around("properties-fragment"),
  "and-not-query": pair("and-not", "positive-query", "negative-query"),
  "not-in-query": pair("not-in", "positive-query", "negative-query"),
  "boost-query": pair("boost", "matching-query", "boosting-query"),
  "near-query": (tag, options) =>
    new CtsQuery("near", [
      queriesIn(tag, options),
      optionalDouble(tag.number("distance")),
      [...order(tag), ...tag.texts("minimum-distance").map((least) => `minimum-distance=${least}`)],
      optionalDouble(tag.number("distance-weight")),
    ]),
  "true-query": () => new CtsQuery("true", []),
  "false-query": () => new CtsQuery("false", []),
  "document-query": (tag) => new CtsQuery("document", [tag.texts("uri")]),
  "collection-query": (tag) => new CtsQuery("collection", [tag.texts("uri")]),
  "directory-query": (tag) =>
    new CtsQuery("directory", [
      tag.texts("uri"),
      [tag.get("depth") ?? (tag.flag("infinite", true) ? "infinity" : "1")],
    ]),
  "container-query": (tag, options) => containerQuery(tag, inside(tag, options)),
  "term-query": termQuery,
  "word-query": (tag) => textQuery(tag, "word", texts(tag)),
  "value-query": (tag) => textQuery(tag, "value", texts(tag)),
  "range-query": (tag, { context }) => rangeQuery(context, tag, texts(tag, "value"), tag),
  ...Object.fromEntries(GEO_KINDS.map((kind) => [`${kind}-query`, (tag: Tag) => geospatialQuery(tag, tag)])),

  "word-constraint-query": constrained(["word"], (word, tag) =>
    textQuery(word, "word", texts(tag), tag.number("weight")),
  ),
  "value-constraint-query": constrained(["value"], (value, tag) =>
    textQuery(value, "value", texts(tag), tag.number("weight")),
  ),
  "range-constraint-query": constrained(["range"], rangeConstraintQuery),
  "collection-constraint-query": constrained(
    ["collection"],
    (collection, tag) =>
      new CtsQuery("collection", [tag.texts("uri").map((uri) => (collection.get("prefix") ?? "") + uri)]),
  ),
  "container-constraint-query": inContainer,
  "element-constraint-query": inContainer,
  "properties-constraint-query": constrained(["properties"], (_, tag, options) =>
    around("properties-fragment")(tag, options),
  ),
  "geospatial-constraint-query": constrained(GEO_KINDS, geospatialQuery),
  "custom-constraint-query": constrained([], customQuery),
};

/** A word with no constraint, which the term option can send to one. */
function termQuery(tag: Tag, options: QueryOptions): CtsQuery {
  const term = options.tag.first("term") ?? new Tag("term");
  const byDefault = term.first("default");
  const weight = tag.number("weight") ?? term.number("weight");
  const own = tag.texts("term-option");
  const termOptions = own.length > 0 ? own : term.texts("term-option");
  if (!byDefault) return new CtsQuery("word", [texts(tag), termOptions, optionalDouble(weight)]);

  const name = byDefault.get("ref");
  const definition = definitionOf(name === undefined ? byDefault : options.constraint(name));
  if (definition.name === "range") return rangeQuery(options.context, definition, texts(tag), tag);
  if (definition.name !== "word" && definition.name !== "value") {
    throw invalid(
      `The default of a term is a word, value or range constraint, not a ${definition.name} constraint`,
    );
  }
  const inherited = definition.first("term-option")
    ? []
    : termOptions.map((option) => new Tag("term-option", [option]));
  return textQuery(
    definition.with([...definition.content, ...inherited]),
    definition.name,
    texts(tag),
    weight,
  );
}

/** A value that names a bucket stands for its range. */
function rangeConstraintQuery(range: Tag, tag: Tag, { context }: QueryOptions): CtsQuery {
  const values = texts(tag, "value");
  const isEqual = (tag.get("range-operator") ?? "EQ") === "EQ";
  const buckets = isEqual ? bucketsOf(context, range).filter(({ name }) => values.includes(name)) : [];
  const others = values.filter((value) => !buckets.some(({ name }) => name === value));
  const inBuckets = buckets.map(({ low, high }) =>
    allOf(
      Object.entries({ GE: low, LT: high }).flatMap(([operator, bound]) =>
        bound === undefined
          ? []
          : rangeQuery(context, range, [bound], new Tag(tag.name, [leaf("range-operator", operator)])),
      ),
    ),
  );
  return anyOf(others.length === 0 ? inBuckets : [...inBuckets, rangeQuery(context, range, others, tag)]);
}

/** A parse function takes either the constraint's text and a word query, or the structured query and the options. */
function customQuery(custom: Tag, tag: Tag, options: QueryOptions): CtsQuery {
  const parse = options.functionOf(custom.first("parse") ?? custom.lacks("parse function"), 2);
  const { kind } = parse.signature.parameters[0].item;
  const takesText = kind === "atomic" || (kind !== "node" && tag.attributes.has("joiner"));
  const words = new CtsQuery("word", [[...texts(tag), ...texts(tag, "value")], custom.texts("term-option")]);
  const result = takesText
    ? parse.call([tag.require("constraint-name") + (tag.get("joiner") ?? ":")], [queryElement(words)])
    : parse.call([tagToXml(tag)], [tagToXml(options.tag)]);
  return allOf(result.map(queryOf));
}

export function queryElement(query: CtsQuery): XNode {
  return buildNode((builder) => query.appendXml(builder));
}

/** A cts:query, or its XML or JSON form. */
export function queryOf(item: Item): CtsQuery {
  const query = isNode(item) ? readQuery(item) : isAtomic(item) ? asQuery(item) : undefined;
  if (query) return query;
  throw invalid(`Expected a query, but got ${describeItem(item)}`);
}
