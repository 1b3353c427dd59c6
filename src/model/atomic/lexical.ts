import { characterClassOf, NAME_RANGES, NAME_START_RANGES } from "../character-ranges.ts";
import { isXmlSpace } from "../characters.ts";
import { Decimal } from "./decimal.ts";
import { type Integer, integerOf } from "./numbers.ts";

export const NAME_START_CHARACTERS = characterClassOf(NAME_START_RANGES);
export const NAME_CHARACTERS = characterClassOf(NAME_RANGES);

const NC_NAME = new RegExp(`^[${NAME_START_CHARACTERS}][${NAME_CHARACTERS}]*$`, "u");
const NAME = new RegExp(`^[${NAME_START_CHARACTERS}:][${NAME_CHARACTERS}:]*$`, "u");
const NMTOKEN = new RegExp(`^[${NAME_CHARACTERS}:]+$`, "u");

export function isNCName(text: string): boolean {
  return NC_NAME.test(text);
}

export function isName(text: string): boolean {
  return NAME.test(text);
}

export function isNmtoken(text: string): boolean {
  return NMTOKEN.test(text);
}

/** Undefined if the text is no QName. The prefix is empty if there is none. */
export function splitQName(text: string): [prefix: string, local: string] | undefined {
  const colon = text.indexOf(":");
  const prefix = text.slice(0, Math.max(colon, 0));
  const local = text.slice(colon + 1);
  return isNCName(local) && (colon < 0 || isNCName(prefix)) ? [prefix, local] : undefined;
}

/** XML's whitespace only; String.trim removes more. */
export function trimWhitespace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isXmlSpace(text.charCodeAt(start))) start++;
  while (end > start && isXmlSpace(text.charCodeAt(end - 1))) end--;
  return end - start === text.length ? text : text.slice(start, end);
}

export function collapseWhitespace(text: string): string {
  const trimmed = trimWhitespace(text);
  return / {2}|[\t\r\n]/.test(trimmed) ? trimmed.replace(/[ \t\r\n]+/g, " ") : trimmed;
}

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
const DOUBLE = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const SPECIAL_DOUBLES = new Map([
  ["INF", Infinity],
  ["+INF", Infinity],
  ["-INF", -Infinity],
  ["NaN", NaN],
]);

/** Up to this many digits always make a safe integer. */
const SAFE_DIGITS = 15;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

export function parseInteger(text: string): Integer | undefined {
  const trimmed = trimWhitespace(text);
  if (!INTEGER.test(trimmed)) return undefined;
  return trimmed.length <= SAFE_DIGITS ? Number(trimmed) + 0 : integerOf(BigInt(trimmed));
}

export function parseDecimal(text: string): Decimal | undefined {
  const trimmed = trimWhitespace(text);
  return DECIMAL.test(trimmed) ? Decimal.parse(trimmed) : undefined;
}

export function parseDouble(text: string): number | undefined {
  const short = parseShortNumber(text);
  if (!Number.isNaN(short)) return short;
  const trimmed = trimWhitespace(text);
  return DOUBLE.test(trimmed) ? Number(trimmed) : SPECIAL_DOUBLES.get(trimmed);
}

/** Most numbers in data look like -12.5. Dividing two exact doubles rounds correctly. NaN for other forms. */
function parseShortNumber(text: string): number {
  const { length } = text;
  if (length === 0 || length > SAFE_DIGITS) return NaN;
  const start = text.charCodeAt(0) === 0x2d ? 1 : 0;
  let digits = 0;
  let places = 0;
  for (let at = start; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x30 && code <= 0x39) digits = digits * 10 + (code - 0x30);
    else if (code === 0x2e && places === 0 && at + 1 < length) places = length - at - 1;
    else return NaN;
  }
  if (start === length) return NaN;
  return (start === 0 ? digits : -digits) / POWERS_OF_TEN[places];
}
