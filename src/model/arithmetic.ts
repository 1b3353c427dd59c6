import { Decimal } from "./atomic/decimal.ts";
import {
  addIntegers,
  divideIntegers,
  moduloIntegers,
  multiplyIntegers,
  negateInteger,
  subtractIntegers,
} from "./atomic/integer-arithmetic.ts";
import {
  Double,
  Float,
  formatDouble,
  type Integer,
  integerOf,
  type Numeric,
  numericOf,
  promotedFamily,
  toDecimal,
  toNumber,
  truncateToInteger,
} from "./atomic/numbers.ts";
import { typeOf } from "./atomic/types.ts";
import { textToDouble } from "./cast.ts";
import { CoppiceError, divisionByZero } from "./errors.ts";
import type { Atomic } from "./item.ts";
import { combineMaps, invertMap } from "./map-operators.ts";
import { MutableMap } from "./marklogic-values.ts";
import { timeArithmetic } from "./time-arithmetic.ts";

export type Operator = "+" | "-" | "*" | "div" | "idiv" | "mod";

interface Operation {
  readonly operator: Operator;
  readonly onIntegers: (a: Integer, b: Integer) => Numeric;
  readonly onDecimals: (a: Decimal, b: Decimal) => Numeric;
  readonly onDoubles: (a: number, b: number) => number;
}

const ADD: Operation = {
  operator: "+",
  onIntegers: addIntegers,
  onDecimals: (a, b) => a.plus(b),
  onDoubles: (a, b) => a + b,
};

const SUBTRACT: Operation = {
  operator: "-",
  onIntegers: subtractIntegers,
  onDecimals: (a, b) => a.minus(b),
  onDoubles: (a, b) => a - b,
};

const MULTIPLY: Operation = {
  operator: "*",
  onIntegers: multiplyIntegers,
  onDecimals: (a, b) => a.times(b),
  onDoubles: (a, b) => a * b,
};

const DIVIDE: Operation = {
  operator: "div",
  onIntegers: (a, b) =>
    moduloIntegers(a, b) === 0 ? toDecimal(divideIntegers(a, b)) : toDecimal(a).dividedBy(toDecimal(b)),
  onDecimals: (a, b) => a.dividedBy(b),
  onDoubles: (a, b) => a / b,
};

const INTEGER_DIVIDE: Operation = {
  operator: "idiv",
  onIntegers: divideIntegers,
  onDecimals: (a, b) => integerOf(a.wholeQuotient(b)),
  onDoubles: (a, b) => {
    if (b === 0) throw divisionByZero();
    return a / b;
  },
};

const MODULO: Operation = {
  operator: "mod",
  onIntegers: moduloIntegers,
  onDecimals: (a, b) => a.remainder(b),
  onDoubles: (a, b) => a % b,
};

export function add(a: Atomic, b: Atomic): Atomic {
  if (a instanceof Double && b instanceof Double) return new Double(a.value + b.value);
  return typeof a === "number" && typeof b === "number" ? addIntegers(a, b) : calculate(ADD, a, b);
}

export function subtract(a: Atomic, b: Atomic): Atomic {
  if (a instanceof Double && b instanceof Double) return new Double(a.value - b.value);
  return typeof a === "number" && typeof b === "number" ? subtractIntegers(a, b) : calculate(SUBTRACT, a, b);
}

export function multiply(a: Atomic, b: Atomic): Atomic {
  if (a instanceof Double && b instanceof Double) return new Double(a.value * b.value);
  return typeof a === "number" && typeof b === "number" ? multiplyIntegers(a, b) : calculate(MULTIPLY, a, b);
}

export function divide(a: Atomic, b: Atomic): Atomic {
  if (a instanceof Double && b instanceof Double) return new Double(a.value / b.value);
  return calculate(DIVIDE, a, b);
}

export function integerDivide(a: Atomic, b: Atomic): Atomic {
  if (typeof a === "number" && typeof b === "number") return divideIntegers(a, b);
  const quotient = calculate(INTEGER_DIVIDE, a, b);
  if (!(quotient instanceof Double || quotient instanceof Float)) return quotient;
  if (Number.isFinite(quotient.value)) return truncateToInteger(quotient.value);
  throw new CoppiceError("FOAR0002", `The quotient is ${formatDouble(quotient.value)}, which is no integer`);
}

export function modulo(a: Atomic, b: Atomic): Atomic {
  return typeof a === "number" && typeof b === "number" ? moduloIntegers(a, b) : calculate(MODULO, a, b);
}

export function negate(value: Atomic): Atomic {
  return value instanceof MutableMap ? invertMap(value) : negateNumber(unaryPlus(value));
}

export function negateNumber(value: Numeric): Numeric {
  if (typeof value !== "object") return negateInteger(value);
  if (value.family === "decimal") return value.negated();
  return value.family === "double" ? new Double(-value.value) : new Float(-value.value);
}

export function unaryPlus(value: Atomic): Numeric {
  return numericOperand(value) ?? unsupported(`a sign to ${typeOf(value)}`);
}

/** The value as a number, reading an untyped one as a double; undefined if it is of another type. */
export function numericOperand(value: Atomic): Numeric | undefined {
  if (typeof value === "object" && value.family === "untypedAtomic")
    return new Double(textToDouble(value.value));
  return numericOf(value);
}

function calculate(operation: Operation, a: Atomic, b: Atomic): Atomic {
  if (a instanceof Decimal && b instanceof Decimal) return operation.onDecimals(a, b);
  if (typeof a === "number" && b instanceof Double) return new Double(operation.onDoubles(a, b.value));
  if (a instanceof Double && typeof b === "number") return new Double(operation.onDoubles(a.value, b));
  const left = numericOperand(a);
  const right = numericOperand(b);
  if (left !== undefined && right !== undefined) return calculateNumbers(operation, left, right);
  const { operator } = operation;
  const result =
    a instanceof MutableMap && b instanceof MutableMap
      ? combineMaps(operator, a, b)
      : timeArithmetic(operator, left ?? a, right ?? b);
  return result ?? unsupported(`${operator} to ${typeOf(a)} and ${typeOf(b)}`);
}

function calculateNumbers(operation: Operation, a: Numeric, b: Numeric): Numeric {
  if (typeof a !== "object" && typeof b !== "object") return operation.onIntegers(a, b);
  switch (promotedFamily(a, b)) {
    case "double":
      return new Double(operation.onDoubles(toNumber(a), toNumber(b)));
    case "float":
      return new Float(operation.onDoubles(Math.fround(toNumber(a)), Math.fround(toNumber(b))));
    default:
      return operation.onDecimals(toDecimal(a), toDecimal(b));
  }
}

function unsupported(what: string): never {
  throw new CoppiceError("XPTY0004", `Cannot apply ${what}`, { markLogicCode: "XDMP-EXPR" });
}
