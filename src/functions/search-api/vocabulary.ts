// What each tag of options and of structured queries may hold. The same table checks them and shapes their JSON.
import { CtsQuery } from "../../model/cts/query.ts";
import { CTS_NAMESPACE } from "../../model/namespaces.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { remembered } from "../../model/remembered.ts";
import { Tag } from "./tag.ts";

export const GEO_KINDS = [
  "geo-elem",
  "geo-elem-pair",
  "geo-attr-pair",
  "geo-json-property",
  "geo-json-property-pair",
  "geo-path",
];

export const LEXICON_KINDS = ["range", "collection", "uri", "field", ...GEO_KINDS];

const NAME = "@ns @name";
const FUNCTION = "@apply @ns @at";
const TARGET = "element attribute json-property field";
const INDEX = `@type @collation ${TARGET} path-index`;
const TEXT = `${TARGET} term-option* weight fragment-scope`;
const PLACE =
  "parent element lat lon parent-property json-property lat-property lon-property path-index " +
  "@coord geo-option* weight fragment-scope";
const REGIONS = "point* box* circle* polygon*";
const SUGGESTIONS = "range collection word word-lexicon suggestion-option* suggest-option* annotation*";
const LEXICON = "@name @style aggregate* values-option* annotation*";
const RETURNS = "aggregates constraints facets frequencies metrics plan qtext query results similar values";
const SETTINGS =
  "additional-query* debug extract-document-data page-length quality-weight search-option* " +
  "searchable-expression sort-order* transform-results annotation*";
const CONSTRAINED = "constraint-name weight";

const each = (names: readonly string[], suffix: string, parts: string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name + suffix, parts]));

/** `@` marks an attribute, `*` a list in JSON, and `QUERY` any structured or cts query. Other tags hold only text. */
const PARTS: Readonly<Record<string, string>> = {
  options:
    `${SETTINGS} concurrency-level constraint* default-suggestion-source extract-metadata fragment-scope grammar ` +
    `operator* result-decorator suggestion-source* term tuples* values* ${RETURNS.replace(/\w+/g, "return-$&")}`,
  constraint: `@name range word value collection container element-query properties custom ${GEO_KINDS.join(" ")} annotation*`,
  range: `${INDEX} @facet @nullable bucket* computed-bucket* facet-option* range-option* weight fragment-scope`,
  word: TEXT,
  value: `@type ${TEXT}`,
  collection: "@prefix @facet @nullable facet-option*",
  container: "element json-property fragment-scope",
  "element-query": `${NAME} fragment-scope`,
  custom: "@facet parse start-facet finish-facet facet-option* term-option* annotation*",
  ...each(GEO_KINDS, "", `${PLACE} @facet heatmap facet-option*`),
  heatmap: "@n @s @e @w @latdivs @londivs",
  bucket: "@name @ge @lt",
  "computed-bucket": "@name @ge @lt @anchor @ge-anchor @lt-anchor",
  ...each(["element", "attribute", "parent", "lat", "lon"], "", NAME),
  ...each(["parse", "start-facet", "finish-facet", "result-decorator"], "", FUNCTION),
  field: "@name @collation",
  "additional-query": "QUERY",
  "extract-document-data": "@selected extract-path*",
  "extract-metadata": "qname* json-property* constraint-value*",
  qname: "@elem-ns @elem-name @attr-ns @attr-name",
  "constraint-value": "@ref",
  grammar: "quotation implicit starter* joiner*",
  implicit: "QUERY",
  starter: "@strength @apply @element @options @delimiter @tokenize",
  joiner: "@strength @apply @element @options @delimiter @tokenize @compare @consume",
  operator: "@name state* annotation*",
  state: `@name ${SETTINGS}`,
  "sort-order": `${INDEX} @direction score confidence-order fitness-order quality-order document-order unordered annotation*`,
  term: "@apply default empty term-option* weight annotation*",
  default: "@ref word value range",
  empty: "@apply",
  "transform-results": `${FUNCTION} per-match-tokens max-matches max-snippet-chars preferred-matches preferred-elements`,
  ...each(["preferred-matches", "preferred-elements"], "", "element* json-property*"),
  "default-suggestion-source": `@ref ${SUGGESTIONS}`,
  "suggestion-source": `@ref @name ${SUGGESTIONS}`,
  "word-lexicon": "@collation fragment-scope",
  values: `${LEXICON} ${LEXICON_KINDS.join(" ")}`,
  tuples: `${LEXICON} ${LEXICON_KINDS.join("* ")}*`,
  aggregate: "@apply",

  ...each(["query", "positive-query", "negative-query", "matching-query", "boosting-query"], "", "QUERY"),
  ...each(["or", "not", "document-fragment", "properties-fragment"], "-query", "QUERY"),
  ...each(["and-not", "not-in"], "-query", "positive-query negative-query"),
  ...each(["true", "false"], "-query", ""),
  ...each(["document", "collection"], "-query", "uri*"),
  ...each(GEO_KINDS, "-query", `${PLACE} ${REGIONS}`),
  "and-query": "QUERY ordered",
  "near-query": "QUERY distance minimum-distance distance-weight ordered",
  "boost-query": "matching-query boosting-query",
  "directory-query": "@depth uri* infinite",
  "container-query": "QUERY element json-property fragment-scope",
  "term-query": "text* term-option* weight",
  "word-query": `text* ${TEXT}`,
  "value-query": `@type text* ${TEXT}`,
  "range-query": `${INDEX} value* range-operator range-option* weight fragment-scope`,
  "operator-state": "operator-name state-name",
  ...each(["word", "value"], "-constraint-query", `${CONSTRAINED} text*`),
  ...each(["container", "element", "properties"], "-constraint-query", "constraint-name QUERY"),
  "range-constraint-query": `${CONSTRAINED} value* range-operator range-option*`,
  "collection-constraint-query": "constraint-name uri*",
  "geospatial-constraint-query": `${CONSTRAINED} text* ${REGIONS}`,
  "custom-constraint-query": "constraint-name text* @joiner",
  point: "latitude longitude",
  box: "south west north east",
  circle: "radius point",
  polygon: "point*",
};

const SIDES = /^(?:positive|negative|matching|boosting|additional|element)-query$/;

export function isStructuredQuery(name: string): boolean {
  return Object.hasOwn(PARTS, name) && /query$|^operator-state$/.test(name) && !SIDES.test(name);
}

const partsOf = remembered((name) => new Set(PARTS[name].split(" ")));

/** Whether the table lists the part, spelled with its marks. */
export function holds(name: string, part: string): boolean {
  return Object.hasOwn(PARTS, name) && partsOf(name).has(part);
}

/** Names each part that has no meaning here, such as `forest in options`. */
export function unknownParts(tag: Tag): string[] {
  const { name } = tag;
  const attributes = [...tag.attributes.keys()].filter((key) => !holds(name, `@${key}`));
  const inside = isOpen(tag) ? [] : tag.content;
  return [
    ...attributes.map((key) => `the attribute ${key} of ${name}`),
    ...inside.flatMap((child) => {
      if (child instanceof Tag)
        return mayHold(name, child.name) ? unknownParts(child) : `${child.name} in ${name}`;
      if (!(child instanceof XNode || child instanceof CtsQuery)) return [];
      const isQuery = child instanceof CtsQuery || namespaceOf(child.name) === CTS_NAMESPACE;
      if (isQuery && holds(name, "QUERY")) return [];
      return `${child instanceof XNode ? `Q{${namespaceOf(child.name)}}${localOf(child.name)}` : child.type} in ${name}`;
    }),
  ];
}

function mayHold(name: string, child: string): boolean {
  return holds(name, child) || holds(name, `${child}*`) || (holds(name, "QUERY") && isStructuredQuery(child));
}

/** What these hold is for the application's own functions. */
function isOpen({ name, attributes }: Tag): boolean {
  return (
    name === "annotation" ||
    name === "custom-constraint-query" ||
    (name === "transform-results" && Boolean(attributes.get("ns")))
  );
}
