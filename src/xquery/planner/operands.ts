import { dependenciesOf, usesFocus } from "../inference/dependencies.ts";
import { hasEffect, PINNED } from "../inference/effects.ts";
import { literal } from "../syntax/build.ts";
import { containsExpr } from "../syntax/traverse.ts";
import type { Expr, Variable } from "../syntax/tree.ts";

/** An operand also stays in its predicate, and these bind variables or search, which must not appear twice. */
const UNCOPYABLE: ReadonlySet<Expr["kind"]> = new Set([
  "database-count",
  "database-exists",
  "flwor",
  "quantified",
  "typeswitch",
  "try",
  "inline-function",
  "database-scan",
  "search-path",
]);

/** The expressions that are evaluated before a search, to give its query the values it needs. */
export class Operands {
  readonly exprs: Expr[];
  private readonly unbound: ReadonlySet<Variable>;

  /** `unbound` are the variables that get their values only after the search has started. */
  constructor(initial: readonly Expr[], unbound: ReadonlySet<Variable> = new Set()) {
    this.exprs = [...initial];
    this.unbound = unbound;
  }

  /** Whether the value can be known before the search. */
  allows(expr: Expr, isInPredicate: boolean): boolean {
    if (isInPredicate && usesFocus(expr)) return false;
    if (hasEffect(expr, PINNED) || containsExpr(expr, ({ kind }) => UNCOPYABLE.has(kind))) return false;
    return ![...dependenciesOf(expr).variables].some((variable) => this.unbound.has(variable));
  }

  /** Returns the operand's position. */
  push(expr: Expr): number {
    return this.exprs.push(cannotFail(expr) ? expr : withoutErrors(expr)) - 1;
  }

  /** The operand's position, or undefined if it is not text that can be known before the search. */
  addText(expr: Expr, isInPredicate: boolean): number | undefined {
    const isOtherLiteral = expr.kind === "literal" && typeof expr.value !== "string";
    return !isOtherLiteral && this.allows(expr, isInPredicate) ? this.push(expr) : undefined;
  }
}

function cannotFail(expr: Expr): boolean {
  if (expr.kind === "sequence") return expr.items.every(cannotFail);
  return expr.kind === "literal" || (expr.kind === "variable" && !expr.variable.global);
}

/** An error belongs to the predicate, which may never run. A boolean fits no index, and leaves it to decide. */
function withoutErrors(body: Expr): Expr {
  const { location } = body;
  return {
    kind: "try",
    body,
    catches: [{ names: [{}], bindings: [], result: literal(false, location) }],
    location,
  };
}
