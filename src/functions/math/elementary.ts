// The W3C's functions pass the empty sequence through. MarkLogic's take exactly one value, and so map over sequences.
import { Double, type Integer } from "../../model/atomic/numbers.ts";
import { cast, castToDouble } from "../../model/cast.ts";
import type { Atomic, Sequence } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

type Unary = readonly [name: string, calculate: (x: number) => number, returns: string];

const IN_BOTH: readonly Unary[] = [
  ["acos", Math.acos, "the arc cosine of $x, in radians"],
  ["asin", Math.asin, "the arc sine of $x, in radians"],
  ["atan", Math.atan, "the arc tangent of $x, in radians"],
  ["cos", Math.cos, "the cosine of $x radians"],
  ["sin", Math.sin, "the sine of $x radians"],
  ["tan", Math.tan, "the tangent of $x radians"],
  ["exp", Math.exp, "e to the power of $x"],
  ["log", Math.log, "the natural logarithm of $x"],
  ["log10", Math.log10, "the base-ten logarithm of $x"],
  ["sqrt", Math.sqrt, "the square root of $x"],
];

const ONLY_W3C: readonly Unary[] = [["exp10", (x) => power(10, x), "ten to the power of $x"]];

const ONLY_MARKLOGIC: readonly Unary[] = [
  ["cosh", Math.cosh, "the hyperbolic cosine of $x"],
  ["sinh", Math.sinh, "the hyperbolic sine of $x"],
  ["tanh", Math.tanh, "the hyperbolic tangent of $x"],
  ["cot", (x) => 1 / Math.tan(x), "the cotangent of $x radians"],
  ["ceil", Math.ceil, "$x rounded up to a whole number"],
  ["floor", Math.floor, "$x rounded down to a whole number"],
  ["fabs", Math.abs, "$x without its sign"],
  ["degrees", (x) => (x * 180) / Math.PI, "$x radians in degrees"],
  ["radians", (x) => (x * Math.PI) / 180, "$x degrees in radians"],
];

/** IEEE 754 gives 1 in two cases where JavaScript gives NaN. */
function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

/** In two steps, because the power of two may be out of range when the product is not. */
function timesPowerOfTwo(x: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return x === 0 ? x : x * 2 ** half * 2 ** (exponent - half);
}

function mantissaAndExponent(x: number): Sequence {
  if (x === 0 || !Number.isFinite(x)) return [new Double(x), 0];
  const estimate = Math.floor(Math.log2(Math.abs(x)));
  const exponent = estimate + Number(Math.abs(timesPowerOfTwo(x, -estimate)) >= 1);
  return [new Double(timesPowerOfTwo(x, -exponent)), exponent];
}

function functionsOf(prefix: string, operand: string, unary: readonly Unary[]): Builtin[] {
  return [
    ...unary.map(([name, calculate, returns]) =>
      builtin({
        signature: `${prefix}:${name}($x as ${operand}) as ${operand}`,
        effects: [],
        doc: `Returns ${returns}.`,
        run: (_, x?: number) => (x === undefined ? undefined : calculate(x)),
      }),
    ),
    builtin({
      signature: `${prefix}:pi() as xs:double`,
      effects: [],
      doc: "Returns π.",
      run: () => Math.PI,
    }),
    builtin({
      signature: `${prefix}:atan2($y as xs:double, $x as xs:double) as xs:double`,
      effects: [],
      doc: "Returns the angle of the point ($x, $y), in radians.",
      run: (_, y: number, x: number) => Math.atan2(y, x),
    }),
    builtin({
      signature: `${prefix}:pow($x as ${operand}, $y as xs:numeric) as ${operand}`,
      effects: [],
      doc: "Returns $x to the power of $y.",
      run: (_, x: number | undefined, y: Atomic) => (x === undefined ? undefined : power(x, castToDouble(y))),
    }),
  ];
}

export const elementaryMathFunctions = [
  ...functionsOf("w3c-math", "xs:double?", [...IN_BOTH, ...ONLY_W3C]),
  ...functionsOf("math", "xs:double", [...IN_BOTH, ...ONLY_MARKLOGIC]),
  builtin({
    signature: "math:fmod($x as xs:double, $y as xs:double) as xs:double",
    effects: [],
    doc: "Returns the remainder of $x divided by $y.",
    run: (_, x: number, y: number) => x % y,
  }),
  builtin({
    signature: "math:ldexp($x as xs:double, $exponent as xs:integer) as xs:double",
    effects: [],
    doc: "Returns $x times two to the power of $exponent.",
    run: (_, x: number, exponent: Integer) => timesPowerOfTwo(x, Number(exponent)),
  }),
  builtin({
    signature: "math:frexp($x as xs:double) as xs:numeric+",
    effects: [],
    doc: "Returns the mantissa of $x, from 0.5 up to 1, and then its exponent of two.",
    run: (_, x: number) => mantissaAndExponent(x),
  }),
  builtin({
    signature: "math:modf($x as xs:double) as xs:numeric+",
    effects: [],
    doc: "Returns the fraction of $x, and then its whole part.",
    run: (_, x: number) => [new Double(x % 1), cast(new Double(x), "xs:integer")],
  }),
];
