import { XArray } from "../../model/array.ts";
import { addIntegers, subtractIntegers } from "../../model/atomic/integer-arithmetic.ts";
import { type Integer, numericOf, toNumber } from "../../model/atomic/numbers.ts";
import { effectiveBooleanValue } from "../../model/boolean-value.ts";
import type { Collation } from "../../model/collation.ts";
import { compareNumbers, sameValue } from "../../model/compare.ts";
import { type Atomic, EMPTY, type Item, type Sequence } from "../../model/item.ts";
import { mapKey } from "../../model/keys.ts";
import { XMap } from "../../model/map.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import type { LazyItems } from "../builtin.ts";
import { fail } from "./errors.ts";

/** A longer range can be looped over and counted, but not kept. */
const MAX_STORED_RANGE = 100_000_000;

export function countItems(items: LazyItems): number {
  return items.count?.() ?? Array.from(items).length;
}

export function rangeSize(from: Integer, to: Integer): Integer {
  return from > to ? 0 : addIntegers(subtractIntegers(to, from), 1);
}

export function rangeItems(from: Integer, to: Integer): Sequence {
  const size = rangeSize(from, to);
  if (size > MAX_STORED_RANGE)
    fail("XPDY0130", `A range of ${size} items is too long to keep: the limit is ${MAX_STORED_RANGE}`);
  const items: Item[] = [];
  for (let offset = 0; offset < size; offset++) items.push(addIntegers(from, offset));
  return items;
}

/** The position that a number selects, which is 0 if it is not whole; undefined for any other item. */
export function positionOf(item: Item): number | undefined {
  const number = numericOf(item);
  if (number === undefined) return undefined;
  const position = toNumber(number);
  return Number.isSafeInteger(position) && compareNumbers(number, position) === 0 ? position : 0;
}

export function predicateHolds(value: Sequence, position: number, lenient: boolean): boolean {
  const wanted = value.length === 1 ? positionOf(value[0]) : undefined;
  return wanted === undefined ? effectiveBooleanValue(value, lenient) : wanted === position;
}

/** Applies a predicate that has the same value for every item. */
export function selectByValue(items: Sequence, value: Sequence, lenient: boolean): Sequence {
  const wanted = value.length === 1 ? positionOf(value[0]) : undefined;
  if (wanted !== undefined) return wanted >= 1 && wanted <= items.length ? [items[wanted - 1]] : EMPTY;
  return items.length > 0 && effectiveBooleanValue(value, lenient) ? items : EMPTY;
}

export function switchMatches(
  operand: Atomic | undefined,
  value: Atomic | undefined,
  collation: Collation,
): boolean {
  return operand === undefined || value === undefined
    ? operand === value
    : sameValue(operand, value, collation);
}

export function makeMap(entries: [Atomic, Sequence][]): XMap {
  const map = XMap.from(entries);
  if (map.size === entries.length) return map;
  const seen = new Set<unknown>();
  const repeated = entries.find(([key]) => seen.size === seen.add(mapKey(key)).size);
  return fail("XQDY0137", `A map constructor has the key ${quote(String(repeated?.[0]))} twice`);
}

/** The `?` operator. Without keys it is `?*`. */
export function lookUp(bases: Sequence, keys: readonly Atomic[] | undefined): Sequence {
  if (bases.length === 1 && keys?.length === 1) return valueAt(lookupBase(bases[0]), keys[0]);
  return bases.map(lookupBase).flatMap((base) => {
    if (keys) return keys.flatMap((key) => valueAt(base, key));
    return base instanceof XMap ? base.entries().flatMap(([, value]) => value) : base.members().flat();
  });
}

function valueAt(base: XMap | XArray, key: Atomic): Sequence {
  return base instanceof XMap ? (base.get(key) ?? EMPTY) : base.call([key]);
}

function lookupBase(item: Item): XMap | XArray {
  if (item instanceof XMap || item instanceof XArray) return item;
  return fail("XPTY0004", `The ? operator needs a map or an array, but got ${describeItem(item)}`);
}
