import type { Statement } from "../analysis/program.ts";
import type { BuiltinEntry } from "../function-table.ts";
import { calleeOf } from "../inference/effects.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import { children } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";

/** Takes out the functions that nothing can call, so that a large library costs only its analysis. */
export function dropUnusedFunctions({ modules }: Statement): void {
  const used = new Set<FunctionDeclaration>();
  const pending = modules.flatMap(({ body, contextItem, variables }) =>
    [body, contextItem?.value, ...variables.map(({ value }) => value)].filter((expr) => expr !== undefined),
  );
  for (const expr of pending) {
    if (builtinOf(expr)?.row.findsFunctions) return;
    const callee = calleeOf(expr);
    if (callee && !used.has(callee)) pending.push(callee.body);
    if (callee) used.add(callee);
    for (const child of children(expr)) pending.push(child);
  }
  for (const module of modules)
    Object.assign(module, { functions: module.functions.filter((each) => used.has(each)) });
}

function builtinOf(expr: Expr): BuiltinEntry | undefined {
  if (expr.kind === "builtin-call") return expr.builtin;
  return expr.kind === "function-reference" && expr.target.kind === "builtin"
    ? expr.target.builtin
    : undefined;
}
