// A whole sequence, as generated code has it in hand.
import { EMPTY } from "../../model/item.ts";
import { itemAt, lengthOf, toSequence } from "../../model/loose.ts";
import { EMPTY_SEQUENCE, type ItemType, type SequenceType } from "../../model/sequence-type.ts";
import { isOfType, isOne, isUntyped, many, mayBeMany, one, optional } from "../inference/static-type.ts";
import type { Code } from "./code.ts";
import {
  asBare,
  asItem,
  asRow,
  doubleValue,
  itemValue,
  leafOf,
  rowValue,
  untypedValue,
  type Value,
} from "./value.ts";

export type Held = HeldValue | HeldMany;

/** At most one item. An absent one has the row -1, or else the code `undefined`. */
export interface HeldValue {
  readonly shape: "one" | "optional";
  readonly value: Value;
}

interface HeldMany {
  readonly shape: "many";
  /** Names a `Loose`. */
  readonly items: string;
  /** That is known to be an array. */
  readonly isArray: boolean;
  readonly item: ItemType;
}

/** Variables that any sequence of some type can be assigned to. */
interface Slot {
  readonly held: Held;
  assign(source: Held): void;
}

export const NOTHING: HeldValue = { shape: "optional", value: itemValue("undefined", EMPTY_SEQUENCE.item) };

export function heldOne(value: Value): HeldValue {
  return { shape: "one", value };
}

export function heldArray(array: string, item: ItemType): HeldMany {
  return { shape: "many", items: array, isArray: true, item };
}

export function heldLoose(items: string, item: ItemType): HeldMany {
  return { shape: "many", items, isArray: false, item };
}

export function typeOfHeld(held: Held): SequenceType {
  return held.shape === "many" ? many(held.item) : (held.shape === "one" ? one : optional)(held.value.type);
}

export function isPresent(held: HeldValue): string {
  if (held.shape === "one") return "true";
  if (held.value.form === "row") return `${held.value.row} >= 0`;
  const leaf = leafOf(held.value);
  return leaf ? `${leaf.row} >= 0` : `${held.value.code} !== undefined`;
}

export function sizeOf(code: Code, held: Held): string {
  if (held.shape !== "many") return ifPresent(held, "1", "0");
  return held.isArray ? `${held.items}.length` : code.call(lengthOf, held.items);
}

/** An expression that is `present`, or `absent` if there is no item. */
export function ifPresent(held: HeldValue, present: string, absent = "undefined"): string {
  return held.shape === "one" ? present : `(${isPresent(held)} ? ${present} : ${absent})`;
}

export function forEachHeld(code: Code, held: Held, consume: (value: Value) => void): void {
  if (held.shape === "many") {
    code.count("0", code.define(sizeOf(code, held)), (index) => {
      const item = held.isArray ? `${held.items}[${index}]` : code.call(itemAt, held.items, index);
      consume(itemValue(code.define(item), held.item));
    });
  } else if (held.shape === "one") consume(held.value);
  else if (held !== NOTHING) code.when(isPresent(held), () => consume(held.value));
}

/** The sequence must have at most one item. */
export function asSingle(code: Code, held: Held): HeldValue {
  if (held.shape !== "many") return held;
  const { items, isArray } = held;
  const first = isArray
    ? `${items}[0]`
    : `typeof ${items} === "object" ? ${code.call(itemAt, items, "0")} : ${items}`;
  return { shape: "optional", value: itemValue(code.define(first), held.item) };
}

export function asArray(code: Code, held: Held): string {
  if (held.shape === "many") return held.isArray ? held.items : code.call(toSequence, held.items);
  return held === NOTHING
    ? code.constant(EMPTY)
    : ifPresent(held, `[${asItem(code, held.value)}]`, code.constant(EMPTY));
}

export function asLoose(code: Code, held: Held): string {
  return held.shape === "many" ? held.items : asOptionalItem(code, held);
}

/** The item or `undefined`. The sequence must have at most one item. */
export function asOptionalItem(code: Code, held: Held): string {
  const single = asSingle(code, held);
  return single.value.form === "item" ? single.value.code : ifPresent(single, asItem(code, single.value));
}

/** The sequence, which must have the type, as one JavaScript value: a bare double, or else a `Loose`. */
export function pack(code: Code, held: Held, type: SequenceType): string {
  if (mayBeMany(type)) return asLoose(code, held);
  if (!isOfType(type.item, "xs:double")) return asOptionalItem(code, held);
  const single = asSingle(code, held);
  return ifPresent(single, asBare(single.value));
}

export function unpack(packed: string, type: SequenceType): Held {
  if (mayBeMany(type)) return heldLoose(packed, type.item);
  const value = isOfType(type.item, "xs:double") ? doubleValue(packed) : itemValue(packed, type.item);
  return { shape: isOne(type) ? "one" : "optional", value };
}

/** For a value that may be used many times: a leaf's text is decoded once, here. */
export function decoded(code: Code, held: Held): Held {
  if (held.shape === "many" || !leafOf(held.value)) return held;
  return { ...held, value: untypedValue(code.define(ifPresent(held, asBare(held.value)))) };
}

/** Declares a slot that starts empty. */
export function declareSlot(code: Code, type: SequenceType): Slot {
  if (!mayBeMany(type) && type.item.kind === "node") return declareRowSlot(code, type);
  const name = code.variable();
  if (mayBeMany(type) || !isUntyped(type.item)) {
    return {
      held: unpack(name, type),
      assign: (source) => code.line(`${name} = ${pack(code, source, type)};`),
    };
  }
  return {
    held: { shape: isOne(type) ? "one" : "optional", value: untypedValue(name) },
    assign(source) {
      const single = asSingle(code, source);
      code.line(`${name} = ${ifPresent(single, asBare(single.value))};`);
    },
  };
}

function declareRowSlot(code: Code, type: SequenceType): Slot {
  const table = code.variable();
  const row = code.variable("-1");
  return {
    held: { shape: isOne(type) ? "one" : "optional", value: rowValue({ table, row }, type.item) },
    assign(source) {
      forEachHeld(code, asSingle(code, source), (value) => {
        const node = asRow(value);
        code.line(`${table} = ${node.table}; ${row} = ${node.row};`);
      });
    },
  };
}
