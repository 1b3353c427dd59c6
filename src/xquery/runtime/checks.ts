import { Double } from "../../model/atomic/numbers.ts";
import { atomizeLoose } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Atomic, isAtomic, type Item } from "../../model/item.ts";
import { itemAt, lengthOf, type Loose, toSequence } from "../../model/loose.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { convertAtomic, convertLoose, isCoerced, typeMismatch } from "../../model/types/convert.ts";
import { describeType } from "../../model/types/describe.ts";
import { matchesItem, matchesSequence } from "../../model/types/match.ts";

/** A type that a value must have, and how to complain if it does not. */
export interface Expectation {
  readonly type: SequenceType;
  /** Names the value, as in "argument 1 of fn:abs". */
  readonly role: string;
  /** The looser conversions of 1.0-ml apply. */
  readonly lenient?: boolean;
  /** Only a built-in gets the value, so a function that has the type needs no wrapper. */
  readonly isForBuiltin?: boolean;
  /** XPTY0004 unless given. */
  readonly code?: string;
  readonly markLogicCode?: string;
}

export function failCount(
  { type, role, code = "XPTY0004", markLogicCode }: Expectation,
  count: number,
): never {
  const found = count === 0 ? "the empty sequence" : "more than one item";
  throw new CoppiceError(code, `Expected ${describeType(type)} as ${role}, but got ${found}`, {
    markLogicCode,
  });
}

export function atomizeToOne(items: Loose, expectation: Expectation): Atomic | undefined {
  if (items instanceof Double) return items;
  const values = atomizeLoose(items);
  return lengthOf(values) > 1 ? failCount(expectation, 2) : (itemAt(values, 0) as Atomic | undefined);
}

export function requireType(items: Loose, { type, role, code, markLogicCode }: Expectation): void {
  if (matchesSequence(items, type)) return;
  const error = typeMismatch(toSequence(items), type, role, code);
  throw new CoppiceError(error.code, error.message, { markLogicCode });
}

export function convertItems(
  items: Loose,
  { type, role, lenient = false, markLogicCode }: Expectation,
): Loose {
  try {
    return convertLoose(items, type, role, lenient);
  } catch (error) {
    if (!markLogicCode || !(error instanceof CoppiceError) || error.code !== "XPTY0004") throw error;
    throw new CoppiceError(error.code, error.message, { markLogicCode });
  }
}

export function convertItem(item: Item, expectation: Expectation): Item {
  const { item: type } = expectation.type;
  const converted = type.kind === "atomic" && isAtomic(item) ? convertAtomic(item, type.name) : undefined;
  if (converted !== undefined) return converted;
  const fits = (expectation.isForBuiltin === true || !isCoerced(type)) && matchesItem(item, type);
  return fits ? item : itemAt(convertItems(item, expectation), 0);
}
