// Rewrites that make plain loops and conditions, which the other rewrites and the code generator know best.
import { usesFocus } from "../inference/dependencies.ts";
import { hasEffect, PINNED } from "../inference/effects.ts";
import type { Clause, Expr } from "../syntax/tree.ts";
import { isCall, withClauses } from "../inference/tree-edits.ts";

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

/** `for $x in E return if (C) then R else ()` becomes `for $x in E where C return R`. */
export function ifToWhere(expr: Expr): Expr | undefined {
  if (expr.kind !== "flwor" || expr.result.kind !== "if" || expr.clauses.at(-1)?.kind !== "for")
    return undefined;
  const { condition, then, otherwise } = expr.result;
  if (otherwise.kind !== "sequence" || otherwise.items.length > 0) return undefined;
  return { ...expr, clauses: [...expr.clauses, { kind: "where", condition }], result: then };
}

/** `for $x in E return $x` becomes E. */
export function dropIdentityLoop(expr: Expr): Expr | undefined {
  if (expr.kind !== "flwor" || expr.result.kind !== "variable") return undefined;
  const loop = expr.clauses.at(-1);
  if (loop?.kind !== "for" || loop.variable !== expr.result.variable || loop.variable.type) return undefined;
  return withClauses({ ...expr, result: loop.source }, expr.clauses.slice(0, -1));
}

/** for-each(E, function($x) { R }) becomes `for $x in E return R`. */
export function forEachToLoop(expr: Expr): Expr | undefined {
  if (!isCall(expr, "fn:for-each")) return undefined;
  const [source, action] = expr.args;
  if (action.kind !== "inline-function" || action.parameters.length !== 1 || action.returnType)
    return undefined;
  const {
    parameters: [variable],
    body,
  } = action;
  if (variable.type || usesFocus(body) || hasEffect(body, PINNED)) return undefined;
  return {
    kind: "flwor",
    clauses: [{ kind: "for", variable, source, allowingEmpty: false }],
    result: body,
    location: expr.location,
  };
}
