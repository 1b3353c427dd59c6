import { INDEX_PROPERTIES } from "./index-properties.ts";
import { anyOf, flag, list, number, oneOf, plainName, record, text, type ValuesOf } from "./property.ts";

export const NAMESPACES = list(record({ prefix: text(), "namespace-uri": text() }));

const ELEMENT_NAME = { "namespace-uri": text(""), localname: text() };

/** What else a field can say in MarkLogic only tunes its indexes. */
const FIELD_TUNING = anyOf(".*-searches .*-positions word-lexicon");
/** Choosing elements by an attribute is not supported. */
const NO_ATTRIBUTE = {
  "attribute-namespace-uri": oneOf([""], ""),
  "attribute-localname": oneOf([""], ""),
  "attribute-value": oneOf([""], ""),
};

const FIELD = record(
  {
    "field-name": text(),
    "include-root": flag(false),
    "field-path": list(record({ path: text(), weight: number(1) })),
    "included-element": list(record({ ...ELEMENT_NAME, weight: number(1), ...NO_ATTRIBUTE })),
    "excluded-element": list(record({ ...ELEMENT_NAME, ...NO_ATTRIBUTE })),
  },
  FIELD_TUNING,
);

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
  "path-namespace": NAMESPACES,
  ...INDEX_PROPERTIES,
};

export type DatabaseProperties = ValuesOf<typeof DATABASE_PROPERTIES>;
