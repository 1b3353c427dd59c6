import { usesVariable } from "./dependencies.ts";
import type { Module } from "../syntax/declarations.ts";
import { containsExpr, mapChildren, mapClause, rewriteModule } from "../syntax/traverse.ts";
import type { Clause, Expr, ExprOf, Variable } from "../syntax/tree.ts";

/** Rewrites that look at pairs of clauses leave a longer FLWOR expression alone. */
export const MAX_CLAUSES = 200;

export function isCall(expr: Expr, label: string): expr is ExprOf<"builtin-call"> {
  return expr.kind === "builtin-call" && expr.builtin.label === label;
}

export function searchesDatabase(expr: Expr): boolean {
  return containsExpr(
    expr,
    ({ kind }) => kind === "database-scan" || kind === "database-nodes" || kind === "search-path",
  );
}

/** The value of an integer literal. */
export function integerOf(expr: Expr | undefined): number | undefined {
  return expr?.kind === "literal" && typeof expr.value === "number" ? expr.value : undefined;
}

export function expressionsOfClause(clause: Clause): Expr[] {
  const found: Expr[] = [];
  mapClause(clause, (expr) => found[found.push(expr) - 1]);
  return found;
}

/** Replaces each reference to a local variable. */
export function substitute(expr: Expr, variable: Variable, replacement: Expr): Expr {
  if (!usesVariable(expr, variable)) return expr;
  return expr.kind === "variable"
    ? replacement
    : mapChildren(expr, (child) => substitute(child, variable, replacement));
}

/** Copies each expression that occurs a second time in the modules. */
export function unshare(modules: readonly Module[]): void {
  const seen = new Set<Expr>();
  const own = (expr: Expr): Expr => mapChildren(seen.size === seen.add(expr).size ? { ...expr } : expr, own);
  for (const module of modules) rewriteModule(module, own);
}

/** The expression with other clauses. With none it is just its result. */
export function withClauses(flwor: ExprOf<"flwor">, clauses: readonly Clause[]): Expr {
  return clauses.length === 0 ? flwor.result : { ...flwor, clauses };
}
