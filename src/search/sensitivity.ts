import type { DatabaseProperties } from "../database/config/database-properties.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import { CoppiceError } from "../model/errors.ts";

/** How closely text must agree with a query's. */
export interface Sensitivity {
  readonly case: boolean;
  readonly diacritic: boolean;
  readonly punctuation: boolean;
  readonly whitespace: boolean;
  readonly stemmed: boolean;
  readonly wildcarded: boolean;
}

/** What the database's configuration turns on for queries that do not say. */
type TextDefaults = Pick<Sensitivity, "stemmed" | "wildcarded">;

const WILDCARD_SETTINGS = [
  "trailing-wildcard-searches",
  "three-character-searches",
  "two-character-searches",
  "one-character-searches",
] as const;

export function textDefaults(properties: DatabaseProperties | undefined): TextDefaults {
  if (!properties) return { stemmed: false, wildcarded: false };
  return {
    stemmed: properties["stemmed-searches"] !== "off",
    wildcarded: WILDCARD_SETTINGS.some((setting) => properties[setting]),
  };
}

const INSENSITIVE: Sensitivity = {
  case: false,
  diacritic: false,
  punctuation: false,
  whitespace: false,
  stemmed: false,
  wildcarded: false,
};

/** Where no option decides, a query is sensitive to what its text has: capitals, accents, punctuation. */
export function sensitivityOf(query: CtsQuery, text: string, defaults: TextDefaults): Sensitivity {
  const options = query.strings("options");
  if (options.length === 0 && !defaults.stemmed && /^[a-z0-9 ]*$/.test(text)) return INSENSITIVE;
  const isExact = options.includes("exact");
  const choose = (on: string, off: string, otherwise: boolean): boolean => {
    if (!options.includes(on)) return otherwise && !options.includes(off);
    if (!options.includes(off)) return true;
    throw new CoppiceError("XDMP-OPTION", `A ${query.type} cannot be both "${on}" and "${off}"`);
  };
  const sensitive = (aspect: string, otherwise: boolean): boolean =>
    choose(`${aspect}-sensitive`, `${aspect}-insensitive`, isExact || otherwise);
  const wildcarded =
    choose("wildcarded", "unwildcarded", defaults.wildcarded && !isExact) && /[*?]/.test(text);
  const language = query.setting("lang") ?? "en";
  if (options.includes("stemmed")) requireEnglish(language);
  return {
    case: sensitive("case", /\p{Lu}/u.test(text)),
    diacritic: sensitive("diacritic", /\p{M}/u.test(text.normalize("NFD"))),
    punctuation: sensitive(
      "punctuation",
      /[\p{P}\p{S}]/u.test(wildcarded ? text.replace(/[*?]/g, "") : text),
    ),
    whitespace: sensitive("whitespace", false),
    stemmed: choose("stemmed", "unstemmed", defaults.stemmed && !isExact && isEnglish(language)),
    wildcarded,
  };
}

function isEnglish(language: string): boolean {
  return /^(?:eng?(?:[-_].*)?)?$/i.test(language);
}

export function requireEnglish(language: string): void {
  if (!isEnglish(language)) {
    throw new CoppiceError("XDMP-LANG", `Only English is stemmed, and the language is "${language}"`);
  }
}

/** A word without the differences that do not count. */
export function comparableWord(word: string, sensitivity: Pick<Sensitivity, "case" | "diacritic">): string {
  const letters = word
    .normalize("NFKD")
    .replace(sensitivity.diacritic ? /[\p{Cf}\p{Cc}]/gu : /[\p{Cf}\p{Cc}\p{M}]/gu, "");
  return (sensitivity.case ? letters : letters.toUpperCase().toLowerCase().replaceAll("ς", "σ")).normalize(
    "NFC",
  );
}

/** The same for what lies between words. */
export function comparableGap(gap: string, { punctuation, whitespace }: Sensitivity): string {
  if (punctuation) return whitespace ? gap : gap.replace(/\s+/g, "");
  return whitespace ? gap.replace(/\S+/g, "") : "";
}
