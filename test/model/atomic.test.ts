import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { add, divide, integerDivide, modulo, multiply, subtract } from "../../src/model/arithmetic.ts";
import { dateOfEpochDay, epochDay } from "../../src/model/atomic/calendar.ts";
import type { DateTime } from "../../src/model/atomic/date-time.ts";
import { Decimal } from "../../src/model/atomic/decimal.ts";
import { Double, integerOf } from "../../src/model/atomic/numbers.ts";
import { castText, textToDouble } from "../../src/model/cast.ts";

const settings = { seed: 1, numRuns: 1000 };

describe("integers", () => {
  const nearLimit = fc.bigInt(-4n, 4n).chain((step) => fc.constantFrom(2n ** 53n + step, step - 2n ** 53n));
  const integer = fc.oneof(fc.bigInt(-9n, 9n), nearLimit, fc.bigInt(-(2n ** 30n), 2n ** 30n), fc.bigInt());

  test.each([
    ["+", add, (a: bigint, b: bigint) => a + b],
    ["-", subtract, (a: bigint, b: bigint) => a - b],
    ["*", multiply, (a: bigint, b: bigint) => a * b],
    ["idiv", integerDivide, (a: bigint, b: bigint) => a / b],
    ["mod", modulo, (a: bigint, b: bigint) => a % b],
  ])("%s is exact, and gives a bigint only beyond the safe range", (_, operation, exact) => {
    const property = fc.property(integer, integer, (a, b) => {
      fc.pre(b !== 0n);
      return Object.is(operation(integerOf(a), integerOf(b)), integerOf(exact(a, b)));
    });
    fc.assert(property, settings);
  });
});

describe("decimals", () => {
  const decimal = fc
    .tuple(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.nat(12))
    .map(([unscaled, scale]) => new Decimal(unscaled, scale));

  test("division undoes multiplication, and subtraction undoes addition", () => {
    const property = fc.property(decimal, decimal, (a, b) => {
      fc.pre(b.unscaled !== 0n);
      expect(String(divide(multiply(a, b), b))).toBe(String(a));
      expect(String(subtract(add(a, b), b))).toBe(String(a));
    });
    fc.assert(property, settings);
  });

  test("convert to the nearest double", () => {
    fc.assert(
      fc.property(decimal, (value) => value.toNumber() === Number(String(value))),
      settings,
    );
  });
});

describe("doubles", () => {
  test("read back from their canonical form", () => {
    fc.assert(
      fc.property(fc.double(), (value) => Object.is(textToDouble(String(new Double(value))), value)),
      settings,
    );
  });

  test("are parsed as JavaScript parses them", () => {
    const text = fc.stringMatching(/^-?\d{1,10}(\.\d{0,10})?$/);
    fc.assert(
      fc.property(text, (digits) => Object.is(textToDouble(digits), Number(digits))),
      settings,
    );
  });
});

describe("dates", () => {
  test("agree with JavaScript's", () => {
    const date = fc.date({ min: new Date("0000-01-01Z"), max: new Date("9999-12-31Z"), noInvalidDate: true });
    const property = fc.property(date, (moment) => {
      const value = castText(moment.toISOString(), "xs:dateTime") as DateTime;
      expect(value.instant * 1000 + value.nanoseconds / 1e6).toBe(moment.getTime());
      expect(String(value)).toBe(moment.toISOString().replace(/\.?0*Z$/, "Z"));
    });
    fc.assert(property, settings);
  });

  test("every day of a 400-year cycle around year 0 converts both ways", () => {
    const days = Array.from({ length: 146_097 }, (_, index) => epochDay(-200, 1, 1) + index);
    const wrong = days.filter((days) => {
      const { year, month, day } = dateOfEpochDay(days);
      const expected = new Date(days * 86_400_000);
      return (
        year !== expected.getUTCFullYear() ||
        day !== expected.getUTCDate() ||
        epochDay(year, month, day) !== days
      );
    });
    expect(wrong).toEqual([]);
  });
});
