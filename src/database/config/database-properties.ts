import { INDEX_PROPERTIES } from "./index-properties.ts";
import { flag, list, number, oneOf, plainName, record, text, type ValuesOf } from "./property.ts";

const ELEMENT_NAME = { "namespace-uri": text(""), localname: text() };

const FIELD = record({
  "field-name": text(),
  "include-root": flag(false),
  "field-path": list(record({ path: text(), weight: number(1) })),
  "included-element": list(record({ ...ELEMENT_NAME, weight: number(1) })),
  "excluded-element": list(record(ELEMENT_NAME)),
});

export const DATABASE_PROPERTIES = {
  forest: list(plainName()),
  "security-database": text("Security"),
  "schema-database": text(""),
  "triggers-database": text(""),
  "stemmed-searches": oneOf(["off", "basic", "advanced", "decompounding"], "off"),
  "trailing-wildcard-searches": flag(false),
  "three-character-searches": flag(false),
  "two-character-searches": flag(false),
  "one-character-searches": flag(false),
  field: list(FIELD),
  "path-namespace": list(record({ prefix: text(), "namespace-uri": text() })),
  ...INDEX_PROPERTIES,
};

export type DatabaseProperties = ValuesOf<typeof DATABASE_PROPERTIES>;
