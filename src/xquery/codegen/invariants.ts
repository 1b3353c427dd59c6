// Expressions that a loop would evaluate again and again with the same result.
import type { SequenceType } from "../../model/sequence-type.ts";
import { dependenciesOf } from "../inference/dependencies.ts";
import { isWorthKeeping } from "../optimizer/hoisting.ts";
import type { Expr } from "../syntax/tree.ts";
import type { Place } from "./code.ts";
import { pack, unpack } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, type Stream } from "./stream.ts";

/** The outermost place where all that the expression depends on is bound. */
export function placeOf({ unit, focus }: Scope, expr: Expr, usesOwnFocus = false): Place {
  const dependencies = dependenciesOf(expr);
  const places = [...dependencies.variables].map((variable) => unit.bindings.get(variable)?.place);
  if (dependencies.focus !== 0 && !usesOwnFocus) places.push(focus?.place ?? unit.code.place());
  return places.reduce<Place>(
    (inner, place) => (place && place.index > inner.index ? place : inner),
    unit.start,
  );
}

/** Names the value of an expression, which is written here but runs at most once each time `place` is passed. */
export function evaluatedOnce({ code }: Scope, place: Place, evaluate: () => string): string {
  const kept = code.name("kept");
  code.declareAt(place, `let ${kept} = null;`);
  code.when(`${kept} === null`, () =>
    code.atLoopDepth(place.loopDepth, () => code.line(`${kept} = ${evaluate()};`)),
  );
  return code.define(kept);
}

/** Evaluates the expression on first use only, if that saves work. Errors still arise where and when they would. */
export function hoisted(
  scope: Scope,
  expr: Expr,
  type: SequenceType,
  compile: () => Stream,
): Stream | undefined {
  const { code, unit } = scope;
  if (!unit.options.optimize || code.loopDepth === 0 || !isWorthKeeping(expr, type, unit.effects))
    return undefined;
  const place = placeOf(scope, expr);
  if (place.loopDepth >= code.loopDepth) return undefined;
  const kept = computed(code, type, () => {
    unit.options.rewrites.add("hoistInvariant");
    return unpack(
      evaluatedOnce(scope, place, () => pack(code, compile().hold(), type)),
      type,
    );
  });
  return { ...kept, each: (sink) => (sink.limited ? compile() : kept).each(sink) };
}
