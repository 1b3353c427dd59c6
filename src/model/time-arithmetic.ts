import type { Operator } from "./arithmetic.ts";
import { DATE_TIME_FIELDS, DateTime } from "./atomic/date-time.ts";
import { Decimal } from "./atomic/decimal.ts";
import { dayTimeDuration, Duration } from "./atomic/duration.ts";
import { isFloating, type Numeric, numericOf, toDecimal } from "./atomic/numbers.ts";
import { areOnOneTimeline } from "./compare.ts";
import { CoppiceError } from "./errors.ts";
import type { Atomic } from "./item.ts";

/** Arithmetic on dates, times and durations. Undefined where the operator does not apply. */
export function timeArithmetic(operator: Operator, a: Atomic, b: Atomic): Atomic | undefined {
  switch (operator) {
    case "+":
      return isOrderedDuration(b) ? plus(a, b) : isOrderedDuration(a) ? plus(b, a) : undefined;
    case "-":
      if (a instanceof DateTime && b instanceof DateTime && areOnOneTimeline(a, b)) {
        return dayTimeDuration(a.nanosecondsSince(b));
      }
      return isOrderedDuration(b) ? plus(a, b.negated()) : undefined;
    case "*":
      return isOrderedDuration(a) ? times(a, b) : isOrderedDuration(b) ? times(b, a) : undefined;
    case "div":
      return isOrderedDuration(a) ? dividedBy(a, b) : undefined;
    default:
      return undefined;
  }
}

/** Only the two subtypes have an order and arithmetic. */
export function isOrderedDuration(value: Atomic): value is Duration {
  return value instanceof Duration && value.type !== "xs:duration";
}

function plus(start: Atomic, duration: Duration): Atomic | undefined {
  if (start instanceof Duration && start.type === duration.type) {
    return new Duration(start.type, start.months + duration.months, start.nanoseconds + duration.nanoseconds);
  }
  if (!(start instanceof DateTime)) return undefined;
  const has = DATE_TIME_FIELDS[start.type];
  const hasDate = has.year && has.day;
  if (duration.type === "xs:yearMonthDuration")
    return hasDate ? start.plusMonths(duration.months) : undefined;
  return hasDate || has.time ? start.plusNanoseconds(duration.nanoseconds) : undefined;
}

function times(duration: Duration, operand: Atomic): Duration | undefined {
  const number = numericOf(operand);
  if (number === undefined) return undefined;
  const factor = finiteFactor(number);
  if (factor === undefined) throw new CoppiceError("FODT0002", "Cannot multiply a duration by infinity");
  return withLength(duration, lengthOf(duration).times(factor).rounded(0, "half-up").unscaled);
}

function dividedBy(duration: Duration, operand: Atomic): Atomic | undefined {
  if (operand instanceof Duration && operand.type === duration.type) {
    return lengthOf(duration).dividedBy(lengthOf(operand));
  }
  const number = numericOf(operand);
  if (number === undefined) return undefined;
  const divisor = finiteFactor(number);
  if (divisor?.unscaled === 0n) throw new CoppiceError("FODT0002", "Cannot divide a duration by zero");
  return withLength(
    duration,
    divisor === undefined ? 0n : lengthOf(duration).wholeQuotient(divisor, "half-up"),
  );
}

/** Undefined for an infinity. */
function finiteFactor(number: Numeric): Decimal | undefined {
  if (!isFloating(number)) return toDecimal(number);
  if (Number.isNaN(number.value)) throw new CoppiceError("FOCA0005", "Cannot scale a duration by NaN");
  return Number.isFinite(number.value) ? Decimal.shortest(number.value) : undefined;
}

/** In months or in nanoseconds, by the duration's type. */
function lengthOf(duration: Duration): Decimal {
  return toDecimal(duration.type === "xs:yearMonthDuration" ? duration.months : duration.nanoseconds);
}

function withLength({ type }: Duration, length: bigint): Duration {
  return type === "xs:yearMonthDuration" ? new Duration(type, Number(length), 0n) : dayTimeDuration(length);
}
