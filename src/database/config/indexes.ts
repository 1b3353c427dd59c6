import { hash } from "node:crypto";
import { isGeospatial } from "../../index/columns/definition.ts";
import type { IndexDefinition, IndexPath, Name, Source } from "../../index/columns/definition.ts";
import { CODEPOINT_COLLATION, ROOT_COLLATION } from "../../model/collation.ts";
import { databaseProperties, type DatabaseConfiguration } from "./configuration.ts";
import type { DatabaseProperties } from "./database-properties.ts";
import type { IndexProperty } from "./index-properties.ts";
import { configurationError } from "./property.ts";

/** One member of an index property. */
export type IndexEntry = Readonly<Partial<Record<string, string | boolean>>>;

export const SOURCE_KINDS: Readonly<Record<IndexProperty, Source["kind"]>> = {
  "range-element-index": "element",
  "range-element-attribute-index": "attribute",
  "range-path-index": "path",
  "range-field-index": "field",
  "geospatial-element-index": "element",
  "geospatial-element-child-index": "element-child",
  "geospatial-element-pair-index": "element-pair",
  "geospatial-element-attribute-pair-index": "attribute-pair",
  "geospatial-path-index": "path",
};

export const INDEX_PROPERTY_NAMES = Object.keys(SOURCE_KINDS) as IndexProperty[];

const derived = new WeakMap<DatabaseConfiguration, readonly IndexDefinition[]>();

export function indexesOf(database: DatabaseConfiguration): readonly IndexDefinition[] {
  let indexes = derived.get(database);
  if (indexes === undefined) {
    const properties = databaseProperties(database);
    indexes = INDEX_PROPERTY_NAMES.flatMap((property) =>
      properties[property].map((entry) => defineIndex(property, entry, properties)),
    );
    derived.set(database, indexes);
  }
  return indexes;
}

/** The same database, with only some of its indexes. */
export function keepingIndexes(
  database: DatabaseConfiguration,
  keep: (index: IndexDefinition) => boolean,
): DatabaseConfiguration {
  const all = databaseProperties(database);
  const lists = INDEX_PROPERTY_NAMES.map((property): [string, unknown] => [
    property,
    all[property].filter((entry) => keep(defineIndex(property, entry, all))),
  ]);
  return { ...database, properties: { ...database.properties, ...Object.fromEntries(lists) } };
}

export function defineIndex(
  property: IndexProperty,
  entry: IndexEntry,
  properties: DatabaseProperties,
): IndexDefinition {
  const source = sourceOf(SOURCE_KINDS[property], entry);
  const type = (entry["scalar-type"] ?? entry["point-format"] ?? "point") as IndexDefinition["type"];
  const identity = {
    source,
    selector: selectorOf(source, properties),
    type,
    collation: collationOf(type, String(entry.collation)),
    coordinateSystem: isGeospatial(type) ? String(entry["coordinate-system"]) : "",
  };
  const id = hash("sha256", JSON.stringify(identity), "base64url").slice(0, 16);
  return { id, ...identity, rejectsInvalid: entry["invalid-values"] === "reject" };
}

function collationOf(type: IndexDefinition["type"], given: string): string {
  if (type === "string") return given || ROOT_COLLATION.uri;
  return type === "anyURI" ? given || CODEPOINT_COLLATION.uri : "";
}

export function sourceOf(kind: Source["kind"], entry: IndexEntry): Source {
  const nameAt = (prefix: string): Name => ({
    namespace: String(entry[`${prefix}namespace-uri`]),
    local: String(entry[`${prefix}localname`]),
  });
  switch (kind) {
    case "element":
      return { kind, name: nameAt("") };
    case "attribute":
    case "element-child":
      return { kind, parent: nameAt("parent-"), name: nameAt("") };
    case "attribute-pair":
    case "element-pair":
      return {
        kind,
        parent: nameAt("parent-"),
        latitude: nameAt("latitude-"),
        longitude: nameAt("longitude-"),
      };
    case "path":
      return { kind, path: String(entry["path-expression"]) };
    case "field":
      return { kind, field: String(entry["field-name"]) };
  }
}

function selectorOf(source: Source, properties: DatabaseProperties): IndexPath | undefined {
  if (source.kind !== "path" && source.kind !== "field") return undefined;
  const path = source.kind === "path" ? anchored(source.path) : pathOfField(source.field, properties);
  // Only the prefixes in use, so that declaring another does not rebuild the index.
  const used = properties["path-namespace"].filter(({ prefix }) => path.includes(`${prefix}:`));
  return { path, namespaces: Object.fromEntries(used.map((each) => [each.prefix, each["namespace-uri"]])) };
}

/** A relative path matches at any depth. */
export function anchored(path: string): string {
  if (path.trimStart().startsWith("/")) return path;
  return path.includes("|") ? `//(${path})` : `//${path}`;
}

function pathOfField(name: string, properties: DatabaseProperties): string {
  const field = properties.field.find((each) => each["field-name"] === name);
  if (!field) throw configurationError(`A range index is on the field "${name}", which is not defined`);
  if (field["include-root"] || field["excluded-element"].length > 0) {
    throw configurationError(
      `A range index is not supported on the field "${name}", which has include-root or excluded elements`,
    );
  }
  const elements = field["included-element"].flatMap((element) =>
    element.localname
      .split(" ")
      .map((local) => `//Q{${element["namespace-uri"].replaceAll("&", "&amp;")}}${local}`),
  );
  return [...field["field-path"].map(({ path }) => anchored(path)), ...elements].join(" | ") || "()";
}
