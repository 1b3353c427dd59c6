import type { Statement } from "../analysis/program.ts";
import { containsExpr } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";

const known = new WeakMap<Statement, boolean>();

/** Only then can a node's parent be in another table. */
export function usesNamespaceAxis(statement: Statement): boolean {
  const uses =
    known.get(statement) ??
    statement.modules.some(({ body, variables, functions }) =>
      [body, ...variables.map(({ value }) => value), ...functions.map(({ body }) => body)].some(
        (expr) => expr && containsExpr(expr, isNamespaceStep),
      ),
    );
  known.set(statement, uses);
  return uses;
}

function isNamespaceStep(expr: Expr): boolean {
  return expr.kind === "step" && expr.axis === "namespace";
}
