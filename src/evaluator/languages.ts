import { builtins } from "../functions/index.ts";
import { CoppiceError } from "../model/errors.ts";
import { compile } from "../xquery/index.ts";
import type { Compiler, ModuleAccess, ModuleSource, Program } from "../xquery/program.ts";
import type { Language } from "../xquery/runnable.ts";

export const COMPILERS: Readonly<Record<Language, Compiler>> = {
  xquery: compileXQuery,
  javascript: refuseJavaScript,
  "javascript-module": refuseJavaScript,
};

function compileXQuery({ uri, text }: ModuleSource, access: ModuleAccess): Program {
  return compile(text, {
    ...access.defaults,
    functions: builtins,
    uri,
    baseUri: access.baseUri,
    rootIsDatabase: true,
    loadModules: (_namespace, locations, importer) =>
      locations.flatMap((location) => access.load(location, importer) ?? []),
  });
}

function refuseJavaScript({ uri }: ModuleSource): never {
  throw new CoppiceError(
    "COPPICE-UNSUPPORTED",
    `${uri} is a JavaScript module, and only XQuery is supported`,
  );
}
