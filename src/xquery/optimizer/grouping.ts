import { usesVariable } from "../inference/dependencies.ts";
import { children, mapChildren } from "../syntax/traverse.ts";
import type { Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { isCall } from "../inference/tree-edits.ts";

/** After `group by`, a variable that is only counted keeps a count, not its items. */
export function countWhileGrouping(expr: Expr): Expr | undefined {
  if (expr.kind !== "flwor") return undefined;
  for (const [index, clause] of expr.clauses.entries()) {
    if (clause.kind !== "group-by") continue;
    for (const [field, { variable, value, isCounted }] of clause.regrouped.entries()) {
      const users = children(expr).filter((child) => usesVariable(child, variable));
      if (
        isCounted ||
        variable.assigned ||
        users.length === 0 ||
        !users.every((user) => isOnlyCounted(user, variable))
      )
        continue;
      const counts = { ...variable };
      const counted = (part: Expr): Expr => {
        if (!usesVariable(part, variable)) return part;
        return isCountOf(part, variable)
          ? { kind: "variable", variable: counts, location: part.location }
          : mapChildren(part, counted);
      };
      const regrouped = clause.regrouped.with(field, { variable: counts, value, isCounted: true });
      return mapChildren({ ...expr, clauses: expr.clauses.with(index, { ...clause, regrouped }) }, counted);
    }
  }
  return undefined;
}

function isCountOf(expr: Expr, variable: Variable): expr is ExprOf<"builtin-call"> {
  return isCall(expr, "fn:count") && expr.args[0].kind === "variable" && expr.args[0].variable === variable;
}

function isOnlyCounted(expr: Expr, variable: Variable): boolean {
  if (!usesVariable(expr, variable) || isCountOf(expr, variable)) return true;
  // A function that is written out is made again from its source, with the variable as it was.
  if (expr.kind === "inline-function") return false;
  return expr.kind !== "variable" && children(expr).every((child) => isOnlyCounted(child, variable));
}
