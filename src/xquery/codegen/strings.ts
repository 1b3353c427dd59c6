import { concatenateTexts } from "../../model/short-text.ts";
import { isOfType, mayBeMany } from "../inference/static-type.ts";
import type { Expr } from "../syntax/tree.ts";
import { atomized, optionalAtomic } from "./conversion.ts";
import { type HeldValue, ifPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { holdArray, holdSingle } from "./stream.ts";
import { asInteger, asString } from "./value.ts";

const FEW_OPERANDS = 4;

export function stringOrEmpty(scope: Scope, held: HeldValue): string {
  return ifPresent(held, asString(scope, held.value), '""');
}

/** The `||` operator and fn:concat. */
export function concatenation(scope: Scope, operands: readonly Expr[]): string {
  const { code } = scope;
  const isMany = operands.length > FEW_OPERANDS;
  const parts = operands.map((operand) => {
    if (operand.kind === "literal") return code.constant(String(operand.value));
    const held = optionalAtomic(scope, scope.stream(operand), "a value to concatenate");
    const isInteger = isMany && isOfType(held.value.type, "xs:integer");
    return isInteger ? ifPresent(held, asInteger(code, held.value), '""') : stringOrEmpty(scope, held);
  });
  return code.define(isMany ? code.call(concatenateTexts, `[${parts.join(", ")}]`) : parts.join(" + "));
}

/** Each part is atomized and joined with spaces, as in an attribute's value. */
export function textOfParts(scope: Scope, parts: readonly Expr[]): string {
  const { code } = scope;
  const texts = parts.map((part) => {
    if (part.kind === "literal") return code.constant(String(part.value));
    const values = atomized(scope, scope.stream(part));
    return mayBeMany(values.type)
      ? `${holdArray(code, values)}.join(" ")`
      : stringOrEmpty(scope, holdSingle(code, values));
  });
  return code.reuse(texts.join(" + ") || '""');
}
