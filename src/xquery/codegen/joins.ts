// Comparisons that a loop repeats against the same sequence, answered from an index that is built once.
import type { SequenceType } from "../../model/sequence-type.ts";
import { dependenciesOf } from "../inference/dependencies.ts";
import { hasEffect, READS_DATABASE } from "../inference/effects.ts";
import { atomizedType, mayBeMany } from "../inference/static-type.ts";
import { isWorthKeeping } from "../optimizer/hoisting.ts";
import { type JoinSides, joinSides, MIRRORED } from "../optimizer/joins.ts";
import { prefixResolver } from "../runtime/function-items.ts";
import { FEW_KEYS, indexOfValues, JoinIndex, type JoinSettings, LastIndex } from "../runtime/join-index.ts";
import type { Comparator, Expr, ExprOf } from "../syntax/tree.ts";
import { defaultCollation, somePairCompares } from "./comparison.ts";
import { atomized, optionalAtomic } from "./conversion.ts";
import { filter } from "./filters.ts";
import { contextItem } from "./focus.ts";
import { asLoose, declareSlot, heldArray, heldLoose, sizeOf } from "./held.ts";
import { evaluatedOnce, mayKeep, placeOf } from "./invariants.ts";
import type { Scope } from "./scope.ts";
import { computed, holdLoose, type Stream, streamOf } from "./stream.ts";
import { asItem } from "./value.ts";
import { variableStream } from "./variables.ts";

/** In a loop that changes only `probe`, `base[key = probe]` or `base[key < probe]` looks the probe up. */
export function indexedJoin(scope: Scope, expr: ExprOf<"filter">, type: SequenceType): Stream | undefined {
  const { code, unit } = scope;
  const { base, predicate } = expr;
  const sides = unit.options.optimize ? joinSides(predicate) : undefined;
  if (!sides || !staysTheSame(scope, base)) return undefined;
  const [ofBase, ofKey] = [placeOf(scope, base), placeOf(scope, sides.key, true)];
  const place = ofBase.index > ofKey.index ? ofBase : ofKey;
  if (!mayKeep(scope, base, place)) return joinAcrossCalls(scope, expr, sides, type);
  // The index is out of date once the database changes under either part.
  const watched = hasEffect(sides.key, READS_DATABASE) ? sides.key : base;
  const index = (): string => evaluatedOnce(scope, watched, place, () => buildIndex(scope, base, sides));
  const found = computed(code, type, () => heldArray(ask(scope, index(), sides, "find"), type.item));
  const joined: Stream = {
    ...found,
    count: () => ask(scope, index(), sides, "count"),
    exists: () => ask(scope, index(), sides, "has"),
  };
  if (sides.comparison === "eq") return joined;
  // The index finds every item that passes, where a plain filter may stop at the first.
  return {
    ...joined,
    isComputed: false,
    each: (sink) => (sink.exits ? filter(scope, expr) : joined).each(sink),
  };
}

/** A function that filters its argument builds an index once it has had the same argument a few times. */
function joinAcrossCalls(
  scope: Scope,
  expr: ExprOf<"filter">,
  sides: JoinSides,
  type: SequenceType,
): Stream | undefined {
  const { code, unit } = scope;
  const { base } = expr;
  const { variables, focus } = dependenciesOf(base);
  const [variable] = variables;
  const followsOneVariable =
    variables.size === 1 && focus === 0 && dependenciesOf(sides.key).variables.size === 0;
  if (code.functionDepth === 0 || !followsOneVariable || sides.comparison !== "eq") return undefined;
  if (hasEffect(base, READS_DATABASE) || hasEffect(sides.key, READS_DATABASE)) return undefined;
  // The base is written twice, which must not multiply.
  if (base.kind === "filter") return undefined;
  return computed(code, type, () => {
    const last = unit.perRun("last", expr, () => code.construct(LastIndex));
    const slot = declareSlot(code, type);
    code.when(
      `${last}.recurs(${holdLoose(code, variableStream(scope, variable))})`,
      () => {
        const index = code.variable(`${last}.index`);
        code.when(`!${index}`, () => code.line(`${index} = ${buildIndex(scope, base, sides)};`));
        code.line(`${last}.keep(${holdLoose(code, variableStream(scope, variable))}, ${index});`);
        slot.assign(heldArray(ask(scope, index, sides, "find"), type.item));
      },
      () => slot.assign(filter(scope, expr).hold()),
    );
    return slot.held;
  });
}

/** In a loop that does not change `list`, `value = list` looks the value up, if the list is long. */
export function indexedComparison(
  scope: Scope,
  { left, operator, right }: ExprOf<"general-comparison">,
): string | undefined {
  const { code, unit, types } = scope;
  const isList = (side: Expr): boolean =>
    mayBeMany(types.of(side)) && staysTheSame(scope, side) && mayKeep(scope, side, placeOf(scope, side));
  if (!unit.options.optimize || operator === "ne" || code.loopDepth === 0) return undefined;
  const [list, comparison, other] = isList(right)
    ? [right, MIRRORED[operator], left]
    : [left, operator, right];
  if (!isList(list) || other.kind === "range") return undefined;
  unit.options.rewrites.add("indexedComparison");
  const place = placeOf(scope, list);
  const values = atomized(scope, scope.stream(other)).hold();
  const keys = heldLoose(
    evaluatedOnce(scope, list, place, () => holdLoose(code, atomized(scope, scope.stream(list)))),
    atomizedType(types.of(list)).item,
  );
  const passes = code.variable();
  code.when(
    `${sizeOf(code, keys)} > ${2 * FEW_KEYS}`,
    () => {
      const build = (): string => code.call(indexOfValues, settingsOf(scope, comparison, true), keys.items);
      const index = evaluatedOnce(scope, list, place, build);
      code.line(`${passes} = ${scope.located(`${index}.has(${asLoose(code, values)})`)};`);
    },
    () => {
      const sides = (list === left ? [keys, values] : [values, keys]).map((held) => streamOf(code, held));
      code.line(`${passes} = ${somePairCompares(scope, operator, sides, false)};`);
    },
  );
  return passes;
}

function staysTheSame({ types, unit }: Scope, expr: Expr): boolean {
  return expr.kind === "variable"
    ? !expr.variable.assigned
    : isWorthKeeping(expr, types.of(expr), unit.effects);
}

function settingsOf(scope: Scope, comparison: Comparator, isGeneral: boolean): string {
  const [collation, resolve] = [defaultCollation(scope), prefixResolver(scope.context)];
  return scope.code.constant({ comparison, isGeneral, collation, resolve } satisfies JoinSettings);
}

function operand(scope: Scope, expr: Expr, { isGeneral }: JoinSides): Stream {
  const values = scope.stream(expr);
  if (isGeneral) return atomized(scope, values);
  return streamOf(
    scope.code,
    optionalAtomic(scope.at(expr.location), values, "an operand of a value comparison"),
  );
}

function buildIndex(scope: Scope, base: Expr, sides: JoinSides): string {
  const { code, unit } = scope;
  unit.options.rewrites.add("indexedJoin");
  const index = code.define(code.construct(JoinIndex, settingsOf(scope, sides.comparison, sides.isGeneral)));
  scope.stream(base).each({
    item(value) {
      const inner = scope.focusedOn(value);
      code.line(`${index}.addItem(${asItem(code, contextItem(inner))});`);
      operand(inner, sides.key, sides).each({
        simple: true,
        item: (key) => code.line(`${index}.addKey(${asItem(code, key)});`),
      });
    },
  });
  return index;
}

/** The probe is not evaluated if there is nothing to compare it with. */
function ask(scope: Scope, index: string, sides: JoinSides, question: "find" | "count" | "has"): string {
  const { code } = scope;
  const probes = code.variable();
  code.when(`${index}.size > 0`, () =>
    code.line(`${probes} = ${holdLoose(code, operand(scope, sides.probe, sides))};`),
  );
  return code.define(scope.at(sides.probe.location).located(`${index}.${question}(${probes})`));
}
