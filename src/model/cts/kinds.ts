// Every kind of cts:query, as the arguments of its constructor. Its accessors, its XML form and its
// JSON form all follow from its row.

export type PartType = "query" | "QName" | "string" | "text" | "value" | "region" | "reference" | "double";

export interface Part {
  /** What the search engine calls it. */
  readonly role: Role;
  readonly type: PartType;
  readonly occurrence: "" | "?" | "*";
  /** The name of its parameter, and the end of its accessor's name. */
  readonly name: string;
  /** In XML, an attribute if it starts with "@", else a child. Empty for values that are elements themselves. */
  readonly xml: string;
  readonly json: string;
  /** Its value where it is left out. A part without one is required. */
  readonly absent?: readonly (string | number)[];
  /** The strings that it may hold. */
  readonly allowed?: RegExp;
}

export type Role =
  | "queries"
  | "second"
  | "names"
  | "inner"
  | "longitude"
  | "values"
  | "operator"
  | "distance"
  | "depth"
  | "options"
  | "weight";

interface QueryKind {
  readonly parts: readonly Part[];
  /** Completes "Returns a query that matches". */
  readonly matches: string;
}

function part(role: Role, type: PartType, name: string, xml: string, json: string = xml): Part {
  return { role, type, occurrence: "*", name, xml, json };
}

const one = (many: Part): Part => ({ ...many, occurrence: "" });
const optional = (many: Part, absent: string | number): Part => ({
  ...many,
  occurrence: "?",
  absent: [absent],
});
const options = (allowed: string): Part => ({
  ...part("options", "string", "options", "option", "options"),
  absent: [],
  allowed: new RegExp(`^(?:${allowed})$`),
});

const OCCURS = String.raw`(?:min|max)-occurs=\d+`;
const HINTS = "(?:un)?cached|synonym|score-function=zero";
const TEXT_OPTIONS = options(
  `(?:case|diacritic|punctuation|whitespace)-(?:in)?sensitive|(?:un)?(?:stemmed|wildcarded)|exact|${OCCURS}|` +
    String.raw`lang=[\w-]*|synonym|distance-weight=0|lexicon-expand=\S+|lexicon-expansion-limit=\d+|(?:no-)?limit-check`,
);
const RANGE_OPTIONS = options(String.raw`collation=\S+|${OCCURS}|${HINTS}`);

const REGION_OPTIONS = options(
  String.raw`(?:coordinate-system|precision|units)=\S+|type=(?:long-lat-)?point|boundaries-included|${HINTS}|` +
    "boundaries(?:-(?:latitude|longitude|south|west|north|east|circle))?-excluded",
);

const WEIGHT = optional(part("weight", "double", "weight", "@weight", "weight"), 1);
const QUERIES = part("queries", "query", "queries", "", "queries");
const QUERY = one(part("queries", "query", "query", "", "query"));
const POSITIVE = one(part("queries", "query", "positive-query", "positive", "positiveQuery"));
const NEGATIVE = one(part("second", "query", "negative-query", "negative", "negativeQuery"));
const ELEMENTS = part("names", "QName", "element-name", "element");
const ATTRIBUTES = part("inner", "QName", "attribute-name", "attribute");
const PROPERTIES = part("names", "string", "property-name", "property");
const FIELDS = part("names", "string", "field-name", "field");
const PATHS = part("names", "string", "path-name", "path-expression", "pathExpression");
const URIS = part("names", "string", "uris", "uri", "uris");
const TEXT = part("values", "text", "text", "text");
const VALUES = part("values", "value", "value", "value");
const OPERATOR = {
  ...one(part("operator", "string", "operator", "@operator", "operator")),
  allowed: /^(?:[<>]=?|!?=)$/,
};

const WORDS = [TEXT, TEXT_OPTIONS, WEIGHT];
const RANGE = [OPERATOR, VALUES, RANGE_OPTIONS, WEIGHT];
const REGIONS = [part("values", "region", "region", "region"), REGION_OPTIONS, WEIGHT];

const child = (type: PartType): Part => part("inner", type, "child-name", "child");
const pair = (type: PartType): Part[] => [
  part("inner", type, "latitude-name", "latitude"),
  part("longitude", type, "longitude-name", "longitude"),
];

const kind = (matches: string, ...parts: Part[]): QueryKind => ({ matches, parts });

/** By the name of the constructor, without "cts:" and "-query". */
export const QUERY_KINDS = {
  true: kind("everything"),
  false: kind("nothing"),
  and: kind("what all of the queries match", QUERIES, options("(?:un)?ordered")),
  or: kind("what any of the queries matches", QUERIES, options("synonym")),
  not: kind("what the query does not match", QUERY, WEIGHT),
  "and-not": kind("what the first query matches and the second does not", POSITIVE, NEGATIVE),
  "not-in": kind("text that the first query matches, away from matches of the second", POSITIVE, NEGATIVE),
  boost: kind(
    "what the first query matches, with a higher score where the second does too",
    one(part("queries", "query", "matching-query", "matching-query", "matchingQuery")),
    one(part("second", "query", "boosting-query", "boosting-query", "boostingQuery")),
  ),
  near: kind(
    "where all of the queries match within a number of words",
    QUERIES,
    optional(part("distance", "double", "distance", "@distance", "distance"), 10),
    options(String.raw`(?:un)?ordered|minimum-distance=\d+`),
    WEIGHT,
  ),

  element: kind("where the query matches within an element", ELEMENTS, QUERY),
  "json-property-scope": kind("where the query matches within a JSON property", PROPERTIES, QUERY),
  "document-fragment": kind("the documents that the query matches", QUERY),
  "properties-fragment": kind("the documents whose properties the query matches", QUERY),
  document: kind("the documents at these URIs", URIS),
  collection: kind("the documents in any of these collections", URIS),
  directory: kind('the documents in these directories, to the depth "1" or "infinity"', URIS, {
    ...optional(part("depth", "string", "depth", "@depth", "depth"), "1"),
    allowed: /^(?:1|infinity)$/,
  }),
  term: kind(
    "the documents that have any of these terms, by the keys that xdmp:plan shows",
    part("values", "value", "keys", "key"),
    WEIGHT,
  ),

  word: kind("any of the words or phrases", ...WORDS),
  "element-word": kind("a word or phrase in an element's own text", ELEMENTS, ...WORDS),
  "element-attribute-word": kind("a word or phrase in an attribute", ELEMENTS, ATTRIBUTES, ...WORDS),
  "json-property-word": kind("a word or phrase in a JSON property", PROPERTIES, ...WORDS),
  "field-word": kind("a word or phrase in a field", FIELDS, ...WORDS),

  "element-value": kind(
    "the whole text of an element",
    ELEMENTS,
    { ...TEXT, absent: [""] },
    TEXT_OPTIONS,
    WEIGHT,
  ),
  "element-attribute-value": kind("the whole text of an attribute", ELEMENTS, ATTRIBUTES, ...WORDS),
  "json-property-value": kind("the value of a JSON property", PROPERTIES, VALUES, TEXT_OPTIONS, WEIGHT),
  "field-value": kind("the whole text of a field", FIELDS, { ...VALUES, name: "text" }, TEXT_OPTIONS, WEIGHT),

  range: kind(
    "by comparing the values of a range index",
    part("names", "reference", "index", "", "reference"),
    ...RANGE,
  ),
  "element-range": kind("by comparing the indexed values of an element", ELEMENTS, ...RANGE),
  "element-attribute-range": kind(
    "by comparing the indexed values of an attribute",
    ELEMENTS,
    ATTRIBUTES,
    ...RANGE,
  ),
  "json-property-range": kind("by comparing the indexed values of a JSON property", PROPERTIES, ...RANGE),
  "path-range": kind("by comparing the indexed values of a path", PATHS, ...RANGE),
  "field-range": kind("by comparing the indexed values of a field", FIELDS, ...RANGE),

  "element-geospatial": kind("an element's point in a region", ELEMENTS, ...REGIONS),
  "element-child-geospatial": kind(
    "a child element's point in a region",
    ELEMENTS,
    child("QName"),
    ...REGIONS,
  ),
  "element-pair-geospatial": kind(
    "the point of two child elements in a region",
    ELEMENTS,
    ...pair("QName"),
    ...REGIONS,
  ),
  "element-attribute-pair-geospatial": kind(
    "the point of two attributes in a region",
    ELEMENTS,
    ...pair("QName"),
    ...REGIONS,
  ),
  "json-property-geospatial": kind("a JSON property's point in a region", PROPERTIES, ...REGIONS),
  "json-property-child-geospatial": kind(
    "a child property's point in a region",
    PROPERTIES,
    child("string"),
    ...REGIONS,
  ),
  "json-property-pair-geospatial": kind(
    "the point of two child properties in a region",
    PROPERTIES,
    ...pair("string"),
    ...REGIONS,
  ),
  "path-geospatial": kind("a path's point in a region", { ...PATHS, name: "path-expression" }, ...REGIONS),
} satisfies Record<string, QueryKind>;

export type KindName = keyof typeof QUERY_KINDS;

export const KIND_NAMES = Object.keys(QUERY_KINDS) as KindName[];

export const QUERY_TYPES: ReadonlyMap<KindName, string> = new Map(
  KIND_NAMES.map((name) => [name, `cts:${name}-query`]),
);
