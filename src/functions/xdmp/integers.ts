import { type Integer, integerOf } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

const BITS = 64;

export const integerFunctions = [
  ...radixFunctions("hex", 16, "0x", /^[0-9a-f]+$/i),
  ...radixFunctions("octal", 8, "0o", /^[0-7]+$/),
  ...radixFunctions("binary", 2, "0b", /^[01]+$/),
  wordFunction("add64", "Adds two 64-bit integers, dropping any overflow.", (x, y) => x + y),
  wordFunction("mul64", "Multiplies two 64-bit integers, dropping any overflow.", (x, y) => x * y),
  wordFunction("and64", "Keeps the bits that are set in both integers.", (x, y) => x & y),
  wordFunction("or64", "Keeps the bits that are set in either integer.", (x, y) => x | y),
  wordFunction("xor64", "Keeps the bits that are set in just one of the integers.", (x, y) => x ^ y),
  builtin({
    signature: "xdmp:not64($x as xs:unsignedLong) as xs:unsignedLong",
    effects: [],
    doc: "Inverts each of the 64 bits.",
    run: (_, x: Integer) => wrap(~BigInt(x)),
  }),
  builtin({
    signature: "xdmp:lshift64($x as xs:unsignedLong, $places as xs:integer) as xs:unsignedLong",
    effects: [],
    doc: "Shifts the 64 bits to the left, or to the right if $places is negative.",
    run: (_, x: Integer, places: Integer) => shiftLeft(x, Number(places)),
  }),
  builtin({
    signature: "xdmp:rshift64($x as xs:unsignedLong, $places as xs:integer) as xs:unsignedLong",
    effects: [],
    doc: "Shifts the 64 bits to the right, or to the left if $places is negative.",
    run: (_, x: Integer, places: Integer) => shiftLeft(x, -Number(places)),
  }),
];

function radixFunctions(name: string, radix: number, literalPrefix: string, syntax: RegExp): Builtin[] {
  return [
    builtin({
      signature: `xdmp:${name}-to-integer($digits as xs:string) as xs:integer`,
      effects: [],
      doc: `Reads an integer written in base ${radix}.`,
      run: (_, digits: string) => {
        if (syntax.test(digits)) return integerOf(BigInt(literalPrefix + digits));
        throw new CoppiceError("XDMP-ARG", `${quote(digits)} is not an integer in base ${radix}`);
      },
    }),
    builtin({
      signature: `xdmp:integer-to-${name}($value as xs:integer) as xs:string`,
      effects: [],
      doc: `Writes an integer in base ${radix}, and a negative one as its 64-bit two's complement.`,
      run: (_, value: Integer) => (value < 0 ? wrap(BigInt(value)) : value).toString(radix),
    }),
  ];
}

function wordFunction(name: string, doc: string, operation: (x: bigint, y: bigint) => bigint): Builtin {
  return builtin({
    signature: `xdmp:${name}($x as xs:unsignedLong, $y as xs:unsignedLong) as xs:unsignedLong`,
    effects: [],
    doc,
    run: (_, x: Integer, y: Integer) => wrap(operation(BigInt(x), BigInt(y))),
  });
}

function shiftLeft(value: Integer, places: number): Integer {
  return Math.abs(places) >= BITS ? 0 : wrap(BigInt(value) << BigInt(places));
}

function wrap(value: bigint): Integer {
  return integerOf(BigInt.asUintN(BITS, value));
}
