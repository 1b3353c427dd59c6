// Built-ins that are written inline, so that their argument streams or stays unboxed.
import { ANY_ITEM, type SequenceType } from "../../model/sequence-type.ts";
import { isOfType, isUntyped, mayBeMany, one, optional } from "../inference/static-type.ts";
import type { Expectation } from "../runtime/checks.ts";
import { rangeSize } from "../runtime/sequences.ts";
import type { Expr } from "../syntax/tree.ts";
import { calculate, rangeBounds } from "./arithmetic.ts";
import { atomized, counted, countItems, hasItems, toDouble, truthOf } from "./conversion.ts";
import { contextItem, contextNumber } from "./focus.ts";
import { heldOne, NOTHING } from "./held.ts";
import { startsWith, substring } from "./leaves.ts";
import type { Scope } from "./scope.ts";
import { computed, type Stream, valuesOf } from "./stream.ts";
import { concatenation, stringOrEmpty } from "./strings.ts";
import { asItem, asString, doubleValue, integerValue, itemValue } from "./value.ts";

/** Undefined leaves the call to the function table. */
type Intrinsic = (scope: Scope, args: readonly Expr[], type: SequenceType) => Stream | undefined;

/** An intrinsic whose result is one item, given by an expression. */
function single(write: (scope: Scope, args: readonly Expr[]) => string): Intrinsic {
  return (scope, args, type) =>
    computed(scope.code, type, () => heldOne(itemValue(scope.code.reuse(write(scope, args)), type.item)));
}

function countCheck(expectation: Expectation): Intrinsic {
  return (scope, [input], type) => {
    const checking = (items: () => Stream): Stream =>
      computed(scope.code, type, () => counted(scope, items(), expectation));
    const stream = (): Stream => scope.stream(input);
    return { ...checking(stream), copies: () => checking(() => valuesOf(stream())) };
  };
}

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map([
  ["fn:true", single(() => "true")],
  ["fn:false", single(() => "false")],
  ["fn:position", single((scope) => contextNumber(scope, "position"))],
  ["fn:last", single((scope) => contextNumber(scope, "size"))],
  ["fn:boolean", single((scope, [input]) => truthOf(scope, scope.stream(input)))],
  ["fn:not", single((scope, [input]) => `!${truthOf(scope, scope.stream(input))}`)],
  ["fn:exists", single((scope, [input]) => hasItems(scope, scope.stream(input)))],
  ["fn:empty", single((scope, [input]) => `!${hasItems(scope, scope.stream(input))}`)],
  ["fn:count", single(count)],
  ["fn:concat", single(concatenation)],
  ["fn:string", single(string)],
  ["fn:data", (scope, args) => (args.length === 1 ? atomized(scope, scope.stream(args[0])) : undefined)],
  ["fn:starts-with", startsWith],
  ["fn:substring", substring],
  ["fn:sum", sum],
  [
    "fn:zero-or-one",
    countCheck({ type: optional(ANY_ITEM), role: "the argument of fn:zero-or-one", code: "FORG0003" }),
  ],
  [
    "fn:exactly-one",
    countCheck({ type: one(ANY_ITEM), role: "the argument of fn:exactly-one", code: "FORG0005" }),
  ],
  ["xdmp:rethrow", rethrow],
]);

function count(scope: Scope, [input]: readonly Expr[]): string {
  const { code } = scope;
  if (input.kind === "range") return code.call(rangeSize, ...rangeBounds(scope, input));
  return countItems(scope, scope.stream(input));
}

function string(scope: Scope, args: readonly Expr[]): string {
  if (args.length === 0) return asString(scope, contextItem(scope));
  const expectation = { type: optional(ANY_ITEM), role: "argument 1 of fn:string" };
  return stringOrEmpty(scope, counted(scope, valuesOf(scope.stream(args[0])), expectation));
}

function sum(scope: Scope, args: readonly Expr[], type: SequenceType): Stream | undefined {
  const { code } = scope;
  if (args.length !== 1 || !mayBeMany(scope.types.of(args[0]))) return undefined;
  const values = atomized(scope, scope.stream(args[0]));
  const isDouble = isUntyped(values.type.item) || isOfType(values.type.item, "xs:double");
  if (!isDouble && !isOfType(values.type.item, "xs:integer")) return undefined;
  return computed(code, type, () => {
    const total = code.variable(isDouble ? "-0" : "0");
    const isEmpty = code.variable("true");
    values.each({
      simple: true,
      item(value) {
        const next = isDouble
          ? `${total} + ${toDouble(scope, value)}`
          : asItem(code, calculate(scope, "+", integerValue(total), value));
        code.line(`${total} = ${next}; ${isEmpty} = false;`);
      },
    });
    const result = isDouble ? `${isEmpty} ? 0 : ${asItem(code, doubleValue(total))}` : total;
    return heldOne(itemValue(code.define(result), type.item));
  });
}

function rethrow({ code, caught }: Scope, _args: readonly Expr[], type: SequenceType): Stream | undefined {
  if (caught === undefined) return undefined;
  return computed(code, type, () => {
    code.line(`throw ${caught};`);
    return NOTHING;
  });
}
