// Finds the indexes that a range or geospatial cts:query names, and says what it asks of each.
import { findIndexes, requireIndex } from "../database/config/find-index.ts";
import type { Reference } from "./reference.ts";
import {
  type IndexDefinition,
  isGeospatial,
  type Name,
  SCALAR_TYPES,
  type Source,
} from "../index/columns/definition.ts";
import { intervalsFor, type RangeOperator, type RangeQuery, regionQuery } from "../index/columns/range.ts";
import { numericOf } from "../model/atomic/numbers.ts";
import { textOf } from "../model/atomic/strings.ts";
import { type AtomicType, primitiveOf, typeOf } from "../model/atomic/types.ts";
import { cast, tryCast } from "../model/cast.ts";
import { ROOT_COLLATION } from "../model/collation.ts";
import type { Role } from "../model/cts/kinds.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import { CoppiceError } from "../model/errors.ts";
import { boundingBoxes } from "../model/geo/bounds.ts";
import { containment } from "../model/geo/containment.ts";
import type { Region } from "../model/geo/regions.ts";
import { coordinateSystem, DEFAULT_SETTINGS, geoSettings, isGeoOption } from "../model/geo/settings.ts";
import type { Atomic } from "../model/item.ts";
import { Names } from "./names.ts";

/** More than rounding a latitude to a float can move it. */
const ROUNDING = 1e-5;

export function rangeQueriesOf(query: CtsQuery, indexes: readonly IndexDefinition[]): RangeQuery[] {
  if (query.kind === "range") {
    return (query.get("names") as readonly Reference[]).map((reference) =>
      comparison(query, reference.indexAmong(indexes)),
    );
  }
  const queriesOn = query.kind.endsWith("geospatial") ? regionQueries : comparisons;
  return sourcesOf(query).flatMap((source) => queriesOn(query, source, indexes));
}

function sourcesOf(query: CtsQuery): Source[] {
  const names = (role: Role): Name[] =>
    Names.of(query, role).steps.map(({ namespace, local }) => ({ namespace, local }));
  const children = (kind: "attribute" | "element-child"): Source[] =>
    names("names").flatMap((parent) => names("inner").map((name) => ({ kind, parent, name })));
  const pairs = (kind: "attribute-pair" | "element-pair"): Source[] =>
    names("names").flatMap((parent) =>
      names("inner").flatMap((latitude) =>
        names("longitude").map((longitude) => ({ kind, parent, latitude, longitude })),
      ),
    );
  switch (query.kind) {
    case "element-attribute-range":
      return children("attribute");
    case "element-child-geospatial":
    case "json-property-child-geospatial":
      return children("element-child");
    case "element-pair-geospatial":
    case "json-property-pair-geospatial":
      return pairs("element-pair");
    case "element-attribute-pair-geospatial":
      return pairs("attribute-pair");
    case "path-range":
    case "path-geospatial":
      return query.strings("names").map((path) => ({ kind: "path", path }));
    case "field-range":
      return query.strings("names").map((field) => ({ kind: "field", field }));
    default:
      return names("names").map((name) => ({ kind: "element", name }));
  }
}

function comparisons(query: CtsQuery, source: Source, indexes: readonly IndexDefinition[]): RangeQuery[] {
  const values = query.get("values");
  if (values.length === 0) return [];
  return [comparison(query, indexFor(values[0], source, query.setting("collation"), indexes))];
}

function comparison(query: CtsQuery, index: IndexDefinition): RangeQuery {
  if (isGeospatial(index.type))
    throw new CoppiceError("XDMP-ARG", `A ${query.type} cannot use a geospatial index`);
  const type = `xs:${index.type}` as AtomicType;
  // 2.5 is between two values of an int index, but stands for the nearest value of a float index.
  const keepsNumbers = primitiveOf(type) === "xs:decimal";
  const values = query
    .get("values")
    .map((value) => (keepsNumbers && numericOf(value) !== undefined ? value : cast(value, type)));
  return {
    kind: "range",
    index,
    intervals: intervalsFor(query.strings("operator")[0] as RangeOperator, values),
  };
}

/** One of the value's own type, if there is one. Else a number takes any numeric index, and text any that can read it. */
function indexFor(
  value: Atomic,
  source: Source,
  collation: string | undefined,
  indexes: readonly IndexDefinition[],
): IndexDefinition {
  const type = scalarTypeOf(value);
  const candidates = findIndexes(indexes, { source, collation });
  const isNumeric = (index: IndexDefinition): boolean =>
    SCALAR_TYPES.slice(0, 7).some((each) => each === index.type);
  const takes = (index: IndexDefinition): boolean =>
    textOf(value) === undefined
      ? numericOf(value) !== undefined && isNumeric(index)
      : tryCast(value, `xs:${index.type}` as AtomicType) !== undefined;
  return (
    findIndexes(candidates, { source, type, collation: collation ?? ROOT_COLLATION.uri }).at(0) ??
    candidates.find(takes) ??
    requireIndex(candidates, { source, type, collation })
  );
}

function scalarTypeOf(value: Atomic): IndexDefinition["type"] {
  const own = typeOf(value) as AtomicType;
  if (own === "xs:integer") return "int";
  const named = (type: string): IndexDefinition["type"] | undefined =>
    SCALAR_TYPES.find((each) => `xs:${each}` === type);
  return named(own) ?? named(primitiveOf(own)) ?? "string";
}

function regionQueries(query: CtsQuery, source: Source, indexes: readonly IndexDefinition[]): RangeQuery[] {
  const type = query.setting("type") === "long-lat-point" ? "long-lat-point" : "point";
  const wanted = { source, type, coordinateSystem: query.setting("coordinate-system") } as const;
  const index = requireIndex(indexes, wanted);
  const base = { ...DEFAULT_SETTINGS, ...coordinateSystem(index.coordinateSystem) };
  const settings = geoSettings(query.strings("options").filter(isGeoOption), base);
  return (query.get("values") as readonly Region[]).flatMap((region) => {
    const boxes = boundingBoxes(region, settings);
    if (boxes.length === 0) return [];
    const south = Math.min(...boxes.map((box) => box.south));
    const north = Math.max(...boxes.map((box) => box.north));
    const slack = ROUNDING * Math.max(1, Math.abs(south) / 90, Math.abs(north) / 90);
    return [regionQuery(index, south - slack, north + slack, containment(region, settings))];
  });
}
