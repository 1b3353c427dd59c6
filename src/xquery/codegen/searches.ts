import { SearchPath } from "../../search/search-path.ts";
import { DOCUMENT } from "../../model/nodes/kinds.ts";
import { nodeOfKind } from "../inference/static-type.ts";
import type { ExprOf } from "../syntax/tree.ts";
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
  return code.construct(SearchPath, query, select);
}
