import { type AtomicType, isListType } from "../../model/atomic/types.ts";
import { cast, castText, castToList, tryCast, tryCastToList } from "../../model/cast.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { matchesItem, matchesSequence } from "../../model/types/match.ts";
import { ANY_ATOMIC, isOfType, isUntyped, one, optional } from "../inference/static-type.ts";
import { prefixResolver } from "../runtime/function-items.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { passesKindTest } from "./axes.ts";
import {
  atomized,
  checked,
  countedAtomic,
  toDouble,
  untypedToInteger,
  whenAllPresent,
} from "./conversion.ts";
import { asLoose, type Held, heldArray, ifPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { holdArray } from "./stream.ts";
import {
  asItem,
  asRow,
  asString,
  doubleValue,
  integerValue,
  itemValue,
  stringItemValue,
  untypedValue,
  type Value,
} from "./value.ts";

export function castAs(scope: Scope, expr: ExprOf<"cast">, { item }: SequenceType): Held {
  const { code } = scope;
  const { type, allowsEmpty } = expr;
  const expectation = {
    type: (allowsEmpty ? optional : one)(ANY_ATOMIC),
    role: `the value to cast to ${type}`,
  };
  const held = countedAtomic(scope, scope.stream(expr.operand), expectation);
  if (isListType(type)) {
    const members = scope.attempt(castToList, asItem(code, held.value), code.constant(type));
    return heldArray(code.define(ifPresent(held, members, "[]")), item);
  }
  const resolver = code.constant(prefixResolver(expr.context));
  return whenAllPresent(scope, [held], item, (value) => {
    const general = (): string =>
      isUntyped(value.type)
        ? scope.attempt(castText, asString(scope, value), code.constant(type), resolver)
        : scope.attempt(cast, asItem(code, value), code.constant(type), resolver);
    return directCast(scope, value, type) ?? itemValue(general(), item);
  });
}

/** The casts that need no box. */
function directCast(scope: Scope, value: Value, type: AtomicType): Value | undefined {
  if (type === "xs:string") return stringItemValue(asString(scope, value));
  if (type === "xs:untypedAtomic") return untypedValue(asString(scope, value));
  if (type === "xs:integer" && isUntyped(value.type)) return integerValue(untypedToInteger(scope, value));
  const isNumber = isUntyped(value.type) || isOfType(value.type, "xs:numeric");
  return type === "xs:double" && isNumber ? doubleValue(toDouble(scope, value)) : undefined;
}

export function castable(scope: Scope, { operand, type, allowsEmpty, context }: ExprOf<"castable">): string {
  const { code } = scope;
  const values = holdArray(code, atomized(scope, scope.stream(operand)));
  const args = [`${values}[0]`, code.constant(type), code.constant(prefixResolver(context))];
  const attempt = scope.attempt(isListType(type) ? tryCastToList : tryCast, ...args);
  return `${values}.length === 0 ? ${allowsEmpty} : ${values}.length === 1 && ${attempt} !== undefined`;
}

export function isInstance({ code }: Scope, held: Held, type: SequenceType): string {
  if (held.shape !== "one") return code.call(matchesSequence, asLoose(code, held), code.constant(type));
  const { value } = held;
  if (value.type.kind !== "node" || type.item.kind !== "node") {
    return code.call(matchesItem, asItem(code, value), code.constant(type.item));
  }
  return passesKindTest(code, asRow(value), type.item);
}

export function treat(scope: Scope, { operand, type }: ExprOf<"treat">): Held {
  return checked(scope, scope.stream(operand), { type, role: "the operand of treat as", code: "XPDY0050" });
}
