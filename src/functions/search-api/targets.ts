// The element, property, field or index that a tag names, and the queries of it.
import { type IndexKind, indexType, Reference } from "../../search/reference.ts";
import { QName } from "../../model/atomic/qname.ts";
import { castText } from "../../model/cast.ts";
import type { KindName } from "../../model/cts/kinds.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import { Box, Circle, Point, Polygon, type Region } from "../../model/geo/regions.ts";
import type { Atomic } from "../../model/item.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { makeReference, type NameArgument, REFERENCE_OPTION } from "../lexicons/references.ts";
import { optionalDouble } from "./combine.ts";
import { invalid, type Tag, unsupported } from "./tag.ts";

export const RANGE_OPERATORS: Readonly<Record<string, string>> = {
  EQ: "=",
  NE: "!=",
  LT: "<",
  LE: "<=",
  GT: ">",
  GE: ">=",
};

interface Target {
  readonly kind: IndexKind;
  /** A list for each part of the name, as the constructors of queries take them. */
  readonly names: readonly (readonly NameArgument[])[];
}

/** The children that name each kind of target. The first kind whose children are all there is meant. */
const NAMED_BY: Readonly<Record<string, Partial<Record<IndexKind, string>>>> = {
  "": {
    "element-attribute": "element attribute",
    element: "element",
    "json-property": "json-property",
    field: "field",
    path: "path-index",
  },
  "geo-elem": { "geospatial-element-child": "parent element", "geospatial-element": "element" },
  "geo-elem-pair": { "geospatial-element-pair": "parent lat lon" },
  "geo-attr-pair": { "geospatial-attribute-pair": "parent lat lon" },
  "geo-json-property": {
    "geospatial-json-property-child": "parent-property json-property",
    "geospatial-json-property": "json-property",
  },
  "geo-json-property-pair": { "geospatial-json-property-pair": "parent-property lat-property lon-property" },
  "geo-path": { "geospatial-path": "path-index" },
};

export function targetOf(tag: Tag): Target {
  if (tag.name === "field") return { kind: "field", names: [[nameOf(tag)]] };
  if (tag.name === "element-query") return { kind: "element", names: [[nameOf(tag)]] };
  const choices = NAMED_BY[tag.name.startsWith("geo-") ? tag.name.replace(/-query$/, "") : ""];
  for (const [kind, parts] of Object.entries(choices)) {
    const names = parts.split(" ").map((part) => tag.all(part).map(nameOf));
    if (names.every((list) => list.length > 0)) return { kind: kind as IndexKind, names };
  }
  return tag.lacks(
    Object.values(choices)
      .join(", or ")
      .replace(/(?<!,|or) /g, " and "),
  );
}

export function nameOf(tag: Tag): NameArgument {
  if (/property$|^path-index$/.test(tag.name)) return tag.text.trim();
  return tag.name === "field" ? tag.require("name") : new QName(tag.get("ns") ?? "", tag.require("name"));
}

/** The lexicon that a range, geospatial, collection, uri or field tag names. Its index must exist. */
export function referenceOf(context: CallContext, tag: Tag): Reference {
  const nullable = tag.flag("nullable", false);
  if (tag.name === "uri" || tag.name === "collection") return new Reference(tag.name, undefined, nullable);
  const { kind, names } = targetOf(tag);
  const type = tag.get("type")?.replace(/^.*:/, "");
  const options = [
    ...(type ? [`type=${type}`] : []),
    ...[...collationOf(tag), ...geoOptionsOf(tag)].filter((option) => REFERENCE_OPTION.test(option)),
    ...(nullable ? ["nullable"] : []),
  ];
  return makeReference(
    context,
    kind,
    names.map(([name]) => name),
    options,
  );
}

function collationOf(tag: Tag): string[] {
  const collation = tag.get("collation") ?? tag.first("field")?.get("collation");
  return collation ? [`collation=${collation}`] : [];
}

function geoOptionsOf(tag: Tag): string[] {
  const system = tag.get("coord");
  return [...tag.texts("geo-option"), ...(system ? [`coordinate-system=${system}`] : [])];
}

/** Asks the query of the documents' properties, if the tag says so. */
export function inScope(tag: Tag, query: CtsQuery): CtsQuery {
  const scope = tag.get("fragment-scope") ?? "documents";
  if (scope === "properties") return new CtsQuery("properties-fragment", [[query]]);
  if (scope === "documents") return query;
  throw unsupported(`the fragment-scope ${quote(scope)}`);
}

/** A word or value query. `weight` is that of the query that uses a constraint. */
export function textQuery(
  tag: Tag,
  sort: "word" | "value",
  texts: readonly string[],
  weight?: number,
): CtsQuery {
  const { kind, names } = targetOf(tag);
  if (kind === "path") throw unsupported(`path-index in ${tag.name}`);
  const values = kind === "json-property" && sort === "value" ? jsonValues(tag, texts) : texts;
  const rest = [values, tag.texts("term-option"), optionalDouble(weight ?? tag.number("weight"))];
  return inScope(tag, new CtsQuery(`${kind}-${sort}` as KindName, [...names, ...rest]));
}

function jsonValues(tag: Tag, texts: readonly string[]): readonly Atomic[] {
  const type = tag.get("type") ?? "string";
  if (type === "string" || type === "xs:string") return texts;
  if (type === "null") return [];
  if (type === "number" || type === "boolean")
    return texts.map((text) => castText(text, type === "number" ? "xs:double" : "xs:boolean"));
  throw unsupported(`the type ${quote(type)} in ${tag.name}`);
}

export function containerQuery(tag: Tag, inner: CtsQuery): CtsQuery {
  const { kind, names } = targetOf(tag);
  return inScope(
    tag,
    new CtsQuery(kind === "element" ? "element" : "json-property-scope", [names[0], [inner]]),
  );
}

/** The XML Schema type of a range tag's values. Where it names none, the index decides. */
export function rangeTypeOf(context: CallContext, tag: Tag): `xs:${string}` {
  const named = tag.get("type")?.replace(/^.*:/, "");
  return `xs:${indexType(named, "range") ?? referenceOf(context, tag).wanted?.type ?? "string"}`;
}

/** `asker` has the range-operator, and can add options and a weight to those of the tag. */
export function rangeQuery(
  context: CallContext,
  tag: Tag,
  values: readonly (string | Atomic)[],
  asker: Tag,
): CtsQuery {
  const { kind, names } = targetOf(tag);
  const operator = asker.get("range-operator") ?? "EQ";
  if (!Object.hasOwn(RANGE_OPERATORS, operator)) {
    throw invalid(
      `A range-operator is one of ${Object.keys(RANGE_OPERATORS).join(", ")}, not ${quote(operator)}`,
    );
  }
  const type = rangeTypeOf(context, tag) as "xs:string";
  const options = new Set([
    ...collationOf(tag),
    ...tag.texts("range-option"),
    ...asker.texts("range-option"),
  ]);
  const rest = [
    [RANGE_OPERATORS[operator]],
    values.map((value) => (typeof value === "string" ? castText(value, type) : value)),
    [...options],
    optionalDouble(asker.number("weight") ?? tag.number("weight")),
  ];
  return inScope(tag, new CtsQuery(`${kind}-range` as KindName, [...names, ...rest]));
}

export function geospatialKind(kind: IndexKind): KindName {
  const name = kind.replace("geospatial-", "").replace("attribute-pair", "element-attribute-pair");
  return `${name}-geospatial` as KindName;
}

/** `asker` has the regions. */
export function geospatialQuery(tag: Tag, asker: Tag): CtsQuery {
  const { kind, names } = targetOf(tag);
  const regions = [
    ...asker.all("point", "box", "circle", "polygon").map(regionOf),
    ...asker.texts("text").map((text) => parseRegion(text)),
  ];
  const weight = optionalDouble(asker.number("weight") ?? tag.number("weight"));
  return inScope(tag, new CtsQuery(geospatialKind(kind), [...names, regions, geoOptionsOf(tag), weight]));
}

function regionOf(tag: Tag): Region {
  const number = (name: string): number => tag.number(name) ?? tag.lacks(name);
  const points = tag.all("point").map(regionOf) as Point[];
  if (tag.name === "point") return new Point(number("latitude"), number("longitude"));
  if (tag.name === "box") return new Box(number("south"), number("west"), number("north"), number("east"));
  return tag.name === "circle"
    ? new Circle(number("radius"), points.at(0) ?? tag.lacks("point"))
    : new Polygon(points);
}
