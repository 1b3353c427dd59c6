// One item, as generated code has it in hand.
import { Double, formatDouble } from "../../model/atomic/numbers.ts";
import { UntypedAtomic } from "../../model/atomic/strings.ts";
import { stringOf } from "../../model/atomize.ts";
import type { Atomic } from "../../model/item.ts";
import { stringValue, XNode } from "../../model/nodes/node.ts";
import type { ItemType } from "../../model/sequence-type.ts";
import { integerText } from "../../model/short-text.ts";
import {
  BOOLEAN_TYPE,
  DOUBLE_TYPE,
  INTEGER_TYPE,
  isLeaf,
  isOfType,
  isUntyped,
  STRING_TYPE,
  UNTYPED,
} from "../inference/static-type.ts";
import type { Code } from "./code.ts";
import type { Scope } from "./scope.ts";

export interface Row {
  readonly table: string;
  readonly row: string;
}

/** Its pieces of code have no effects and cannot fail. All but an untyped value's are also cheap to repeat. */
export type Value =
  /** An `Item`, which the compiler knows if it is a `literal`. */
  | { readonly form: "item"; readonly type: ItemType; readonly code: string; readonly literal?: Atomic }
  /** An xs:double as a bare number. */
  | { readonly form: "double"; readonly type: ItemType; readonly code: string }
  /** An xs:untypedAtomic as a bare string. That of a `leaf` node is decoded only where `code` is used. */
  | { readonly form: "untyped"; readonly type: ItemType; readonly code: string; readonly leaf?: Row }
  /** A node with no `XNode`. */
  | ({ readonly form: "row"; readonly type: ItemType } & Row);

export function itemValue(code: string, type: ItemType): Value {
  return { form: "item", type, code };
}

export function booleanValue(code: string): Value {
  return itemValue(code, BOOLEAN_TYPE.item);
}

export function integerValue(code: string): Value {
  return itemValue(code, INTEGER_TYPE.item);
}

export function stringItemValue(code: string): Value {
  return itemValue(code, STRING_TYPE.item);
}

export function doubleValue(code: string): Value {
  return { form: "double", type: DOUBLE_TYPE.item, code };
}

export function untypedValue(code: string): Value {
  return { form: "untyped", type: UNTYPED, code };
}

export function leafValue({ table, row }: Row): Value {
  return { form: "untyped", type: UNTYPED, code: `${table}.value(${row})`, leaf: { table, row } };
}

export function leafOf(value: Value): Row | undefined {
  return value.form === "untyped" ? value.leaf : undefined;
}

export function rowValue({ table, row }: Row, type: ItemType): Value {
  return { form: "row", type, table, row };
}

/** The same value under names that keep it, whatever is assigned later. */
export function settled(code: Code, value: Value): Value {
  if (value.form === "row") return { ...value, table: code.reuse(value.table), row: code.reuse(value.row) };
  const leaf = leafOf(value);
  if (leaf) return leafValue({ table: code.reuse(leaf.table), row: code.reuse(leaf.row) });
  return { ...value, code: code.reuse(value.code) };
}

export function asItem(code: Code, value: Value): string {
  switch (value.form) {
    case "item":
      return value.code;
    case "double":
      return code.construct(Double, value.code);
    case "untyped":
      return code.construct(UntypedAtomic, value.code);
    case "row":
      return code.construct(XNode, value.table, value.row);
  }
}

/** The value must be a node. */
export function asRow(value: Value): Row {
  return value.form === "row" ? value : { table: `(${value.code}).table`, row: `(${value.code}).row` };
}

/** The bare number of an xs:double, or the bare string of an xs:untypedAtomic. */
export function asBare(value: Value): string {
  if (value.form === "row") return "undefined";
  return value.form === "item" ? `(${value.code}).value` : value.code;
}

/** What fn:string gives, as an expression to be used once. */
export function asString(scope: Scope, value: Value): string {
  const { code } = scope;
  if (value.form === "row" || value.type.kind === "node") {
    const { table, row } = asRow(value);
    return isLeaf(value.type) ? `${table}.value(${row})` : code.call(stringValue, table, row);
  }
  if (isOfType(value.type, "xs:double")) return code.call(formatDouble, asBare(value));
  if (isUntyped(value.type)) return asBare(value);
  if (value.form === "item" && typeof value.literal === "string") return value.code;
  if (value.type.kind !== "atomic") return scope.attempt(stringOf, value.code);
  if (isOfType(value.type, "xs:integer")) return code.call(integerText, value.code);
  return isOfType(value.type, "xs:string") ? `\`\${${value.code}}\`` : `(${value.code}).toString()`;
}

/** An xs:integer as a number or bigint, even if it is of a subtype. */
export function asInteger(code: Code, value: Value): string {
  const item = asItem(code, value);
  return /^\d+$/.test(item) ? item : `(typeof ${item} === "object" ? (${item}).value : ${item})`;
}
