import { SCALAR_TYPES } from "../../index/columns/definition.ts";
import { flag, list, oneOf, record, text } from "./property.ts";

const NAME = { "namespace-uri": text(""), localname: text() };
const PARENT = { "parent-namespace-uri": text(""), "parent-localname": text() };
const PAIR = {
  ...PARENT,
  "latitude-namespace-uri": text(""),
  "latitude-localname": text(),
  "longitude-namespace-uri": text(""),
  "longitude-localname": text(),
};

// Every entry names its node, so positions need no setting.
const EVERY_INDEX = {
  "range-value-positions": flag(false),
  "invalid-values": oneOf(["reject", "ignore"], "reject"),
};
const SCALAR = { "scalar-type": oneOf(SCALAR_TYPES), collation: text("") };
const GEOSPATIAL = {
  "coordinate-system": oneOf(
    ["wgs84", "wgs84/double", "etrs89", "etrs89/double", "raw", "raw/double"],
    "wgs84",
  ),
};
const POINT = { ...GEOSPATIAL, "point-format": oneOf(["point", "long-lat-point"], "point") };

/** The database properties that define range and geospatial indexes. */
export const INDEX_PROPERTIES = {
  "range-element-index": list(record({ ...SCALAR, ...NAME, ...EVERY_INDEX })),
  "range-element-attribute-index": list(record({ ...SCALAR, ...PARENT, ...NAME, ...EVERY_INDEX })),
  "range-path-index": list(record({ ...SCALAR, "path-expression": text(), ...EVERY_INDEX })),
  "range-field-index": list(record({ ...SCALAR, "field-name": text(), ...EVERY_INDEX })),
  "geospatial-element-index": list(record({ ...NAME, ...POINT, ...EVERY_INDEX })),
  "geospatial-element-child-index": list(record({ ...PARENT, ...NAME, ...POINT, ...EVERY_INDEX })),
  "geospatial-element-pair-index": list(record({ ...PAIR, ...GEOSPATIAL, ...EVERY_INDEX })),
  "geospatial-element-attribute-pair-index": list(record({ ...PAIR, ...GEOSPATIAL, ...EVERY_INDEX })),
  "geospatial-path-index": list(record({ "path-expression": text(), ...POINT, ...EVERY_INDEX })),
};

export type IndexProperty = keyof typeof INDEX_PROPERTIES;
