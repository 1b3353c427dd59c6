import { XArray } from "../../model/array.ts";
import { addIntegers, subtractIntegers } from "../../model/atomic/integer-arithmetic.ts";
import { type Integer, numericOf, toNumber } from "../../model/atomic/numbers.ts";
import { effectiveBooleanValue, itemBooleanValue } from "../../model/boolean-value.ts";
import type { Collation } from "../../model/collation.ts";
import { compareNumbers, sameValue } from "../../model/compare.ts";
import { type Atomic, isNode, type Item, type Sequence } from "../../model/item.ts";
import { mapKey } from "../../model/keys.ts";
import {
  isBareItem,
  itemAt,
  itemAtPosition,
  lengthOf,
  type Loose,
  pushAll,
  toSequence,
} from "../../model/loose.ts";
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

export function predicateHolds(value: Loose, position: number, lenient: boolean): boolean {
  if (typeof value === "boolean") return value;
  const wanted = wantedPosition(value);
  return wanted === undefined ? truthOfLoose(value, lenient) : wanted === position;
}

/** Applies a predicate that has the same value for every item. */
export function selectByValue(items: Loose, value: Loose, lenient: boolean): Loose {
  const wanted = wantedPosition(value);
  if (wanted !== undefined) return itemAtPosition(items, wanted);
  return lengthOf(items) > 0 && truthOfLoose(value, lenient) ? items : undefined;
}

function wantedPosition(value: Loose): number | undefined {
  if (typeof value === "number") return value;
  return lengthOf(value) === 1 ? positionOf(itemAt(value, 0)) : undefined;
}

export function truthOfLoose(value: Loose, lenient: boolean): boolean {
  if (typeof value !== "object") return Boolean(value);
  if (isBareItem(value)) return itemBooleanValue(value, lenient);
  return (value.length > 0 && isNode(itemAt(value, 0))) || effectiveBooleanValue(toSequence(value), lenient);
}

export function switchMatches(
  operand: Atomic | undefined,
  value: Atomic | undefined,
  collation: Collation,
): boolean {
  if (operand === value) return true;
  return operand !== undefined && value !== undefined && sameValue(operand, value, collation);
}

export function makeMap(entries: [Atomic, Loose][]): XMap {
  const map = XMap.from(entries);
  if (map.size === entries.length) return map;
  const seen = new Set<unknown>();
  const repeated = entries.find(([key]) => seen.size === seen.add(mapKey(key)).size);
  return fail("XQDY0137", `A map constructor has the key ${quote(String(repeated?.[0]))} twice`);
}

/** `bases?keys`. The keys are atomized. */
export function lookUp(bases: Loose, keys: Loose): Loose {
  if (isBareItem(bases) && isBareItem(keys)) return lookupBase(bases).invoke(keys);
  const found: Item[] = [];
  for (const base of toSequence(bases)) {
    const container = lookupBase(base);
    for (let index = 0; index < lengthOf(keys); index++) {
      const value = container.invoke(itemAt(keys, index));
      if (lengthOf(bases) === 1 && lengthOf(keys) === 1) return value;
      pushAll(found, value);
    }
  }
  return found;
}

/** `bases?*`. */
export function lookUpAll(bases: Loose): Sequence {
  const found: Item[] = [];
  for (let index = 0; index < lengthOf(bases); index++) {
    const base = lookupBase(itemAt(bases, index));
    if (base instanceof XMap) base.forEach((_, value) => pushAll(found, value));
    else for (let position = 1; position <= base.size; position++) pushAll(found, base.find(position));
  }
  return found;
}

function lookupBase(item: Item): XMap | XArray {
  if (item instanceof XMap || item instanceof XArray) return item;
  return fail("XPTY0004", `The ? operator needs a map or an array, but got ${describeItem(item)}`);
}
