import { CoppiceError } from "../../model/errors.ts";
import { remembered } from "../../model/remembered.ts";
import { quote } from "../../model/types/describe.ts";

export const DECIMAL_DIGIT = /\p{Nd}/u;

/** Separators, by the number of digits between them and the decimal point. */
export type Grouping = (position: number) => string;

const NO_GROUPING: Grouping = () => "";
const ASCII_ZERO = 0x30;

/** A picture such as #,##0. */
export interface DigitPattern {
  /** The codepoint of the digit zero. */
  readonly zero: number;
  readonly mandatory: number;
  /** Mandatory and optional digits. */
  readonly size: number;
  readonly separators: ReadonlyMap<number, string>;
}

export function invalidPicture(picture: string, reason: string, code = "FODF1310"): CoppiceError {
  return new CoppiceError(code, `The picture ${quote(picture)} is invalid: ${reason}`);
}

export function reversed(text: string): string {
  return Array.from(text).reverse().join("");
}

/** Unicode keeps each family's digits together and in order, though families may adjoin. */
function zeroOf(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (DECIMAL_DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return code - ((code - first) % 10);
}

/** The pattern of fn:format-integer, which must hold a digit. */
export function parseDigitPattern(picture: string, errorCode = "FODF1310"): DigitPattern {
  return digitPatterns(errorCode)(picture);
}

const digitPatterns = remembered((errorCode) =>
  remembered((picture) => readDigitPattern(picture, errorCode)),
);

function readDigitPattern(picture: string, errorCode: string): DigitPattern {
  const shape = picture.replace(/\p{Nd}/gu, "0").replace(/[^\p{N}\p{L}#]/gu, ",");
  if (!/^(?:#,?)*0(?:,?0)*$/.test(shape)) {
    throw invalidPicture(
      picture,
      "expected optional digits, then digits, with single separators between",
      errorCode,
    );
  }
  const zeros = new Set(picture.match(/\p{Nd}/gu)?.map(zeroOf));
  if (zeros.size > 1) throw invalidPicture(picture, "its digits are of different scripts", errorCode);
  return measure(shape, [...zeros][0], Array.from(picture));
}

/** `shape` is made of "#", "0" and ",". Each comma stands for the symbol at its offset. */
export function measure(shape: string, zero: number, symbols: readonly string[]): DigitPattern {
  const separators = new Map<number, string>();
  let size = 0;
  let mandatory = 0;
  for (let at = shape.length - 1; at >= 0; at--) {
    if (shape[at] === ",") separators.set(size, symbols[at]);
    else size++;
    if (shape[at] === "0") mandatory++;
  }
  return { zero, mandatory, size, separators };
}

function fixedGrouping({ separators }: DigitPattern): Grouping {
  return (position) => separators.get(position) ?? "";
}

/** Evenly spaced separators repeat beyond the end of the pattern. */
export function repeatingGrouping(pattern: DigitPattern): Grouping {
  const { separators, size } = pattern;
  if (separators.size === 0) return NO_GROUPING;
  const [interval = 0] = separators.keys();
  const separator = separators.get(interval) ?? "";
  const isRegular =
    [...separators].every(
      ([position, other], index) => position === (index + 1) * interval && other === separator,
    ) && (separators.size + 1) * interval >= size;
  return isRegular ? (position) => (position % interval === 0 ? separator : "") : fixedGrouping(pattern);
}

/** Writes ASCII digits in the family of `zero`, grouped from the right. */
export function writeDigits(digits: string, zero: number, grouping: Grouping = NO_GROUPING): string {
  if (zero === ASCII_ZERO && grouping === NO_GROUPING) return digits;
  let text = "";
  for (let at = 0; at < digits.length; at++) {
    if (at > 0) text += grouping(digits.length - at);
    text += zero === ASCII_ZERO ? digits[at] : String.fromCodePoint(zero + Number(digits[at]));
  }
  return text;
}

/** As `writeDigits`, grouped from the left. `pattern` is that of the reversed picture. */
export function writeFraction(digits: string, pattern: DigitPattern): string {
  if (pattern.separators.size === 0) return writeDigits(digits, pattern.zero);
  return reversed(writeDigits(reversed(digits), pattern.zero, fixedGrouping(pattern)));
}
