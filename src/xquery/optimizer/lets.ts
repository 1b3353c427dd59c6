// Rewrites of `let` clauses.
import { hasOwnFocus, usesVariable } from "../inference/dependencies.ts";
import { hasEffect, MAY_READ_MUTABLE, PINNED, SIDE_EFFECT, WRITES } from "../inference/effects.ts";
import { children } from "../syntax/traverse.ts";
import type { Clause, Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { expressionsOfClause, MAX_CLAUSES, substitute, withClauses } from "../inference/tree-edits.ts";

type Let = Extract<Clause, { kind: "let" }>;

function plainLets(expr: Expr): [Let, number, ExprOf<"flwor">][] {
  if (expr.kind !== "flwor" || expr.clauses.length > MAX_CLAUSES) return [];
  return expr.clauses.flatMap((clause, index) =>
    clause.kind === "let" && !clause.variable.type && !clause.variable.assigned
      ? [[clause, index, expr]]
      : [],
  );
}

function after(flwor: ExprOf<"flwor">, index: number): ExprOf<"flwor"> {
  return { ...flwor, clauses: flwor.clauses.slice(index + 1) };
}

/** `let $x := E return R` becomes R, if R does not use $x and E has no effects. */
export function dropUnusedLet(expr: Expr): Expr | undefined {
  for (const [{ variable, value }, index, flwor] of plainLets(expr)) {
    const isUsed = children(after(flwor, index)).some((child) => usesVariable(child, variable));
    if (!isUsed && !hasEffect(value, WRITES)) return withClauses(flwor, flwor.clauses.toSpliced(index, 1));
  }
  return undefined;
}

/** `let $x := E return count($x)` becomes count(E), so that E streams, if $x is used once and not in a loop. */
export function inlineLet(expr: Expr): Expr | undefined {
  for (const [{ variable, value }, index, flwor] of plainLets(expr)) {
    const rest = after(flwor, index);
    // Past `order by`, it would also come after the earlier clauses' effects for all later tuples.
    const crossed = rest.clauses.some(({ kind }) => kind === "order-by") ? flwor : rest;
    const crossesEffect = hasEffect(value, MAY_READ_MUTABLE) && hasEffect(crossed, SIDE_EFFECT);
    if (crossesEffect || hasEffect(value, PINNED) || !isEvaluatedOnce(rest, variable)) continue;
    const { clauses, result } = substitute(rest, variable, value) as ExprOf<"flwor">;
    return withClauses({ ...flwor, result }, [...flwor.clauses.slice(0, index), ...clauses]);
  }
  return undefined;
}

/** Whether the variable has one reference, which is evaluated at most once, with the same focus and outside any `try`. */
function isEvaluatedOnce(expr: Expr, variable: Variable): boolean {
  if (expr.kind === "variable") return true;
  const users = children(expr).filter((child) => usesVariable(child, variable));
  return users.length === 1 && runsOnce(expr, users[0]) && isEvaluatedOnce(users[0], variable);
}

function runsOnce(parent: Expr, child: Expr): boolean {
  if (parent.kind === "try" || hasOwnFocus(parent, child)) return false;
  if (parent.kind === "quantified") return child === parent.source;
  if (parent.kind !== "flwor") return true;
  for (const clause of parent.clauses) {
    if (clause.kind === "window") return child === clause.source;
    if (expressionsOfClause(clause).includes(child)) return true;
    if (clause.kind !== "let" && clause.kind !== "where" && clause.kind !== "order-by") return false;
  }
  return true;
}
