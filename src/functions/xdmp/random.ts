import { type Integer, integerOf } from "../../model/atomic/numbers.ts";
import { builtin } from "../../xquery/builtin.ts";
import { nodeCrypto } from "./crypto.ts";

const MAX_UNSIGNED_LONG = 2n ** 64n - 1n;
/** Math.random has 52 random bits, so up to here no value is measurably likelier than another. */
const SMALL_BOUND = 2 ** 32;
const POOL_SIZE = 512;

const pool = new BigUint64Array(POOL_SIZE);
let unused = 0;

export const markLogicRandomFunctions = [
  builtin({
    signature: "xdmp:random($max as xs:unsignedLong) as xs:unsignedLong",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Returns a random integer from 0 to $max inclusive, or one of 64 bits. Below 2^32 it is not fit for secrets.",
    run: (_, max: Integer = MAX_UNSIGNED_LONG) =>
      typeof max === "number" && max < SMALL_BOUND
        ? Math.floor(Math.random() * (max + 1))
        : integerOf(randomBelow(BigInt(max) + 1n)),
  }),
];

function randomBelow(bound: bigint): bigint {
  // Values past the last whole multiple of the bound would favour the small results.
  const limit = ((MAX_UNSIGNED_LONG + 1n) / bound) * bound;
  let bits = random64();
  while (bits >= limit) bits = random64();
  return bits % bound;
}

export function random64(): bigint {
  if (unused === 0) unused = nodeCrypto().randomFillSync(pool).length;
  return pool[--unused];
}
