// Rewrites that bring a join into the form base[key = probe], which the code generator can index.
import {
  CONTEXT_ITEM,
  CONTEXT_POSITION,
  CONTEXT_SIZE,
  dependenciesOf,
  usesFocus,
  usesVariable,
  variablesOfClause,
} from "../inference/dependencies.ts";
import { hasEffect, PINNED, UPDATES } from "../inference/effects.ts";
import { isTextual, mayBeMany, mayBeNumeric } from "../inference/static-type.ts";
import { children } from "../syntax/traverse.ts";
import type { Clause, ClauseOf, Comparator, Expr, ExprOf, Variable } from "../syntax/tree.ts";
import type { RewriteContext } from "./optimize.ts";
import { isCall, MAX_CLAUSES, substitute } from "../inference/tree-edits.ts";
import { literal } from "../syntax/build.ts";

export const MIRRORED = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" } as const;

type Comparison = ExprOf<"general-comparison" | "value-comparison">;

/** `key comparison probe`, where the key depends on the context item and the probe on a variable. */
export interface JoinSides {
  readonly key: Expr;
  readonly comparison: Comparator;
  readonly isGeneral: boolean;
  readonly probe: Expr;
}

function isComparison(expr: Expr): expr is Comparison {
  return expr.kind === "general-comparison" || expr.kind === "value-comparison";
}

export function joinSides(predicate: Expr): JoinSides | undefined {
  if (!isComparison(predicate) || hasEffect(predicate, PINNED)) return undefined;
  const { left, operator, right } = predicate;
  const [key, comparison, probe] = usesFocus(left)
    ? [left, operator, right]
    : [right, MIRRORED[operator], left];
  const isProbe = !usesFocus(probe) && dependenciesOf(probe).variables.size > 0 && probe.kind !== "range";
  if (!isProbe || dependenciesOf(key).focus !== CONTEXT_ITEM) return undefined;
  return { key, comparison, isGeneral: predicate.kind === "general-comparison", probe };
}

/** [A and key = $x] becomes [A][key = $x]. */
export function splitJoinPredicate(expr: Expr, context: RewriteContext): Expr | undefined {
  const split = (predicate: Expr): Expr[] =>
    predicate.kind === "and" && predicate.operands.some(joinSides) && !isPositional(predicate, context)
      ? predicate.operands.map((operand) => asCondition(operand, context))
      : [predicate];
  if (expr.kind === "filter") {
    const predicates = split(expr.predicate);
    return predicates.length > 1 ? predicates.reduce(filtered, expr.base) : undefined;
  }
  if (expr.kind !== "step") return undefined;
  const predicates = expr.predicates.flatMap(split);
  return predicates.length > expr.predicates.length ? { ...expr, predicates } : undefined;
}

/** A/b[key = $x][P] becomes (A/b)[key = $x][P], whose base no longer depends on $x. */
export function liftJoinPredicate(expr: Expr, context: RewriteContext): Expr | undefined {
  if (expr.kind !== "path" || expr.right.kind !== "step") return undefined;
  const { left, right: step } = expr;
  // Positions count along the axis from each node of A.
  const keepsPositions =
    !mayBeMany(context.types.of(left)) && (step.axis === "child" || step.axis === "descendant");
  const fixed = keepsPositions ? -1 : step.predicates.findLastIndex((each) => isPositional(each, context));
  const first = step.predicates.findIndex((predicate, index) => index > fixed && joinSides(predicate));
  if (first < 0) return undefined;
  const base: Expr = { ...expr, right: { ...step, predicates: step.predicates.slice(0, first) } };
  return step.predicates.slice(first).reduce(filtered, base);
}

/** `some $x in E satisfies $x/key = $y` becomes `exists(for $x in E where $x/key = $y return 1)`. */
export function someToJoin(expr: Expr, { call }: RewriteContext): Expr | undefined {
  if (expr.kind !== "quantified" || expr.quantifier !== "some" || hasEffect(expr, PINNED)) return undefined;
  const { variable, source, condition, location } = expr;
  const conditions = condition.kind === "and" ? condition.operands : [condition];
  if (source.kind === "range" || !conditions.some((each) => isEqualityJoin(each, variable))) return undefined;
  const clauses: Clause[] = [
    { kind: "for", variable, source, allowingEmpty: false },
    { kind: "where", condition },
  ];
  return call("exists", {
    kind: "flwor",
    clauses,
    result: literal(1, location),
    location,
  });
}

/** `for $x in E, $z in F where $x/key = $y` becomes `for $x in E where $x/key = $y for $z in F`. */
export function moveJoinUp(expr: Expr, context: RewriteContext): Expr | undefined {
  if (!mayRearrange(expr)) return undefined;
  const { clauses } = expr;
  for (const [index, clause] of clauses.entries()) {
    if (clause.kind !== "where" || !isComparison(clause.condition)) continue;
    const { condition } = clause;
    const stop = clauses.findLastIndex((other, at) => at < index && !mayBePassed(other, condition));
    const loop = clauses[stop] as Clause | undefined;
    if (loop?.kind !== "for" || !isJoin(condition, loop.variable) || !needsNoGuard(condition, context))
      continue;
    // The joins of one loop stay in their order, except that equalities go first.
    const goesAhead = (other: Clause): boolean =>
      other.kind !== "where" ||
      !(condition.operator === "eq" ? isEqualityJoin : isJoin)(other.condition, loop.variable);
    const place = clauses.findIndex((other, at) => at > stop && goesAhead(other));
    if (place >= 0 && place < index)
      return { ...expr, clauses: clauses.toSpliced(index, 1).toSpliced(place, 0, clause) };
  }
  return undefined;
}

/** `for $x in E where C where $x/key = $y` becomes `for $x in E[C][key = $y]`, a clause at a time. */
export function whereToJoin(expr: Expr, context: RewriteContext): Expr | undefined {
  if (!mayRearrange(expr)) return undefined;
  for (const [index, loop] of expr.clauses.entries()) {
    if (loop.kind !== "for" || loop.position || loop.allowingEmpty || loop.variable.type) continue;
    const conditions = conditionsAfter(expr.clauses, index);
    if (!conditions.some((condition) => isJoin(condition, loop.variable))) continue;
    const source = filtered(loop.source, asPredicate(conditions[0], loop, context));
    return { ...expr, clauses: expr.clauses.toSpliced(index, 2, { ...loop, source }) };
  }
  return undefined;
}

function mayRearrange(expr: Expr): expr is ExprOf<"flwor"> {
  return expr.kind === "flwor" && expr.clauses.length <= MAX_CLAUSES && !hasEffect(expr, PINNED & ~UPDATES);
}

/** Those of the `where` clauses that follow, as far as they can become predicates. */
function conditionsAfter(clauses: readonly Clause[], index: number): Expr[] {
  const next = clauses.at(index + 1);
  if (next?.kind !== "where" || usesFocus(next.condition) || hasEffect(next.condition, PINNED)) return [];
  return [next.condition, ...conditionsAfter(clauses, index + 1)];
}

function mayBePassed(clause: Clause, condition: Expr): boolean {
  if (clause.kind === "where") return !hasEffect(clause.condition, PINNED);
  if (clause.kind !== "for" && clause.kind !== "let") return false;
  const value = clause.kind === "for" ? clause.source : clause.value;
  return (
    !hasEffect(value, PINNED) && !variablesOfClause(clause).some((bound) => usesVariable(condition, bound))
  );
}

/** Whether it only compares text with text. An earlier condition may be guarding a cast, a step or the single item of `eq`. */
function needsNoGuard(comparison: Comparison, { types }: RewriteContext): boolean {
  const isNodes = (expr: Expr): boolean => {
    if (expr.kind === "step") return expr.predicates.length === 0;
    if (expr.kind === "path") return children(expr).every(isNodes);
    return expr.kind === "variable" && types.of(expr).item.kind === "node";
  };
  const isText = (expr: Expr): boolean => {
    if (isCall(expr, "fn:data")) return children(expr).every(isText);
    return isNodes(expr) || (expr.kind === "variable" && isTextual(types.of(expr).item));
  };
  const takesMany = comparison.kind === "general-comparison";
  return children(comparison).every((side) => isText(side) && (takesMany || !mayBeMany(types.of(side))));
}

/** Whether one side depends on the variable, and the other only on other variables. */
function isJoin(condition: Expr, variable: Variable): condition is Comparison {
  if (!isComparison(condition) || condition.operator === "ne" || usesFocus(condition)) return false;
  const others = children(condition).filter((side) => !usesVariable(side, variable));
  return others.length === 1 && dependenciesOf(others[0]).variables.size > 0 && others[0].kind !== "range";
}

function isEqualityJoin(condition: Expr, variable: Variable): boolean {
  return isJoin(condition, variable) && condition.operator === "eq";
}

/** The condition with the context item in place of the loop's variable. */
function asPredicate(condition: Expr, { variable }: ClauseOf<"for">, { call }: RewriteContext): Expr {
  const rebind = (part: Expr): Expr => {
    if (!usesVariable(part, variable)) return part;
    const { location } = part;
    const fresh = { ...variable };
    return {
      kind: "flwor",
      clauses: [{ kind: "let", variable: fresh, value: { kind: "context-item", location } }],
      result: substitute(part, variable, { kind: "variable", variable: fresh, location }),
      location,
    };
  };
  if (!isComparison(condition)) return call("boolean", rebind(condition));
  return { ...condition, left: rebind(condition.left), right: rebind(condition.right) };
}

function isPositional(predicate: Expr, { types }: RewriteContext): boolean {
  return (
    usesFocus(predicate, CONTEXT_POSITION | CONTEXT_SIZE) ||
    hasEffect(predicate, PINNED) ||
    mayBeNumeric(types.of(predicate).item)
  );
}

function asCondition(expr: Expr, { types, call }: RewriteContext): Expr {
  return mayBeNumeric(types.of(expr).item) || expr.kind === "range" ? call("boolean", expr) : expr;
}

function filtered(base: Expr, predicate: Expr): Expr {
  return { kind: "filter", base, predicate, location: predicate.location };
}
