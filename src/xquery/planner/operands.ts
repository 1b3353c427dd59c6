import { dependenciesOf, usesFocus } from "../inference/dependencies.ts";
import { hasEffect, PINNED } from "../inference/effects.ts";
import { literal } from "../syntax/literals.ts";
import { containsExpr } from "../syntax/traverse.ts";
import type { Expr, Variable } from "../syntax/tree.ts";

/** An operand also stays in its predicate, and these bind variables or search, which must not appear twice. */
const UNCOPYABLE: ReadonlySet<Expr["kind"]> = new Set([
  "flwor",
  "quantified",
  "typeswitch",
  "try",
  "inline-function",
  "database-scan",
  "search-path",
]);

/** The expressions that are evaluated before a search, to give its query the strings it needs. */
export class Operands {
  readonly exprs: Expr[];
  private readonly unbound: ReadonlySet<Variable>;

  /** `unbound` are the variables that get their values only after the search has started. */
  constructor(initial: readonly Expr[], unbound: ReadonlySet<Variable> = new Set()) {
    this.exprs = [...initial];
    this.unbound = unbound;
  }

  /** The operand's position, or undefined if it is not text that can be known before the search. */
  add(expr: Expr, isInPredicate: boolean): number | undefined {
    if (expr.kind === "literal" && typeof expr.value !== "string") return undefined;
    if (isInPredicate && usesFocus(expr)) return undefined;
    if (hasEffect(expr, PINNED) || containsExpr(expr, ({ kind }) => UNCOPYABLE.has(kind))) return undefined;
    if ([...dependenciesOf(expr).variables].some((variable) => this.unbound.has(variable))) return undefined;
    return this.exprs.push(cannotFail(expr) ? expr : withoutErrors(expr)) - 1;
  }
}

function cannotFail(expr: Expr): boolean {
  if (expr.kind === "sequence") return expr.items.every(cannotFail);
  return expr.kind === "literal" || (expr.kind === "variable" && !expr.variable.global);
}

/** An error belongs to the predicate, which may never run. A value that is not text leaves it to decide. */
function withoutErrors(body: Expr): Expr {
  const { location } = body;
  return {
    kind: "try",
    body,
    catches: [{ names: [{}], bindings: [], result: literal(false, location) }],
    location,
  };
}
