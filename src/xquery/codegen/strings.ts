import { mayBeMany } from "../inference/static-type.ts";
import type { Expr } from "../syntax/tree.ts";
import { atomized, optionalAtomic } from "./conversion.ts";
import { type HeldValue, ifPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { holdArray, holdSingle } from "./stream.ts";
import { asString } from "./value.ts";

export function stringOrEmpty(scope: Scope, held: HeldValue): string {
  return ifPresent(held, asString(scope, held.value), '""');
}

/** The `||` operator and fn:concat. */
export function concatenation(scope: Scope, operands: readonly Expr[]): string {
  const { code } = scope;
  const parts = operands.map((operand) =>
    operand.kind === "literal"
      ? code.constant(String(operand.value))
      : stringOrEmpty(scope, optionalAtomic(scope, scope.stream(operand), "a value to concatenate")),
  );
  return code.define(parts.join(" + "));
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
