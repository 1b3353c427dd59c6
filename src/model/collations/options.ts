// Reads the two families of collation URIs.

export interface UnicodeOptions {
  readonly locale: string;
  /** 1 tells letters apart, 2 accents too, 3 case, 4 ignored punctuation, and 5 any two codepoints. */
  readonly strength: number;
  readonly caseFirst: "upper" | "lower" | "false";
  readonly caseLevel: boolean;
  /** Whether spaces and punctuation count, count only at strength 4, or never count. */
  readonly alternate: "non-ignorable" | "shifted" | "blanked";
  readonly numeric: boolean;
}

/** English has no tailoring. Intl would read "und" as the system's language. */
export const ROOT_OPTIONS: UnicodeOptions = {
  locale: "en",
  strength: 3,
  caseFirst: "false",
  caseLevel: false,
  alternate: "non-ignorable",
  numeric: false,
};

/** Each setting, as the W3C and MarkLogic spell it. An empty one is how Intl always behaves. */
const SETTINGS: readonly (readonly [spellings: string, options: Partial<UnicodeOptions>])[] = [
  ["strength=primary strength=1 S1", { strength: 1 }],
  ["strength=secondary strength=2 S2", { strength: 2 }],
  ["strength=tertiary strength=3 S3", { strength: 3 }],
  ["strength=quaternary strength=4 S4", { strength: 4 }],
  ["strength=identical strength=5 SI", { strength: 5 }],
  ["caseFirst=upper CU", { caseFirst: "upper" }],
  ["caseFirst=lower CL", { caseFirst: "lower" }],
  ["CX", { caseFirst: "false" }],
  ["caseLevel=yes EO", { caseLevel: true }],
  ["caseLevel=no EX", { caseLevel: false }],
  ["alternate=non-ignorable AN", { alternate: "non-ignorable" }],
  ["alternate=shifted AS", { alternate: "shifted" }],
  ["alternate=blanked", { alternate: "blanked" }],
  ["numeric=yes MO", { numeric: true }],
  ["numeric=no MX", { numeric: false }],
  [
    "fallback=yes fallback=no normalization=yes normalization=no backwards=no maxVariable=punct NO NX FX HX",
    {},
  ],
];

function setting(spelling: string): Partial<UnicodeOptions> | undefined {
  return SETTINGS.find(([spellings]) => spellings.split(" ").includes(spelling))?.[1];
}

function localeSetting(tag: string): Partial<UnicodeOptions> | undefined {
  try {
    const locale = Intl.Collator.supportedLocalesOf(tag).at(0);
    return locale === undefined ? undefined : { locale };
  } catch {
    return undefined; // The tag is malformed.
  }
}

function combine(settings: readonly (Partial<UnicodeOptions> | undefined)[]): UnicodeOptions {
  return settings.reduce<UnicodeOptions>((options, next) => ({ ...options, ...next }), ROOT_OPTIONS);
}

/** From "lang=sv;strength=primary". What is not supported is ignored, unless fallback=no. */
export function ucaOptions(query: string): UnicodeOptions | undefined {
  const parameters = query.split(";").filter((parameter) => parameter !== "");
  const settings = parameters.map((parameter) => {
    if (parameter.startsWith("lang=")) return localeSetting(parameter.slice("lang=".length));
    return parameter.includes("=") ? setting(parameter) : undefined;
  });
  return parameters.includes("fallback=no") && settings.includes(undefined) ? undefined : combine(settings);
}

/** From "en_US/S1/MO", where the locale may be empty. */
export function markLogicOptions(path: string): UnicodeOptions | undefined {
  const [locale, ...attributes] = path.split("/");
  const settings = attributes.filter((attribute) => attribute !== "").map(setting);
  if (locale !== "") settings.push(localeSetting(locale.replaceAll("_", "-")));
  return settings.includes(undefined) ? undefined : combine(settings);
}
