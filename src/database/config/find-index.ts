import { isDeepStrictEqual } from "node:util";
import { describeSource, isGeospatial } from "../../index/columns/definition.ts";
import type { IndexDefinition, Name, Source } from "../../index/columns/definition.ts";
import { ROOT_COLLATION } from "../../model/collation.ts";
import { CoppiceError } from "../../model/errors.ts";
import { INDEX_PROPERTY_NAMES, SOURCE_KINDS } from "./indexes.ts";

/** What is left out matches any index. With no type, it is for a range index. */
export interface WantedIndex {
  readonly source: Source;
  readonly type?: IndexDefinition["type"];
  readonly collation?: string;
  readonly coordinateSystem?: string;
}

const NOT_FOUND: Partial<Record<Source["kind"], string>> = {
  element: "XDMP-ELEMRIDXNOTFOUND",
  attribute: "XDMP-ELEMATTRRIDXNOTFOUND",
  path: "XDMP-PATHRIDXNOTFOUND",
  field: "XDMP-FIELDRIDXNOTFOUND",
};

export function findIndexes(indexes: readonly IndexDefinition[], wanted: WantedIndex): IndexDefinition[] {
  const { source, type, collation, coordinateSystem } = wanted;
  return indexes.filter(
    (index) =>
      (type === undefined ? !isGeospatial(index.type) : index.type === type) &&
      (!collation || !index.collation || sameCollation(index.collation, collation)) &&
      (!coordinateSystem || index.coordinateSystem === coordinateSystem) &&
      isDeepStrictEqual(index.source, source),
  );
}

/** The first that fits. With none, it raises MarkLogic's error. */
export function requireIndex(indexes: readonly IndexDefinition[], wanted: WantedIndex): IndexDefinition {
  const index = findIndexes(indexes, wanted).at(0);
  if (index) return index;
  const { source, type } = wanted;
  const geospatial = type !== undefined && isGeospatial(type);
  const kind = geospatial ? "geospatial" : `${type ?? ""} range`.trim();
  throw new CoppiceError(
    (!geospatial && NOT_FOUND[source.kind]) || "XDMP-GIDXNOTFOUND",
    `There is no ${kind} index on ${describeSource(source)}. Add this to what \`coppice config show\` prints, ` +
      `and give that to \`coppice config apply\`: ${JSON.stringify(propertiesFor(wanted))}`,
  );
}

/** The database properties that define the index. */
export function propertiesFor(wanted: WantedIndex): object {
  const { source, type = "string", collation = ROOT_COLLATION.uri, coordinateSystem = "wgs84" } = wanted;
  const geospatial = isGeospatial(type);
  const property = INDEX_PROPERTY_NAMES.find(
    (name) => SOURCE_KINDS[name] === source.kind && name.startsWith("geospatial") === geospatial,
  );
  const settings = geospatial
    ? { "coordinate-system": coordinateSystem, ...(type !== "point" && { "point-format": type }) }
    : { "scalar-type": type, ...(type === "string" && { collation }) };
  return { [String(property)]: [{ ...settings, ...sourceProperties(source) }] };
}

export function sourceProperties(source: Source): object {
  const named = (prefix: string, { namespace, local }: Name): object => ({
    [`${prefix}namespace-uri`]: namespace,
    [`${prefix}localname`]: local,
  });
  return {
    ...("parent" in source && named("parent-", source.parent)),
    ...("name" in source && named("", source.name)),
    ...("latitude" in source && {
      ...named("latitude-", source.latitude),
      ...named("longitude-", source.longitude),
    }),
    ...("path" in source && { "path-expression": source.path }),
    ...("field" in source && { "field-name": source.field }),
  };
}

/** The codepoint collation has a URI from the W3C and one from MarkLogic. */
export function sameCollation(a: string, b: string): boolean {
  return a === b || [a, b].every((uri) => uri.endsWith("/collation/codepoint"));
}
