import type { SequenceType } from "../../model/sequence-type.ts";
import { isWorthKeeping } from "../optimizer/hoisting.ts";
import { joinSides } from "../optimizer/joins.ts";
import { prefixResolver } from "../runtime/function-items.ts";
import { JoinIndex } from "../runtime/join-index.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { defaultCollation } from "./comparison.ts";
import { atomized } from "./conversion.ts";
import { contextItem } from "./focus.ts";
import { heldArray } from "./held.ts";
import { evaluatedOnce, placeOf } from "./invariants.ts";
import type { Scope } from "./scope.ts";
import { computed, holdArray, type Stream } from "./stream.ts";
import { asItem } from "./value.ts";

/** In a loop that changes only `probe`, `base[key = probe]` looks the probe up in an index that is built once. */
export function hashJoin(
  scope: Scope,
  { base, predicate }: ExprOf<"filter">,
  type: SequenceType,
): Stream | undefined {
  const { code, unit } = scope;
  const sides = unit.options.optimize ? joinSides(predicate) : undefined;
  if (
    !sides ||
    !(base.kind === "variable" ? !base.variable.assigned : isWorthKeeping(base, type, unit.effects))
  )
    return undefined;
  const [ofBase, ofKey] = [placeOf(scope, base), placeOf(scope, sides.key, true)];
  const place = ofBase.index > ofKey.index ? ofBase : ofKey;
  if (place.loopDepth >= code.loopDepth) return undefined;

  const build = (): string => {
    const settings = [defaultCollation(scope), prefixResolver(scope.context)].map((value) =>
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
  return computed(code, type, () => {
    unit.options.rewrites.add("hashJoin");
    const index = evaluatedOnce(scope, place, build);
    const found = code.variable("[]");
    code.when(`${index}.size > 0`, () => {
      const probes = holdArray(code, atomized(scope, scope.stream(sides.probe)));
      code.line(`${found} = ${scope.at(predicate.location).located(`${index}.find(${probes})`)};`);
    });
    return heldArray(found, type.item);
  });
}
