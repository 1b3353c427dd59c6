export const SCALAR_TYPES = [
  "int",
  "unsignedInt",
  "long",
  "unsignedLong",
  "float",
  "double",
  "decimal",
  "dateTime",
  "time",
  "date",
  "gYearMonth",
  "gYear",
  "gMonth",
  "gDay",
  "yearMonthDuration",
  "dayTimeDuration",
  "string",
  "anyURI",
] as const;

type ScalarType = (typeof SCALAR_TYPES)[number];

/** How a point is written as text: with its latitude first, or its longitude. Pairs are "point". */
type PointFormat = "point" | "long-lat-point";

export interface Name {
  readonly namespace: string;
  readonly local: string;
}

/**
 * Where an index finds its values. "Element" includes JSON properties, whose namespace is empty. An
 * entry names the element that has the value or the attribute, or the parent of a pair.
 */
export type Source =
  | { readonly kind: "element"; readonly name: Name }
  | { readonly kind: "attribute" | "element-child"; readonly parent: Name; readonly name: Name }
  | {
      readonly kind: "attribute-pair" | "element-pair";
      readonly parent: Name;
      readonly latitude: Name;
      readonly longitude: Name;
    }
  | { readonly kind: "path"; readonly path: string }
  | { readonly kind: "field"; readonly field: string };

/** A path of an index, as it is compiled. */
export interface IndexPath {
  readonly path: string;
  readonly namespaces: Readonly<Record<string, string>>;
}

/** A range or geospatial index. */
export interface IndexDefinition {
  /** A hash of all that decides the index's entries. */
  readonly id: string;
  readonly source: Source;
  /** For a path or a field: what selects its nodes. */
  readonly selector?: IndexPath;
  readonly type: ScalarType | PointFormat;
  /** Empty unless the type is string or anyURI. */
  readonly collation: string;
  /** Empty for a range index. */
  readonly coordinateSystem: string;
  readonly rejectsInvalid: boolean;
}

export function isGeospatial(type: IndexDefinition["type"]): type is PointFormat {
  return type === "point" || type === "long-lat-point";
}

/** Such as `dateTime range index on report/@received`. */
export function describeIndex({ source, type }: Pick<IndexDefinition, "source" | "type">): string {
  return `${isGeospatial(type) ? "geospatial" : `${type} range`} index on ${describeSource(source)}`;
}

export function describeSource(source: Source): string {
  switch (source.kind) {
    case "element":
      return describeName(source.name);
    case "attribute":
      return `${describeName(source.parent)}/@${describeName(source.name)}`;
    case "element-child":
      return `${describeName(source.parent)}/${describeName(source.name)}`;
    case "attribute-pair":
    case "element-pair": {
      const mark = source.kind === "attribute-pair" ? "@" : "";
      const pair = [source.latitude, source.longitude].map((name) => mark + describeName(name));
      return `${describeName(source.parent)}/(${pair.join(", ")})`;
    }
    case "path":
      return source.path;
    case "field":
      return `the field ${JSON.stringify(source.field)}`;
  }
}

export function describeName({ namespace, local }: Name): string {
  return namespace === "" ? local : `Q{${namespace}}${local}`;
}
