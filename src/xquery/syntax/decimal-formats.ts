import { DEFAULT_DECIMAL_FORMAT, type DecimalFormat } from "../../model/decimal-format.ts";
import type { Location } from "../../model/errors.ts";
import { parseString } from "./literals.ts";
import type { Prolog } from "./prolog.ts";

const PICTURE_CHARACTERS = [
  "decimal-separator",
  "exponent-separator",
  "grouping-separator",
  "percent",
  "per-mille",
  "digit",
  "pattern-separator",
] as const;

export function parseDecimalFormat(prolog: Prolog, name: string, location: Location): void {
  const { parser, context } = prolog;
  const what = name === "" ? "the default decimal format" : `the decimal format ${name}`;
  prolog.once(what, "XQST0111", location);
  const format = { ...DEFAULT_DECIMAL_FORMAT };
  const properties = Object.keys(format) as (keyof DecimalFormat)[];
  while (!parser.at(";")) {
    const place = parser.location();
    const property = parser.expectOneOf(...properties);
    prolog.once(`${property} in ${what}`, "XQST0114", place);
    parser.expect("=");
    format[property] = parseString(parser);
    if (!isValidProperty(property, format[property]))
      parser.report("XQST0097", `This is not a valid ${property}.`, place);
  }
  if (!hasDistinctCharacters(format))
    parser.report("XQST0098", `One character has two meanings in ${what}.`, location);
  context.decimalFormats = new Map([...context.decimalFormats, [name, format]]);
}

function isValidProperty(property: keyof DecimalFormat, value: string): boolean {
  if (property === "infinity" || property === "NaN") return true;
  return [...value].length === 1 && (property !== "zero-digit" || isZeroDigit(value.codePointAt(0) ?? 0));
}

/** Unicode's decimal digits come in runs of ten that start at zero. Some runs are adjacent. */
function isZeroDigit(code: number): boolean {
  let first = code + 1;
  while (first > 0 && /\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return first <= code && (code - first) % 10 === 0;
}

function hasDistinctCharacters(format: DecimalFormat): boolean {
  const zero = format["zero-digit"].codePointAt(0) ?? 0;
  const codes = PICTURE_CHARACTERS.map((property) => format[property].codePointAt(0) ?? 0);
  return new Set(codes).size === codes.length && codes.every((code) => code < zero || code > zero + 9);
}
