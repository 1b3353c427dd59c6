import { type Entry, named, type TestCase } from "./catalog.ts";

export const SCHEMA = "needs schema awareness";
export const STATIC_TYPING = "needs static typing";
const XSLT = "needs a processor without XSLT";
const VERSION = "needs another version of XQuery, XPath, XML, XML Schema or Unicode";
const LANGUAGE = "needs a language other than English";

/** Every feature that is not here is claimed, so its cases run. */
const ABSENT_FEATURES: Record<string, string> = {
  schemaImport: SCHEMA,
  schemaValidation: SCHEMA,
  typedData: SCHEMA,
  "schema-location-hint": SCHEMA,
  staticTyping: STATIC_TYPING,
  "xpath-1.0-compatibility": VERSION,
};

/** For each type of dependency, the values that we meet and the reason given for the others. */
const MET_VALUES: Record<string, { values: (string | undefined)[]; otherwise: string }> = {
  spec: { values: ["XQ10+", "XQ30+", "XQ31+", "XQ31"], otherwise: VERSION },
  "xml-version": { values: ["1.0", "1.0:5+"], otherwise: VERSION },
  "xsd-version": { values: ["1.1"], otherwise: VERSION },
  "unicode-version": { values: [process.versions.unicode], otherwise: VERSION },
  language: { values: ["en"], otherwise: LANGUAGE },
  "default-language": { values: ["en"], otherwise: LANGUAGE },
};

/** Why a case does not apply, or undefined if it does. */
export function exclusionOf({ dependencies, environment }: TestCase): string | undefined {
  const isValidated = named(environment, "source").some(({ attributes }) =>
    ["strict", "lax"].includes(attributes.validation),
  );
  return dependencies.map(exclusionBy).find(Boolean) ?? (isValidated ? SCHEMA : undefined);
}

/** A case for processors that lack a feature of ours runs too, unless that is XSLT. */
function exclusionBy({ attributes: { type, value, satisfied } }: Entry): string | undefined {
  if (satisfied !== "false") return lackOf(type, value);
  return value.startsWith("fn-transform-XSLT") ? XSLT : undefined;
}

function lackOf(type: string, value: string): string | undefined {
  if (type === "feature") return ABSENT_FEATURES[value];
  const met = MET_VALUES[type];
  return met && !value.split(" ").some((one) => met.values.includes(one)) ? met.otherwise : undefined;
}
