import { usesVariable } from "../inference/dependencies.ts";
import { children, mapChildren } from "../syntax/traverse.ts";
import type { Expr, ExprOf, Variable } from "../syntax/tree.ts";
import type { RewriteContext } from "./optimize.ts";
import { isCall } from "./tree-edits.ts";

/** After `group by`, a variable that is only counted gathers each tuple's count, not its items, and these are summed. */
export function countWhileGrouping(expr: Expr, { call }: RewriteContext): Expr | undefined {
  if (expr.kind !== "flwor") return undefined;
  for (const [index, clause] of expr.clauses.entries()) {
    if (clause.kind !== "group-by") continue;
    for (const [field, { variable, value }] of clause.regrouped.entries()) {
      const users = children(expr).filter((child) => usesVariable(child, variable));
      if (variable.assigned || users.length === 0 || !users.every((user) => isOnlyCounted(user, variable)))
        continue;
      const counts = { ...variable };
      const summed = (part: Expr): Expr => {
        if (!usesVariable(part, variable)) return part;
        return isCountOf(part, variable)
          ? call("sum", { kind: "variable", variable: counts, location: part.location })
          : mapChildren(part, summed);
      };
      const regrouped = clause.regrouped.with(field, { variable: counts, value: call("count", value) });
      return mapChildren({ ...expr, clauses: expr.clauses.with(index, { ...clause, regrouped }) }, summed);
    }
  }
  return undefined;
}

function isCountOf(expr: Expr, variable: Variable): expr is ExprOf<"builtin-call"> {
  return isCall(expr, "fn:count") && expr.args[0].kind === "variable" && expr.args[0].variable === variable;
}

function isOnlyCounted(expr: Expr, variable: Variable): boolean {
  if (!usesVariable(expr, variable) || isCountOf(expr, variable)) return true;
  return expr.kind !== "variable" && children(expr).every((child) => isOnlyCounted(child, variable));
}
