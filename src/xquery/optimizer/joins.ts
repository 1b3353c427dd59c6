// Rewrites that bring a join into the form base[key = probe], which the code generator can index.
import { CONTEXT_ITEM, dependenciesOf, usesFocus, usesVariable } from "../inference/dependencies.ts";
import { hasEffect, PINNED, UPDATES } from "../inference/effects.ts";
import type { Clause, Comparator, Expr, Variable } from "../syntax/tree.ts";
import { substitute } from "./tree-edits.ts";

export const MIRRORED = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" } as const;

/** `key comparison probe`, where the key depends on the context item and the probe on a variable. */
export interface JoinSides {
  readonly key: Expr;
  readonly comparison: Comparator;
  readonly probe: Expr;
}

export function joinSides(predicate: Expr): JoinSides | undefined {
  if (predicate.kind !== "general-comparison" || hasEffect(predicate, PINNED)) return undefined;
  const { left, operator, right } = predicate;
  const [key, comparison, probe] = usesFocus(left)
    ? [left, operator, right]
    : [right, MIRRORED[operator], left];
  const isProbe = !usesFocus(probe) && dependenciesOf(probe).variables.size > 0 && probe.kind !== "range";
  return isProbe && dependenciesOf(key).focus === CONTEXT_ITEM ? { key, comparison, probe } : undefined;
}

/** A/b[key = $x] becomes (A/b)[key = $x], whose base no longer depends on $x. */
export function liftJoinPredicate(expr: Expr): Expr | undefined {
  if (expr.kind !== "path" || expr.right.kind !== "step") return undefined;
  const { right: step, location } = expr;
  const predicate = step.predicates.at(-1);
  if (!predicate || !joinSides(predicate)) return undefined;
  const base: Expr = { ...expr, right: { ...step, predicates: step.predicates.slice(0, -1) } };
  return { kind: "filter", base, predicate, location };
}

/** `where A and B` becomes `where A where B`. */
export function splitWhere(expr: Expr): Expr | undefined {
  const isConjunction = (clause: Clause): boolean =>
    clause.kind === "where" && clause.condition.kind === "and";
  if (expr.kind !== "flwor" || !expr.clauses.some(isConjunction)) return undefined;
  const clauses = expr.clauses.flatMap((clause): Clause[] =>
    clause.kind === "where" && clause.condition.kind === "and"
      ? clause.condition.operands.map((condition) => ({ kind: "where", condition }))
      : [clause],
  );
  return { ...expr, clauses };
}

/** `for $x in E where $x/key = $y` becomes `for $x in E[(let $z := . return $z/key) = $y]`. */
export function whereToJoin(expr: Expr): Expr | undefined {
  if (expr.kind !== "flwor") return undefined;
  for (const [index, loop] of expr.clauses.entries()) {
    const next = expr.clauses.at(index + 1);
    if (loop.kind !== "for" || loop.position || loop.allowingEmpty || next?.kind !== "where") continue;
    if (loop.variable.type || hasEffect(expr, PINNED & ~UPDATES)) continue;
    const predicate = onContextItem(next.condition, loop.variable);
    if (!predicate || !joinSides(predicate)) continue;
    const source: Expr = { kind: "filter", base: loop.source, predicate, location: predicate.location };
    return { ...expr, clauses: expr.clauses.toSpliced(index, 2, { ...loop, source }) };
  }
  return undefined;
}

function onContextItem(condition: Expr, variable: Variable): Expr | undefined {
  if (condition.kind !== "general-comparison" || usesFocus(condition)) return undefined;
  const rebind = (side: Expr): Expr => {
    if (!usesVariable(side, variable)) return side;
    const { location } = side;
    const fresh = { ...variable };
    const result = substitute(side, variable, { kind: "variable", variable: fresh, location });
    return {
      kind: "flwor",
      clauses: [{ kind: "let", variable: fresh, value: { kind: "context-item", location } }],
      result,
      location,
    };
  };
  return { ...condition, left: rebind(condition.left), right: rebind(condition.right) };
}
