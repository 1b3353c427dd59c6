import { DOCUMENT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import { SearchPath } from "../../search/search-path.ts";
import { nodeOfKind } from "../inference/static-type.ts";
import { nameOf } from "../planner/places.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { boundQuery } from "./paths.ts";
import type { Scope } from "./scope.ts";
import { holdArray } from "./stream.ts";
import { rowValue } from "./value.ts";

export function searchPath(scope: Scope, expr: ExprOf<"search-path">): string {
  const { code } = scope;
  const query = code.define(scope.located(boundQuery(scope, expr)));
  if (expr.each.kind === "context-item") return code.construct(SearchPath, query);
  const [select, table, row] = ["closure", "argument", "argument"].map((hint) => code.name(hint));
  code.procedure(select, [table, row], () => {
    const inner = scope.focusedOn(rowValue({ table, row }, nodeOfKind(DOCUMENT)));
    code.line(`return ${holdArray(code, inner.stream(expr.each))};`);
  });
  return code.construct(SearchPath, query, select, code.constant({ name: descendantName(expr.each) }));
}

/** The id of `name` in `./descendant::name`. */
function descendantName(path: Expr): number | undefined {
  if (path.kind !== "path" || path.left.kind !== "context-item" || path.right.kind !== "step")
    return undefined;
  const { axis, predicates } = path.right;
  const name = axis === "descendant" && predicates.length === 0 ? nameOf(path.right) : undefined;
  return name && nameId(name.namespace, name.local);
}
