import type { Item } from "../item.ts";
import { Decimal } from "./decimal.ts";
import type { AtomicType } from "./types.ts";

/** A number when it is a safe integer, and never -0; a bigint only beyond that range. */
export type Integer = number | bigint;

/** What arithmetic works on and returns. */
export type Numeric = Integer | Decimal | Float | Double;

export class Double {
  readonly family = "double";
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  get type(): "xs:double" {
    return "xs:double";
  }

  toString(): string {
    return formatDouble(this.value);
  }
}

export class Float {
  readonly family = "float";
  readonly value: number;

  constructor(value: number) {
    this.value = Math.fround(value);
  }

  get type(): "xs:float" {
    return "xs:float";
  }

  /** The double with the fewest digits that rounds to this float. */
  shortest(): number {
    for (let digits = 1; Number.isFinite(this.value) && this.value !== 0; digits++) {
      const candidate = Number(this.value.toPrecision(digits));
      if (Math.fround(candidate) === this.value) return candidate;
    }
    return this.value;
  }

  toString(): string {
    return formatDouble(this.shortest());
  }
}

/** A value of a subtype of xs:integer, such as xs:unsignedLong. */
export class DerivedInteger {
  readonly family = "integer";
  readonly type: AtomicType;
  readonly value: Integer;

  constructor(type: AtomicType, value: Integer) {
    this.type = type;
    this.value = value;
  }

  toString(): string {
    return String(this.value);
  }
}

/** The canonical form of an xs:double. */
export function formatDouble(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e-6 && size < 1e6) return String(value);
  if (size === 0) return Object.is(value, -0) ? "-0" : "0";
  if (!Number.isFinite(value)) return value > 0 ? "INF" : value < 0 ? "-INF" : "NaN";
  const [mantissa, exponent] = value.toExponential().split("e");
  return `${mantissa.includes(".") ? mantissa : `${mantissa}.0`}E${Number(exponent)}`;
}

export function integerOf(value: bigint): Integer {
  return value >= -9007199254740991n && value <= 9007199254740991n ? Number(value) : value;
}

/** `value` must be finite. */
export function truncateToInteger(value: number): Integer {
  const whole = Math.trunc(value) + 0;
  return Number.isSafeInteger(whole) ? whole : BigInt(whole);
}

export function isInteger(item: Item): item is Integer {
  return typeof item === "number" || typeof item === "bigint";
}

/** The item as a number of one of the four basic types, or undefined if it is no number. */
export function numericOf(item: Item): Numeric | undefined {
  if (typeof item !== "object") return isInteger(item) ? item : undefined;
  switch (item.family) {
    case "double":
    case "decimal":
    case "float":
      return item;
    case "integer":
      return item.value;
    default:
      return undefined;
  }
}

export function toNumber(value: Numeric): number {
  if (typeof value !== "object") return Number(value);
  return value.family === "decimal" ? value.toNumber() : value.value;
}

/** The exact value. A float or double must be finite. */
export function toDecimal(value: Numeric): Decimal {
  if (typeof value !== "object") return new Decimal(BigInt(value), 0);
  return value.family === "decimal" ? value : Decimal.exactly(value.value);
}

export function isFloating(value: Item): value is Double | Float {
  return typeof value === "object" && (value.family === "double" || value.family === "float");
}

export function isNaNValue(item: Item): boolean {
  return isFloating(item) && Number.isNaN(item.value);
}

export function isZeroOrNaN(value: Numeric): boolean {
  if (typeof value !== "object") return value === 0;
  return value.family === "decimal" ? value.unscaled === 0n : !value.value;
}

/** The type that two operands are promoted to. */
export function promotedFamily(a: Numeric, b: Numeric): "integer" | "decimal" | "float" | "double" {
  const left = typeof a === "object" ? a.family : "integer";
  const right = typeof b === "object" ? b.family : "integer";
  if (left === right) return left;
  if (left === "double" || right === "double") return "double";
  return left === "float" || right === "float" ? "float" : "decimal";
}
