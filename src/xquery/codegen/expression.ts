// Chooses the generator for each kind of expression.
import { Double } from "../../model/atomic/numbers.ts";
import type { Atomic } from "../../model/item.ts";
import { joined } from "../../model/loose.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { hasEffect, READS_MUTABLE, WRITES } from "../inference/effects.ts";
import { isEmpty, mayBeMany } from "../inference/static-type.ts";
import { branchesOf } from "../inference/tail-calls.ts";
import type { Expr } from "../syntax/tree.ts";
import { arithmetic, range, unary } from "./arithmetic.ts";
import { namedCall } from "./calls.ts";
import { databaseNodes } from "./columns.ts";
import { generalComparison, nodeComparison, valueComparison } from "./comparison.ts";
import * as constructors from "./constructors.ts";
import { branching, logical, quantified, tryCatch } from "./control.ts";
import { filter, positionInRange } from "./filters.ts";
import { flwor } from "./flwor.ts";
import { contextItem } from "./focus.ts";
import * as functionItems from "./function-items.ts";
import { forEachHeld, type Held, heldArray, heldLoose, heldOne, NOTHING } from "./held.ts";
import { hoisted } from "./invariants.ts";
import { indexedComparison, indexedJoin } from "./joins.ts";
import {
  databaseCount,
  databaseExists,
  databaseScan,
  nodeSet,
  path,
  root,
  simpleMap,
  step,
} from "./paths.ts";
import type { Scope } from "./scope.ts";
import { searchPath } from "./searches.ts";
import { computed, fromSeveralPlaces, holdLoose, type Stream } from "./stream.ts";
import { concatenation, textOfParts } from "./strings.ts";
import { castable, castAs, isInstance, treat } from "./type-operators.ts";
import { doubleValue, itemValue } from "./value.ts";
import { assign, variableStream } from "./variables.ts";

const MADE_ITEM_BY_ITEM: readonly Expr["kind"][] = ["path", "step", "range"];

export function compileExpression(expr: Expr, scope: Scope): Stream {
  const type = scope.types.of(expr);
  const compile = (): Stream => streamed(scope, expr, type);
  return hoisted(scope, expr, type, compile) ?? keepingEffects(scope, expr, compile());
}

/** A consumer's code runs between a producer's items, and may stop it. Where that would show, the producer finishes first. */
function keepingEffects({ code }: Scope, expr: Expr, stream: Stream): Stream {
  if (!hasEffect(expr, WRITES | READS_MUTABLE)) return stream;
  return {
    ...stream,
    exists: undefined,
    copies: undefined,
    each(sink) {
      const wouldShow = !sink.simple || (sink.exits === true && hasEffect(expr, WRITES));
      return wouldShow ? forEachHeld(code, stream.hold(), sink.item) : stream.each(sink);
    },
  };
}

/** The kinds that can give their items one at a time. */
function streamed(scope: Scope, expr: Expr, type: SequenceType): Stream {
  if (branchesOf(expr).length > 0) return branching(scope, expr, type);
  switch (expr.kind) {
    case "sequence":
      return sequence(scope, expr.items, type);
    case "variable":
      return variableStream(scope, expr.variable);
    case "range":
      return range(scope, expr, type);
    case "path":
      return path(scope, expr, type);
    case "simple-map":
      return simpleMap(scope, scope.stream(expr.left), expr, type);
    case "step":
      return step(scope, expr, type);
    case "filter":
      return indexedJoin(scope, expr, type) ?? filter(scope, expr);
    case "database-scan":
      return databaseScan(scope, expr, type);
    case "database-nodes":
      return databaseNodes(scope, expr, type);
    case "flwor":
      return flwor(scope, expr, type);
    case "builtin-call":
    case "declared-call":
      return namedCall(scope, expr, type);
    case "element":
      return constructors.element(scope, expr, type);
    case "attribute":
      return constructors.attribute(scope, expr, type);
    case "text":
      return constructors.text(scope, expr, type);
    default:
      return computed(scope.code, type, () => whole(scope, expr, type));
  }
}

/** The kinds that find their whole value at once. */
function whole(scope: Scope, expr: Expr, type: SequenceType): Held {
  switch (expr.kind) {
    case "literal":
      return literal(scope, expr.value, type);
    case "context-item":
      return heldOne(contextItem(scope));
    case "root":
      return root(scope);
    case "assign":
      return assign(scope, expr);
    case "arithmetic":
      return arithmetic(scope, expr, type);
    case "unary":
      return unary(scope, expr, type);
    case "value-comparison":
      return valueComparison(scope, expr);
    case "node-comparison":
      return nodeComparison(scope, expr);
    case "node-set":
      return nodeSet(scope, expr, type);
    case "treat":
      return treat(scope, expr);
    case "cast":
      return castAs(scope, expr, type);
    case "lookup":
      return functionItems.lookup(scope, expr);
    case "dynamic-call":
      return functionItems.dynamicCall(scope, expr);
    case "database-count":
      return databaseCount(scope, expr);
    case "database-exists":
      return databaseExists(scope, expr);
    case "try":
      return tryCatch(scope, expr, type);
    case "document":
      return constructors.document(scope, expr, type);
    default:
      return heldOne(itemValue(scope.code.reuse(singleItem(scope, expr)), type.item));
  }
}

/** The kinds that always give one item, as a JavaScript expression. */
function singleItem(scope: Scope, expr: Expr): string {
  switch (expr.kind) {
    case "and":
    case "or":
      return logical(scope, expr);
    case "quantified":
      return quantified(scope, expr);
    case "general-comparison":
      return indexedComparison(scope, expr) ?? generalComparison(scope, expr);
    case "position-range":
      return positionInRange(scope, expr);
    case "instance-of":
      return isInstance(scope, scope.stream(expr.operand).hold(), expr.type);
    case "castable":
      return castable(scope, expr);
    case "concat":
      return concatenation(scope, expr.operands);
    case "string-template":
      return textOfParts(scope, expr.parts);
    case "search-path":
      return searchPath(scope, expr);
    case "inline-function":
      return functionItems.inlineFunction(scope, expr);
    case "function-reference":
      return functionItems.functionReference(scope, expr);
    case "partial-application":
      return functionItems.partialApplication(scope, expr);
    case "map":
      return functionItems.mapConstructor(scope, expr);
    case "square-array":
      return functionItems.squareArray(scope, expr);
    case "curly-array":
      return functionItems.curlyArray(scope, expr);
    case "comment":
      return constructors.comment(scope, expr);
    case "processing-instruction":
      return constructors.instruction(scope, expr);
    case "namespace":
      return constructors.namespace(scope, expr);
    case "object-node":
      return constructors.jsonObject(scope, expr);
    case "value-node":
      return constructors.jsonValue(scope, expr);
    default:
      throw new Error(`The code generator has no case for ${expr.kind}`);
  }
}

function literal({ code }: Scope, value: Atomic, type: SequenceType): Held {
  return heldOne(
    value instanceof Double
      ? doubleValue(code.constant(value.value))
      : { form: "item", type: type.item, code: code.constant(value), literal: value },
  );
}

function sequence(scope: Scope, items: readonly Expr[], type: SequenceType): Stream {
  const { code, types } = scope;
  if (items.length === 0) return computed(code, type, () => NOTHING);
  if (items.every((item) => item.kind === "literal")) {
    return computed(code, type, () => heldArray(code.constant(items.map(({ value }) => value)), type.item));
  }
  const stream = fromSeveralPlaces(code, type, (sink) => {
    for (const item of items) {
      if (isEmpty(types.of(item))) scope.stream(item).hold();
      else scope.stream(item).each(sink);
    }
  });
  // A part that exists already may be long, and may be growing in a loop.
  if (!items.some((item) => mayBeMany(types.of(item)) && !MADE_ITEM_BY_ITEM.includes(item.kind)))
    return stream;
  const join = (left: string, item: Expr): string =>
    code.define(code.call(joined, left, holdLoose(code, scope.stream(item))));
  const hold = (): Held =>
    heldLoose(items.slice(1).reduce(join, holdLoose(code, scope.stream(items[0]))), type.item);
  return { ...stream, hold: computed(code, type, hold).hold };
}
