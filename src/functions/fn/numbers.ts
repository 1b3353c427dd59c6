import { negateNumber } from "../../model/arithmetic.ts";
import type { Rounding } from "../../model/atomic/decimal.ts";
import {
  Double,
  Float,
  type Integer,
  integerOf,
  isFloating,
  type Numeric,
  numericOf,
  toDecimal,
} from "../../model/atomic/numbers.ts";
import { numberOrNaN } from "../../model/cast.ts";
import { compareNumbers } from "../../model/compare.ts";
import type { Atomic } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

const NATIVE_ROUNDINGS: Partial<Record<Rounding, (value: number) => number>> = {
  floor: Math.floor,
  ceiling: Math.ceil,
  "half-up": Math.round,
};

function withValue(model: Double | Float, value: number): Numeric {
  return model.family === "double" ? new Double(value) : new Float(value);
}

function round(value: Numeric, places: number, rounding: Rounding): Numeric {
  if (isFloating(value)) return withValue(value, roundDouble(value, places, rounding));
  if (typeof value === "object") return value.rounded(places, rounding);
  return places >= 0 ? value : integerOf(toDecimal(value).rounded(places, rounding).unscaled);
}

/** Rounds the exact value, so 35.425e0, which is a little less than it looks, goes down to 35.42. */
function roundDouble(number: Double | Float, places: number, rounding: Rounding): number {
  const { value } = number;
  const native = NATIVE_ROUNDINGS[rounding];
  if (places === 0 && native !== undefined) return native(value);
  if (value === 0 || !Number.isFinite(value)) return value;
  return Math.sign(value) * Math.abs(toDecimal(number).rounded(places, rounding).toNumber());
}

function abs(value: Numeric): Numeric {
  if (typeof value === "number") return Math.abs(value);
  if (isFloating(value)) return withValue(value, Math.abs(value.value));
  return compareNumbers(value, 0) < 0 ? negateNumber(value) : value;
}

/** Gives the empty sequence for the empty sequence, and drops the subtype of an integer. */
function onNumber(calculate: (value: Numeric, places: number) => Numeric): Builtin["run"] {
  return (_, value?: Atomic, places: Integer = 0) => {
    const number = value === undefined ? undefined : numericOf(value);
    return number === undefined ? undefined : calculate(number, Number(places));
  };
}

export const numberFunctions = [
  builtin({
    signature: "fn:abs($value as xs:numeric?) as xs:numeric?",
    effects: [],
    doc: "Returns $value without its sign.",
    run: onNumber(abs),
  }),
  builtin({
    signature: "fn:ceiling($value as xs:numeric?) as xs:numeric?",
    effects: [],
    doc: "Rounds $value up to a whole number.",
    run: onNumber((value) => round(value, 0, "ceiling")),
  }),
  builtin({
    signature: "fn:floor($value as xs:numeric?) as xs:numeric?",
    effects: [],
    doc: "Rounds $value down to a whole number.",
    run: onNumber((value) => round(value, 0, "floor")),
  }),
  builtin({
    signature: "fn:round($value as xs:numeric?, $precision as xs:integer) as xs:numeric?",
    optional: 1,
    effects: [],
    doc: "Rounds $value to $precision decimal places, or to a whole number. A tie goes up.",
    run: onNumber((value, places) => round(value, places, "half-up")),
  }),
  builtin({
    signature: "fn:round-half-to-even($value as xs:numeric?, $precision as xs:integer) as xs:numeric?",
    optional: 1,
    effects: [],
    doc: "Rounds $value to $precision decimal places, or to a whole number. A tie goes to the even digit.",
    run: onNumber((value, places) => round(value, places, "half-even")),
  }),
  builtin({
    signature: "fn:number($value as xs:anyAtomicType?) as xs:double",
    focus: ".",
    effects: [],
    doc: "Returns $value as a double, or NaN if it is not one.",
    run: (_, value?: Atomic) => (value === undefined ? NaN : numberOrNaN(value)),
  }),
];
