import { divisionByZero } from "../errors.ts";

export type Rounding = "floor" | "ceiling" | "half-up" | "half-even" | "truncate";

/** A quotient that does not end is rounded to this many places, or significant digits if it is below one. */
const DIVISION_DIGITS = 18;

/** Every power of ten up to this one is an exact double. */
const MAX_EXACT_POWER = 22;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_POWER + 1 }, (_, exponent) => 10n ** BigInt(exponent));

const DOUBLE_POWERS = POWERS_OF_TEN.map(Number);
/** A double that is scaled by a power of ten keeps this many digits. */
const EXACT_DIGITS = 15;

function powerOfTen(exponent: number): bigint {
  return exponent <= MAX_EXACT_POWER ? POWERS_OF_TEN[exponent] : 10n ** BigInt(exponent);
}

/** An exact xs:decimal: unscaled × 10^-scale, where the scale is not negative. */
export class Decimal {
  readonly family = "decimal";
  readonly unscaled: bigint;
  readonly scale: number;

  constructor(unscaled: bigint, scale: number) {
    this.unscaled = scale < 0 ? unscaled * powerOfTen(-scale) : unscaled;
    this.scale = Math.max(scale, 0);
  }

  /** The value of a valid xs:decimal literal. */
  static parse(text: string): Decimal {
    const point = text.indexOf(".");
    if (point < 0) return new Decimal(BigInt(text), 0);
    const scale = text.length - point - 1;
    if (text.length <= EXACT_DIGITS)
      return new Decimal(BigInt(Math.round(Number(text) * DOUBLE_POWERS[scale])), scale);
    return new Decimal(BigInt(text.slice(0, point) + text.slice(point + 1)), scale);
  }

  /** The shortest decimal that reads back as the finite double: 0.1 for 0.1e0. */
  static shortest(value: number): Decimal {
    const [mantissa, exponent] = value.toExponential().split("e");
    const { unscaled, scale } = Decimal.parse(mantissa);
    return new Decimal(unscaled, scale - Number(exponent));
  }

  /** Every digit of the finite double. */
  static exactly(value: number): Decimal {
    let halvings = 0;
    for (; !Number.isInteger(value); halvings++) value *= 2;
    return new Decimal(BigInt(value) * 5n ** BigInt(halvings), halvings);
  }

  get type(): "xs:decimal" {
    return "xs:decimal";
  }

  plus(other: Decimal): Decimal {
    const scale = Math.max(this.scale, other.scale);
    return new Decimal(this.unscaledAt(scale) + other.unscaledAt(scale), scale);
  }

  minus(other: Decimal): Decimal {
    return this.plus(other.negated());
  }

  times(other: Decimal): Decimal {
    return new Decimal(this.unscaled * other.unscaled, this.scale + other.scale);
  }

  dividedBy(divisor: Decimal): Decimal {
    const isBelowOne = this.abs().compare(divisor.abs()) < 0;
    const leadingZeros = isBelowOne ? divisor.magnitude() - this.magnitude() : 0;
    const scale = Math.max(DIVISION_DIGITS + leadingZeros, this.scale);
    const quotient = divideRounding(this.unscaledAt(scale + divisor.scale), divisor.unscaled, "half-even");
    return new Decimal(quotient, scale).trimmed();
  }

  wholeQuotient(divisor: Decimal, rounding: Rounding = "truncate"): bigint {
    const scale = Math.max(this.scale, divisor.scale);
    return divideRounding(this.unscaledAt(scale), divisor.unscaledAt(scale), rounding);
  }

  remainder(divisor: Decimal): Decimal {
    return this.minus(divisor.times(new Decimal(this.wholeQuotient(divisor), 0)));
  }

  negated(): Decimal {
    return new Decimal(-this.unscaled, this.scale);
  }

  abs(): Decimal {
    return this.unscaled < 0n ? this.negated() : this;
  }

  compare(other: Decimal): number {
    const scale = Math.max(this.scale, other.scale);
    const left = this.unscaledAt(scale);
    const right = other.unscaledAt(scale);
    return left < right ? -1 : left > right ? 1 : 0;
  }

  /** Keeps `places` digits after the point; a negative count rounds to tens, hundreds and so on. */
  rounded(places: number, rounding: Rounding): Decimal {
    if (places >= this.scale) return this;
    const isFarTooSmall = places < 0 && -places > this.magnitude() + 1 && rounding.startsWith("half");
    if (isFarTooSmall) return new Decimal(0n, 0);
    return new Decimal(divideRounding(this.unscaled, powerOfTen(this.scale - places), rounding), places);
  }

  /** The number of digits before the point; for 0.05 it is -1. */
  magnitude(): number {
    return this.abs().unscaled.toString().length - this.scale;
  }

  toNumber(): number {
    const unscaled = Number(this.unscaled);
    if (Number.isSafeInteger(unscaled) && this.scale <= MAX_EXACT_POWER) {
      return unscaled / DOUBLE_POWERS[this.scale];
    }
    return Number(`${this.unscaled}e-${this.scale}`);
  }

  /** The digits before and after the point, without the sign or needless zeros: "" and "5" for -0.50. */
  digits(): [whole: string, fraction: string] {
    if (this.unscaled === 0n) return ["", ""];
    const digits = this.abs().unscaled.toString().padStart(this.scale, "0");
    const point = digits.length - this.scale;
    let end = digits.length;
    while (end > point && digits[end - 1] === "0") end--;
    return [digits.slice(0, point), digits.slice(point, end)];
  }

  toString(): string {
    const [whole, fraction] = this.digits();
    return `${this.unscaled < 0n ? "-" : ""}${whole || "0"}${fraction && `.${fraction}`}`;
  }

  /** Without trailing zeros, which would pile up in a chain of divisions. */
  private trimmed(): Decimal {
    let { unscaled, scale } = this;
    if (unscaled % 10n !== 0n) return this;
    for (let step = 16; step >= 1; step /= 2) {
      for (; scale >= step && unscaled % powerOfTen(step) === 0n; scale -= step) unscaled /= powerOfTen(step);
    }
    return new Decimal(unscaled, scale);
  }

  private unscaledAt(scale: number): bigint {
    return scale === this.scale ? this.unscaled : this.unscaled * powerOfTen(scale - this.scale);
  }
}

/** "half-up" rounds a tie toward positive infinity, as fn:round does. */
function divideRounding(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  if (divisor === 0n) throw divisionByZero();
  if (rounding === "truncate") return dividend / divisor;
  if (divisor < 0n) return divideRounding(-dividend, -divisor, rounding);
  let floor = dividend / divisor;
  if (floor * divisor > dividend) floor--;
  const twiceRest = 2n * (dividend - floor * divisor);
  if (twiceRest === 0n || rounding === "floor") return floor;
  if (rounding === "ceiling" || twiceRest > divisor) return floor + 1n;
  if (twiceRest < divisor) return floor;
  return rounding === "half-up" ? floor + 1n : floor + (floor & 1n);
}
