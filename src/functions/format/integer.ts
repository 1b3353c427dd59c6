import type { Integer } from "../../model/atomic/numbers.ts";
import {
  DECIMAL_DIGIT,
  invalidPicture,
  parseDigitPattern,
  repeatingGrouping,
  writeDigits,
} from "./digits.ts";
import { cardinalWords, ordinalSuffix, ordinalWords } from "./english.ts";

/** Undefined for a number that the sequence cannot write. */
type Numbering = (value: number, isOrdinal: boolean) => string | undefined;

const LATIN = "abcdefghijklmnopqrstuvwxyz";
const GREEK = "αβγδεζηθικλμνξοπρστυφχψω";

const NUMBERINGS = new Map<string, Numbering>([
  ["a", (value) => alphabetic(value, LATIN)],
  ["A", (value) => alphabetic(value, LATIN.toUpperCase())],
  ["α", (value) => alphabetic(value, GREEK)],
  ["Α", (value) => alphabetic(value, GREEK.toUpperCase())],
  ["i", roman],
  ["I", (value) => roman(value)?.toUpperCase()],
  ["w", words],
  ["W", (value, isOrdinal) => words(value, isOrdinal).toUpperCase()],
  [
    "Ww",
    (value, isOrdinal) =>
      words(value, isOrdinal).replace(/\b(?!and\b)[a-z]/g, (letter) => letter.toUpperCase()),
  ],
  ["①", (value) => (value === 0 ? "⓪" : upToTwenty(value, "①"))],
  ["⑴", (value) => upToTwenty(value, "⑴")],
  ["⒈", (value) => upToTwenty(value, "⒈")],
  ["一", kanji],
]);

function alphabetic(value: number, letters: string): string | undefined {
  if (value === 0) return undefined;
  return (
    (alphabetic(Math.floor((value - 1) / letters.length), letters) ?? "") +
    letters[(value - 1) % letters.length]
  );
}

function roman(value: number): string | undefined {
  if (value === 0 || value >= 5000) return undefined;
  const digit = (unit: number, one: string, five: string, ten: string): string => {
    const count = Math.floor(value / unit) % 10;
    if (count % 5 === 4) return one + (count === 4 ? five : ten);
    return (count >= 5 ? five : "") + one.repeat(count % 5);
  };
  return (
    "m".repeat(value / 1000) + digit(100, "c", "d", "m") + digit(10, "x", "l", "c") + digit(1, "i", "v", "x")
  );
}

function words(value: number, isOrdinal: boolean): string {
  return isOrdinal ? ordinalWords(value) : cardinalWords(value);
}

function upToTwenty(value: number, one: string): string | undefined {
  return value >= 1 && value <= 20 ? String.fromCharCode(one.charCodeAt(0) + value - 1) : undefined;
}

function kanji(value: number): string | undefined {
  if (value >= 10_000) return undefined;
  const places = ["千", "百", "十", ""].map((unit, index) => {
    const digit = Math.floor(value / 10 ** (3 - index)) % 10;
    return digit === 0 ? "" : (digit === 1 && unit !== "" ? "" : "〇一二三四五六七八九"[digit]) + unit;
  });
  return places.join("") || "〇";
}

interface NumberStyle {
  /** A digit pattern, or the first of a sequence: "001", "a", "I", "Ww". */
  readonly token: string;
  readonly isOrdinal: boolean;
  readonly minimumDigits?: number;
  /** The code to raise for a bad digit pattern. */
  readonly errorCode?: string;
}

/** `value` is not negative. An unknown sequence, or one that cannot write the value, gives plain digits. */
export function writeInteger(
  value: Integer,
  { token, isOrdinal, minimumDigits = 1, errorCode }: NumberStyle,
): string {
  const named = typeof value === "number" ? NUMBERINGS.get(token)?.(value, isOrdinal) : undefined;
  if (named !== undefined) return named;
  const pattern = parseDigitPattern(DECIMAL_DIGIT.test(token) ? token : "1", errorCode);
  const digits = String(value).padStart(Math.max(pattern.mandatory, minimumDigits), "0");
  return (
    writeDigits(digits, pattern.zero, repeatingGrouping(pattern)) + (isOrdinal ? ordinalSuffix(digits) : "")
  );
}

export function formatInteger(value: Integer, picture: string): string {
  const semicolon = picture.lastIndexOf(";");
  const token = semicolon < 0 ? picture : picture.slice(0, semicolon);
  const modifier = picture.slice(token.length + 1);
  if (token === "") throw invalidPicture(picture, "it names no numbering");
  if (!/^(?:[co](?:\(.+\))?)?[at]?$/.test(modifier)) throw invalidPicture(picture, "its modifier is unknown");
  const style = { token, isOrdinal: modifier.startsWith("o") };
  return value < 0 ? `-${writeInteger(-value, style)}` : writeInteger(value, style);
}
