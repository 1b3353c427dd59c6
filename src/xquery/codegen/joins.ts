import type { SequenceType } from "../../model/sequence-type.ts";
import { isWorthKeeping } from "../optimizer/hoisting.ts";
import { joinSides } from "../optimizer/joins.ts";
import { prefixResolver } from "../runtime/function-items.ts";
import { JoinIndex } from "../runtime/join-index.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { defaultCollation } from "./comparison.ts";
import { atomized } from "./conversion.ts";
import { filter } from "./filters.ts";
import { contextItem } from "./focus.ts";
import { heldArray } from "./held.ts";
import { evaluatedOnce, mayKeep, placeOf } from "./invariants.ts";
import type { Scope } from "./scope.ts";
import { computed, holdArray, type Stream } from "./stream.ts";
import { asItem } from "./value.ts";

/** In a loop that changes only `probe`, `base[key = probe]` or `base[key < probe]` looks the probe up in an index that is built once. */
export function indexedJoin(scope: Scope, expr: ExprOf<"filter">, type: SequenceType): Stream | undefined {
  const { code, unit } = scope;
  const { base, predicate } = expr;
  const sides = unit.options.optimize ? joinSides(predicate) : undefined;
  if (
    !sides ||
    !(base.kind === "variable" ? !base.variable.assigned : isWorthKeeping(base, type, unit.effects))
  )
    return undefined;
  const [ofBase, ofKey] = [placeOf(scope, base), placeOf(scope, sides.key, true)];
  const place = ofBase.index > ofKey.index ? ofBase : ofKey;
  if (!mayKeep(scope, base, place)) return undefined;

  const build = (): string => {
    const settings = [sides.comparison, defaultCollation(scope), prefixResolver(scope.context)].map((value) =>
      code.constant(value),
    );
    const index = code.define(code.construct(JoinIndex, ...settings));
    scope.stream(base).each({
      item(value) {
        const inner = scope.focusedOn(value);
        const keys = holdArray(code, atomized(inner, inner.stream(sides.key)));
        code.line(`${index}.add(${asItem(code, contextItem(inner))}, ${keys});`);
      },
    });
    return index;
  };
  const joined = computed(code, type, () => {
    unit.options.rewrites.add("indexedJoin");
    const index = evaluatedOnce(scope, base, place, build);
    const found = code.variable("[]");
    code.when(`${index}.size > 0`, () => {
      const probes = holdArray(code, atomized(scope, scope.stream(sides.probe)));
      code.line(`${found} = ${scope.at(predicate.location).located(`${index}.find(${probes})`)};`);
    });
    return heldArray(found, type.item);
  });
  if (sides.comparison === "eq") return joined;
  // The index compares every key, where a plain filter may stop at the first.
  return {
    ...joined,
    isComputed: false,
    each: (sink) => (sink.exits ? filter(scope, expr) : joined).each(sink),
  };
}
