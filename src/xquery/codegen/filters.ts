import { itemAtPosition, lengthOf, sliceOf } from "../../model/loose.ts";
import { atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { usesFocus } from "../inference/dependencies.ts";
import { isOfType, mayBeMany, mayBeNumeric, optional } from "../inference/static-type.ts";
import { isSameForEachItem, isSameInSequence } from "../inference/types.ts";
import { searchesDatabase } from "../inference/tree-edits.ts";
import { positionOf, predicateHolds, selectByValue } from "../runtime/sequences.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { converted, truthOf } from "./conversion.ts";
import { contextItem, contextNumber, forEachFocus } from "./focus.ts";
import { asSingle, declareSlot, type Held, heldLoose, heldOne, ifPresent, NOTHING, sizeOf } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, holdLoose, holdSingle, produced, type Sink, type Stream, streamOf } from "./stream.ts";
import { asInteger, asItem, itemValue } from "./value.ts";

export function filter(scope: Scope, { base, predicate }: ExprOf<"filter">): Stream {
  const wantsFirstItems = predicate.kind === "position-range" || predicate.kind === "literal";
  const limited = wantsFirstItems && searchesDatabase(base);
  return filtered(scope, scope.stream(base), predicate, limited);
}

/** `limited` says that the base is a search, which should be read no further than the predicate needs. */
export function filtered(scope: Scope, base: Stream, predicate: Expr, limited = false): Stream {
  const { code, types } = scope;
  const type = types.filtered(base.type, predicate);
  if (predicate.kind === "position-range" && [predicate.from, predicate.to].every(isSameForEachItem)) {
    return withinRange(scope, base, predicate, type, limited);
  }
  if (predicate.kind === "builtin-call" && predicate.builtin.label === "fn:last")
    return lastItem(scope, base);
  const value = types.of(predicate);
  if (selectsBySize(predicate, value)) return bySize(scope, base, predicate, type);
  if (!mayBeNumeric(value.item) || !isSameForEachItem(predicate))
    return testingEach(scope, base, predicate, type);
  if (isOfType(value.item, "xs:numeric") && !mayBeMany(value))
    return atPosition(scope, base, predicate, limited);
  return computed(code, type, () => {
    const args = [
      holdLoose(code, base),
      holdLoose(code, scope.stream(predicate)),
      code.constant(scope.isMarkLogic),
    ];
    return heldLoose(code.define(scope.attempt(selectByValue, ...args)), type.item);
  });
}

/** The predicate `[from to to]`, where it has to be tested for each item. */
export function positionInRange(scope: Scope, { from, to }: ExprOf<"position-range">): string {
  const position = contextNumber(scope, "position");
  return `${positionBound(scope, from)} <= ${position} && ${position} <= ${positionBound(scope, to)}`;
}

function testingEach(scope: Scope, base: Stream, predicate: Expr, type: SequenceType): Stream {
  const { code } = scope;
  const counts = mayBeNumeric(scope.types.of(predicate).item);
  return produced(code, type, (sink) =>
    forEachFocus(scope, base, { user: predicate, sink, counts }, (inner) => {
      const value = inner.stream(predicate);
      const args = (): string[] => [
        holdLoose(code, value),
        contextNumber(inner, "position"),
        String(scope.isMarkLogic),
      ];
      const test = counts ? inner.attempt(predicateHolds, ...args()) : truthOf(inner, value);
      code.when(test, () => sink.item(contextItem(inner)));
    }),
  );
}

function atPosition(scope: Scope, base: Stream, predicate: Expr, limited: boolean): Stream {
  const { code } = scope;
  const type = optional(base.type.item);
  const position = (): string => {
    const held = holdSingle(code, scope.stream(predicate));
    const item = asItem(code, held.value);
    return code.define(
      ifPresent(held, `(typeof ${item} === "number" ? ${item} : ${code.call(positionOf, item)})`, "0"),
    );
  };
  if (!base.isComputed || limited) {
    return produced(code, type, (sink) => {
      const wanted = position();
      takePositions(scope, base, [wanted, wanted], { ...sink, limited });
    });
  }
  return computed(code, type, () => {
    const item = code.define(code.call(itemAtPosition, holdLoose(code, base), position()));
    return { shape: "optional", value: itemValue(item, type.item) };
  });
}

function withinRange(
  scope: Scope,
  base: Stream,
  { from, to }: ExprOf<"position-range">,
  type: SequenceType,
  limited: boolean,
): Stream {
  const { code } = scope;
  if (!base.isComputed || limited) {
    return produced(code, type, (sink) =>
      takePositions(scope, base, [positionBound(scope, from), positionBound(scope, to)], {
        ...sink,
        limited,
      }),
    );
  }
  return computed(code, type, () => {
    const [items, first, last] = [
      holdLoose(code, base),
      positionBound(scope, from),
      positionBound(scope, to),
    ];
    return heldLoose(code.define(code.call(sliceOf, items, `${first} - 1`, last)), type.item);
  });
}

/** Passes on the items at the positions from `first` to `last`, and reads no further. */
function takePositions(scope: Scope, base: Stream, [first, last]: readonly string[], sink: Sink): void {
  const { code } = scope;
  const position = code.variable("0");
  code.exitable((exit) => {
    code.line(`if (!(${first} <= ${last} && ${last} > 0)) ${exit}`);
    base.each({
      simple: sink.simple,
      exits: true,
      limited: sink.limited,
      item(value) {
        code.when(`++${position} >= ${first}`, () => sink.item(value));
        code.line(`if (${position} >= ${last}) ${exit}`);
      },
    });
  });
}

/** A number, or NaN if the bound is empty. */
export function positionBound(scope: Scope, expr: Expr): string {
  const expectation = { type: atomicType("xs:integer", "?"), role: "a bound of a range" };
  const held = asSingle(scope.code, converted(scope, scope.stream(expr), expectation));
  return scope.code.define(ifPresent(held, `Number(${asInteger(scope.code, held.value)})`, "NaN"));
}

function selectsBySize(predicate: Expr, value: SequenceType): boolean {
  if (predicate.kind === "position-range") return [predicate.from, predicate.to].every(isSameInSequence);
  return (
    isOfType(value.item, "xs:numeric") &&
    !mayBeMany(value) &&
    usesFocus(predicate) &&
    isSameInSequence(predicate)
  );
}

/** Positions such as `last() - 1`, which are known once the sequence is. */
function bySize(scope: Scope, base: Stream, predicate: Expr, type: SequenceType): Stream {
  const { code } = scope;
  return computed(code, type, () => {
    const held = base.hold();
    const size = code.define(sizeOf(code, held));
    const slot = declareSlot(code, type);
    code.when(`${size} > 0`, () => {
      const [inner, items] = [scope.focusedOn(NOTHING.value, undefined, size), streamOf(code, held)];
      const selected =
        predicate.kind === "position-range"
          ? withinRange(inner, items, predicate, type, false)
          : atPosition(inner, items, predicate, false);
      slot.assign(selected.hold());
    });
    return slot.held;
  });
}

function lastItem({ code }: Scope, base: Stream): Stream {
  const type = optional(base.type.item);
  return computed(code, type, (): Held => {
    if (base.isComputed) {
      const items = holdLoose(code, base);
      const item = code.define(code.call(itemAtPosition, items, code.call(lengthOf, items)));
      return { shape: "optional", value: itemValue(item, type.item) };
    }
    const slot = declareSlot(code, type);
    base.each({ simple: true, item: (value) => slot.assign(heldOne(value)) });
    return slot.held;
  });
}
