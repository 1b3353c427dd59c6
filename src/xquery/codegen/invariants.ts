// Expressions that a loop would evaluate again and again with the same result.
import type { SequenceType } from "../../model/sequence-type.ts";
import { dependenciesOf } from "../inference/dependencies.ts";
import { hasEffect, READS_DATABASE, WRITES } from "../inference/effects.ts";
import { mayBeMany } from "../inference/static-type.ts";
import { isWorthKeeping } from "../optimizer/hoisting.ts";
import { searchesDatabase } from "../inference/tree-edits.ts";
import type { Expr } from "../syntax/tree.ts";
import type { Place } from "./code.ts";
import { pack, unpack } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, type Sink, type Stream } from "./stream.ts";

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

/** What a search finds may not fit in memory, so it is kept for a loop, but not for a function that may be called once. */
export function mayKeep({ code }: Scope, expr: Expr, place: Place): boolean {
  if (code.loopDepth <= place.loopDepth) return false;
  return code.loopDepth > code.functionDepth || !searchesDatabase(expr);
}

/** Names the value of an expression, which is written here but runs at most once each time `place` is passed. */
export function evaluatedOnce(
  { code, unit }: Scope,
  expr: Expr,
  place: Place,
  evaluate: () => string,
): string {
  const kept = code.name("kept");
  code.declareAt(place, `let ${kept} = null;`);
  // An eval or a lock can change what the database shows, and so can calling a closure in another transaction.
  if ((unit.effects & WRITES) !== 0 && hasEffect(expr, READS_DATABASE)) {
    const version = "run.context.documents.version";
    code.declareAt(place, `let ${kept}Version;`);
    code.line(`if (${kept}Version !== ${version}) { ${kept} = null; ${kept}Version = ${version}; }`);
  }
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
  const streams = !mayKeep(scope, expr, place) && mayBeMany(type);
  const kept = computed(code, type, () => {
    unit.options.rewrites.add("hoistInvariant");
    return unpack(
      evaluatedOnce(scope, expr, place, () => pack(code, compile().hold(), type)),
      type,
    );
  });
  const each = (sink: Sink): void => (streams || sink.limited ? compile() : kept).each(sink);
  return { ...kept, each, isComputed: !streams };
}
