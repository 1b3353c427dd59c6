// Each operation tries doubles first: a result within the safe range is exact.
// Adding 0 turns -0, which is no xs:integer, into 0.
import { divisionByZero } from "../errors.ts";
import { type Integer, integerOf } from "./numbers.ts";

function isSafe(value: number): boolean {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

export function addIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number" && isSafe(a + b)) return a + b;
  return integerOf(BigInt(a) + BigInt(b));
}

export function subtractIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number" && isSafe(a - b)) return a - b;
  return integerOf(BigInt(a) - BigInt(b));
}

export function multiplyIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === "number" && typeof b === "number" && isSafe(a * b)) return a * b + 0;
  return integerOf(BigInt(a) * BigInt(b));
}

/** idiv. */
export function divideIntegers(a: Integer, b: Integer): Integer {
  if (b === 0) throw divisionByZero();
  if (typeof a === "number" && typeof b === "number") return Math.trunc(a / b) + 0;
  return integerOf(BigInt(a) / BigInt(b));
}

export function moduloIntegers(a: Integer, b: Integer): Integer {
  if (b === 0) throw divisionByZero();
  if (typeof a === "number" && typeof b === "number") return (a % b) + 0;
  return integerOf(BigInt(a) % BigInt(b));
}

export function negateInteger(value: Integer): Integer {
  return typeof value === "number" ? 0 - value : -value;
}
