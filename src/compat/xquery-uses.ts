import { builtins } from "../functions/index.ts";
import { Symbols } from "../xquery/analysis/symbols.ts";
import { ARITIES } from "../xquery/analysis/unknown-names.ts";
import { COMPILER_BUILTINS } from "../xquery/compiler-builtins.ts";
import { FunctionTable } from "../xquery/function-table.ts";
import type { Module } from "../xquery/syntax/declarations.ts";
import { children, rewriteModule } from "../xquery/syntax/traverse.ts";
import type { Expr, ExprOf } from "../xquery/syntax/tree.ts";
import { libraryFunctions } from "./library-functions.ts";
import { isPlatformPath, type Use } from "./use.ts";

const PLATFORM_NAMESPACE = /^http:\/\/(marklogic\.com|www\.w3\.org)\/(?!2005\/xquery-local-functions)/;

const table = new FunctionTable([...COMPILER_BUILTINS, ...builtins]);

/** Reads one module alone, so calls into the application's other modules are left out. */
export function usesOfXQuery(module: Module): Use[] {
  const imports = module.imports.flatMap(({ hints, location }) =>
    hints
      .filter(isPlatformPath)
      .map((path) => ({ path, line: location.line, functions: libraryFunctions(path) })),
  );
  const libraries = imports.map(({ functions = [] }): Module => ({ ...module, variables: [], functions }));
  const symbols = new Symbols(
    module,
    [...new Map(libraries.map((each) => [each.functions[0], each])).values()],
    table,
  );
  const fromPlatform = new Map(
    module.imports.map(({ namespace, hints }) => [namespace, hints.some(isPlatformPath)]),
  );
  const calls = functionNamesIn(module).flatMap(({ name, use, location }): Use[] => {
    const arity = use.as === "call" ? use.args.length : use.as === "reference" ? use.arity : 0;
    const find = (count: number): ReturnType<Symbols["findFunction"]> =>
      symbols
        .readingsOf(name)
        .map((reading) => symbols.findFunction(reading, count))
        .find(Boolean);
    const target = find(arity);
    const isOwn = target?.kind === "declared" && module.functions.includes(target.declaration);
    if (isOwn || !(target ?? fromPlatform.get(name.namespace) ?? PLATFORM_NAMESPACE.test(name.namespace)))
      return [];
    const label = !target && ARITIES.some(find) ? `${name}#${arity}` : String(name);
    return [{ kind: "function", name: label, line: location.line, isThere: target !== undefined }];
  });
  return [
    ...imports.map(({ path, line, functions }): Use => ({
      kind: "module",
      name: path,
      line,
      isThere: !!functions,
    })),
    ...calls,
  ];
}

function functionNamesIn(module: Module): ExprOf<"unresolved">[] {
  const exprs: Expr[] = [];
  rewriteModule(module, (expr) => exprs[exprs.push(expr) - 1]);
  for (const expr of exprs) for (const child of children(expr)) exprs.push(child);
  return exprs.flatMap((expr) => (expr.kind === "unresolved" && expr.use.as !== "variable" ? expr : []));
}
