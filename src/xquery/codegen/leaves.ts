// String functions of an attribute or text node, which read only the bytes that they need.
import { atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { isOneLeaf } from "../inference/static-type.ts";
import { integerOf } from "../inference/tree-edits.ts";
import { leafSlice, leafStartsWith } from "../runtime/leaves.ts";
import type { Expr } from "../syntax/tree.ts";
import { defaultCollation } from "./comparison.ts";
import { converted } from "./conversion.ts";
import { asSingle, heldOne, ifPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, holdSingle, type Stream } from "./stream.ts";
import { stringOrEmpty } from "./strings.ts";
import { asRow, booleanValue, stringItemValue } from "./value.ts";

export function startsWith(scope: Scope, args: readonly Expr[], type: SequenceType): Stream | undefined {
  const { code, types } = scope;
  if (args.length !== 2 || !isOneLeaf(types.of(args[0])) || !defaultCollation(scope).equalsIsIdentity)
    return undefined;
  return computed(code, type, () => {
    const node = holdSingle(code, scope.stream(args[0]));
    const expectation = {
      type: atomicType("xs:string", "?"),
      role: "argument 2 of fn:starts-with",
      lenient: scope.isMarkLogic,
    };
    const prefix = code.define(
      stringOrEmpty(scope, asSingle(code, converted(scope, scope.stream(args[1]), expectation))),
    );
    const { table, row } = asRow(node.value);
    const test = ifPresent(node, code.call(leafStartsWith, table, row, prefix), `${prefix} === ""`);
    return heldOne(booleanValue(code.define(test)));
  });
}

export function substring(scope: Scope, args: readonly Expr[], type: SequenceType): Stream | undefined {
  const { code, types } = scope;
  const [start = 0, length = 0] = [args.at(1), args.at(2)].map(integerOf);
  if (start < 1 || length < 1 || !isOneLeaf(types.of(args[0]))) return undefined;
  return computed(code, type, () => {
    const node = holdSingle(code, scope.stream(args[0]));
    const { table, row } = asRow(node.value);
    const slice = code.call(leafSlice, table, row, String(start - 1), String(start - 1 + length));
    return heldOne(stringItemValue(code.define(ifPresent(node, slice, '""'))));
  });
}
