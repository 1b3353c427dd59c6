import { builtins } from "../../functions/index.ts";
import { compileJavaScript } from "../../javascript/program.ts";
import { compile } from "../../xquery/index.ts";
import type { CompileOptions, Compiler, ModuleAccess, ModuleSource, Program } from "../../xquery/program.ts";
import { AD_HOC_URI, type Language } from "../../xquery/runnable.ts";
import { compileSharing } from "../../xquery/similar-programs.ts";

export const COMPILERS: Readonly<Record<Language, Compiler>> = {
  xquery: compileXQuery,
  javascript: compilerOf("script"),
  "javascript-module": compilerOf("module"),
};

function compilerOf(kind: "script" | "module"): Compiler {
  return (main, access) =>
    compileJavaScript(main, access, kind, (source, options) => compileXQuery(source, access, options));
}

function compileXQuery(
  { uri, text }: ModuleSource,
  access: ModuleAccess,
  options?: Partial<CompileOptions>,
): Program {
  return (uri === AD_HOC_URI && !options ? compileSharing : compile)(text, {
    ...access.defaults,
    functions: builtins,
    uri,
    baseUri: access.baseUri,
    rootIsDatabase: true,
    loadModules: (_namespace, locations, importer) =>
      locations.flatMap((location) => access.load(location, importer) ?? []),
    ...options,
  });
}
