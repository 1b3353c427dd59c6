import type { DecimalFormat } from "../../model/decimal-format.ts";
import {
  type DigitPattern,
  type Grouping,
  invalidPicture,
  measure,
  repeatingGrouping,
  reversed,
} from "./digits.ts";

export interface NumberPicture {
  readonly prefix: string;
  readonly suffix: string;
  /** 100 with a percent sign, 1000 with a per-mille sign. */
  readonly multiplier: number;
  readonly whole: DigitPattern;
  readonly grouping: Grouping;
  /** Reversed, so that it too counts from the decimal point. */
  readonly fraction: DigitPattern;
  readonly minimumWholeSize: number;
  readonly minimumFractionSize: number;
  readonly maximumFractionSize: number;
  /** Zero for no exponent. */
  readonly minimumExponentSize: number;
}

/** A shape writes a picture with the default symbols, and with "_" for any other character. */
const SHAPE = /^([_e%‰]*)([#0,]*)(?:\.([#0,]*))?(?:e(0+))?([_e%‰]*)$/;

const FAULTS: readonly (readonly [shape: RegExp, reason: string])[] = [
  [/^[^#0]*(?:$|[.,]e0)/, "it has no digit"],
  [/[%‰].*[%‰]/, "it has more than one percent or per-mille sign"],
  [/,,|,\.|\.,|^[^.]*,(?![#0])/, "a grouping separator is not followed by a digit"],
  [/^[^.0]*0[0,]*#/, "an optional digit follows a digit before the decimal separator"],
  [/\.[0,]*#[#,]*0/, "a digit follows an optional digit after the decimal separator"],
];

/** The pictures for positive and for negative numbers. */
export function parseNumberPicture(text: string, format: DecimalFormat): [NumberPicture, NumberPicture] {
  const parts = text.split(format["pattern-separator"]);
  if (parts.length > 2) throw invalidPicture(text, "it has more than two parts");
  const positive = parsePart(parts[0], format);
  if (parts.length === 2) return [positive, parsePart(parts[1], format)];
  return [positive, { ...positive, prefix: format["minus-sign"] + positive.prefix }];
}

function parsePart(text: string, format: DecimalFormat): NumberPicture {
  const symbols = Array.from(text);
  const zero = format["zero-digit"].codePointAt(0) ?? 0;
  const shape = symbols.map((symbol) => roleOf(symbol, zero, format)).join("");
  const match: (string | undefined)[] | null = SHAPE.exec(shape);
  if (match === null)
    throw invalidPicture(text, "expected digits, one decimal separator and one exponent at most");
  const fault = FAULTS.find(([pattern]) => pattern.test(shape));
  if (fault !== undefined) throw invalidPicture(text, fault[1]);

  const [, prefix = "", wholeShape = "", fractionShape = "", exponent = "", suffix = ""] = match;
  const multiplier = shape.includes("%") ? 100 : shape.includes("‰") ? 1000 : 1;
  if (multiplier > 1 && exponent !== "") throw invalidPicture(text, "a percentage cannot have an exponent");
  const separators = symbols.map(() => format["grouping-separator"]);
  const whole = measure(wholeShape, zero, separators);
  const fraction = measure(reversed(fractionShape), zero, separators);
  return {
    prefix: symbols.slice(0, prefix.length).join(""),
    suffix: symbols.slice(symbols.length - suffix.length).join(""),
    multiplier,
    whole,
    grouping: repeatingGrouping(whole),
    fraction,
    ...sizes(whole, fraction, exponent !== ""),
    minimumExponentSize: exponent.length,
  };
}

function roleOf(symbol: string, zero: number, format: DecimalFormat): string {
  const digit = (symbol.codePointAt(0) ?? 0) - zero;
  if (digit >= 0 && digit <= 9) return "0";
  const roles = [
    "digit",
    "decimal-separator",
    "grouping-separator",
    "exponent-separator",
    "percent",
    "per-mille",
  ] as const;
  return "_#.,e%‰"[roles.findIndex((role) => format[role] === symbol) + 1];
}

/** Adjusted so that every number shows at least one digit. */
function sizes(
  whole: DigitPattern,
  fraction: DigitPattern,
  hasExponent: boolean,
): Pick<NumberPicture, "minimumWholeSize" | "minimumFractionSize" | "maximumFractionSize"> {
  const isBare = whole.mandatory === 0 && fraction.size === 0;
  const needsWholeDigit = hasExponent ? whole.size > 0 : isBare;
  const minimumWholeSize = Math.max(whole.mandatory, Number(needsWholeDigit));
  const needsFractionDigit = minimumWholeSize === 0 || (isBare && hasExponent);
  const minimumFractionSize = Math.max(fraction.mandatory, Number(needsFractionDigit));
  return {
    minimumWholeSize,
    minimumFractionSize,
    maximumFractionSize: Math.max(fraction.size, minimumFractionSize),
  };
}
