import type { DateTime } from "./atomic/date-time.ts";
import {
  Double,
  isNaNValue,
  type Numeric,
  numericOf,
  promotedFamily,
  toDecimal,
  toNumber,
} from "./atomic/numbers.ts";
import type { PrefixResolver } from "./atomic/qname.ts";
import { textOf } from "./atomic/strings.ts";
import { primitiveOf, typeOf } from "./atomic/types.ts";
import { castText, textToDouble } from "./cast.ts";
import type { Collation } from "./collation.ts";
import { CoppiceError } from "./errors.ts";
import type { Atomic } from "./item.ts";

export type Comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

/** Whether the comparison is true of two values whose order is negative, zero, positive or NaN. */
export function holds(comparison: Comparison, order: number): boolean {
  switch (comparison) {
    case "eq":
      return order === 0;
    case "ne":
      return order !== 0;
    case "lt":
      return order < 0;
    case "le":
      return order <= 0;
    case "gt":
      return order > 0;
    case "ge":
      return order >= 0;
  }
}

export function valueCompare(comparison: Comparison, a: Atomic, b: Atomic, collation: Collation): boolean {
  if (comparison !== "eq" && comparison !== "ne") return holds(comparison, compareAtomics(a, b, collation));
  return (equality(a, b, collation) ?? incomparable(a, b)) === (comparison === "eq");
}

/** An untyped value takes the type of the other operand. */
export function generalComparePair(
  comparison: Comparison,
  a: Atomic,
  b: Atomic,
  collation: Collation,
  resolve?: PrefixResolver,
): boolean {
  if (typeof a === "object" && a.family === "untypedAtomic") {
    const number = numericOf(b);
    if (number !== undefined)
      return holds(comparison, compareDoubles(textToDouble(a.value), toNumber(number)));
    a = castLike(a.value, b, resolve);
  } else if (typeof b === "object" && b.family === "untypedAtomic") {
    const number = numericOf(a);
    if (number !== undefined)
      return holds(comparison, compareDoubles(toNumber(number), textToDouble(b.value)));
    b = castLike(b.value, a, resolve);
  }
  return valueCompare(comparison, a, b, collation);
}

function castLike(text: string, model: Atomic, resolve?: PrefixResolver): Atomic {
  if (typeof model !== "object") return typeof model === "boolean" ? castText(text, "xs:boolean") : text;
  if (model.family === "untypedAtomic" || model.family === "string" || model.family === "marklogic")
    return text;
  return castText(text, model.type === "xs:dateTimeStamp" ? "xs:dateTime" : model.type, resolve);
}

/** `eq`, but false for values that cannot be compared. */
export function atomicsEqual(a: Atomic, b: Atomic, collation: Collation): boolean {
  return equality(a, b, collation) ?? false;
}

/** The equality of fn:deep-equal, fn:distinct-values, `group by` and `switch`, in which NaN equals itself. */
export function sameValue(a: Atomic, b: Atomic, collation: Collation): boolean {
  return atomicsEqual(a, b, collation) || (isNaNValue(a) && isNaNValue(b));
}

/** Negative if `a` is less; NaN if either is NaN. Untyped values compare as strings. */
function compareAtomics(a: Atomic, b: Atomic, collation: Collation): number {
  return tryCompareAtomics(a, b, collation) ?? incomparable(a, b);
}

/** Undefined for values that have no order. */
export function tryCompareAtomics(a: Atomic, b: Atomic, collation: Collation): number | undefined {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (a instanceof Double && typeof b === "number") return compareDoubles(a.value, b);
  const left = textOf(a);
  const right = textOf(b);
  if (left !== undefined && right !== undefined) return collation.compare(left, right);
  return order(a, b);
}

/** As `compareAtomics`, with NaN before every other number. */
export function compareSortKeys(a: Atomic, b: Atomic, collation: Collation): number {
  const result = compareAtomics(a, b, collation);
  return Number.isNaN(result) ? Number(isNaNValue(b)) - Number(isNaNValue(a)) : result;
}

export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a !== "object" && typeof b !== "object") return a < b ? -1 : a > b ? 1 : 0;
  switch (promotedFamily(a, b)) {
    case "double":
      return compareDoubles(toNumber(a), toNumber(b));
    case "float":
      return compareDoubles(Math.fround(toNumber(a)), Math.fround(toNumber(b)));
    default:
      return toDecimal(a).compare(toDecimal(b));
  }
}

function compareDoubles(a: number, b: number): number {
  return a === b ? 0 : a - b;
}

/** Undefined for values that cannot be compared. */
function equality(a: Atomic, b: Atomic, collation: Collation): boolean | undefined {
  if (typeof a === "number" && typeof b === "number") return a === b;
  if (typeof a === "string" && typeof b === "string" && collation.equalsIsIdentity) return a === b;
  const left = textOf(a);
  const right = textOf(b);
  if (left !== undefined && right !== undefined) return collation.equals(left, right);
  const result = order(a, b);
  if (result !== undefined) return result === 0;
  if (typeof a !== "object" || typeof b !== "object") return undefined;
  if (a.family === "QName" && b.family === "QName") return a.equals(b);
  if (a.family === "duration" && b.family === "duration") return a.compare(b) === 0;
  if (a.family === "dateTime" && b.family === "dateTime" && a.type === b.type) return a.compare(b) === 0;
  return a.family === "marklogic" && b.family === "marklogic" ? a.identity === b.identity : undefined;
}

/** For all but strings. Undefined for values that have no order. */
function order(a: Atomic, b: Atomic): number | undefined {
  const left = numericOf(a);
  const right = numericOf(b);
  if (left !== undefined && right !== undefined) return compareNumbers(left, right);
  if (typeof a === "boolean" && typeof b === "boolean") return Number(a) - Number(b);
  if (typeof a !== "object" || typeof b !== "object") return undefined;
  if (a.family === "dateTime" && b.family === "dateTime")
    return areOnOneTimeline(a, b) ? a.compare(b) : undefined;
  if (a.type !== b.type) return undefined;
  if (a.family === "duration" && b.family === "duration" && a.type !== "xs:duration") return a.compare(b);
  return a.family === "binary" && b.family === "binary" ? a.bytes.compare(b.bytes) : undefined;
}

/** Whether the two can be ordered and subtracted. */
export function areOnOneTimeline(a: DateTime, b: DateTime): boolean {
  if (a.type !== b.type) return primitiveOf(a.type) === primitiveOf(b.type);
  return (
    a.type === "xs:dateTime" || a.type === "xs:date" || a.type === "xs:time" || a.type === "xs:dateTimeStamp"
  );
}

function incomparable(a: Atomic, b: Atomic): never {
  const message =
    typeOf(a) === typeOf(b)
      ? `Values of ${typeOf(a)} have no order`
      : `Cannot compare ${typeOf(a)} with ${typeOf(b)}`;
  throw new CoppiceError("XPTY0004", message, { markLogicCode: "XDMP-COMPARE" });
}
