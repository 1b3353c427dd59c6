// Between items and the unboxed values of the calling convention in builtin.ts.
import { DerivedInteger, Double, type Integer } from "../../model/atomic/numbers.ts";
import type { DerivedString } from "../../model/atomic/strings.ts";
import { EMPTY, type Item, type Sequence } from "../../model/item.ts";
import { type Loose, toSequence } from "../../model/loose.ts";
import type { ItemType, SequenceType } from "../../model/sequence-type.ts";
import { isEmpty, isOfType, mayBeMany } from "../inference/static-type.ts";

/** Whether a built-in gets a value of a subtype without its box. */
export function isPassedBare(item: ItemType): boolean {
  return item.kind === "atomic" && (item.name === "xs:string" || isOfType(item, "xs:integer"));
}

export function isDerivedInteger(item: ItemType): item is Extract<ItemType, { kind: "atomic" }> {
  return item.kind === "atomic" && item.name !== "xs:integer" && isOfType(item, "xs:integer");
}

function bare(item: Item): Item {
  return typeof item === "object" ? (item as DerivedString | DerivedInteger | Double).value : item;
}

export function allBare(items: Sequence): Sequence {
  return items.some((item) => typeof item === "object") ? items.map(bare) : items;
}

export function unboxArgument(items: Sequence, type: SequenceType): unknown {
  if (mayBeMany(type)) return isPassedBare(type.item) ? allBare(items) : items;
  return items.length > 0 && (isPassedBare(type.item) || isOfType(type.item, "xs:double"))
    ? bare(items[0])
    : items[0];
}

export function boxResult(result: unknown, type: SequenceType): Sequence {
  const { item } = type;
  if (result === undefined || isEmpty(type)) return EMPTY;
  if (!mayBeMany(type) && isOfType(item, "xs:double")) return [new Double(result as number)];
  const items = toSequence(result as Loose);
  return isDerivedInteger(item)
    ? items.map((value) => new DerivedInteger(item.name, value as Integer))
    : items;
}
