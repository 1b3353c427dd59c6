import type { ModuleAccess, ModuleSource, Program, Statement } from "../xquery/program.ts";
import { callContext } from "../xquery/runtime/function-items.ts";
import { foreignLinker } from "../xquery/runtime/run.ts";
import { initialContext } from "../xquery/syntax/static-context.ts";
import { toItems } from "./from-script.ts";
import { defineGlobals, defineVariables } from "./globals.ts";
import { compileEsModule } from "./modules/es-module.ts";
import { ModuleLoader } from "./modules/loader.ts";
import { type CompileXQuery, XQueryLibraries } from "./modules/xquery-libraries.ts";
import { heldBy, isObject, Realm } from "./realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { SandboxScript } from "../sandbox/script.ts";
import { ScriptSequence } from "./classes/sequence.ts";

/** A main module in JavaScript is one statement. Only running it shows whether it updates. */
export function compileJavaScript(
  main: ModuleSource,
  access: ModuleAccess,
  kind: "script" | "module",
  compileXQuery: CompileXQuery,
): Program {
  const script = kind === "module" ? compileEsModule(main) : new SandboxScript(main);
  const staticContext = initialContext({
    uri: main.uri,
    baseUri: access.baseUri,
    collation: access.defaults.collation,
  });
  const libraries = new XQueryLibraries(compileXQuery);
  const linker = foreignLinker((text, options) => compileXQuery({ uri: main.uri, text }, options));

  const run: Statement["run"] = (context, input, emit) => {
    const variables = new Map(input.variables?.entries?.());
    const realm = new Realm(
      callContext({ context, input, linker, declared: new Map(), globals: new Map() }, staticContext),
    );
    const modules = new ModuleLoader(realm, main, access, libraries);
    defineGlobals({ realm, modules, variables });
    if (kind === "script") defineVariables({ realm, modules, variables });
    const value = settled(realm, kind === "module" ? modules.runMain(script) : realm.sandbox.run(script));
    const held = heldBy(value);
    for (const item of held instanceof ScriptSequence ? held.stream(realm) : toItems(realm, value))
      emit(item);
  };
  const plan = { scans: [], rewrites: [] };
  return {
    statements: [{ isUpdate: false, mayBecomeUpdate: true, staticContext, options: new Map(), plan, run }],
    modules: [],
  };
}

/** The value of an async function is what its promise gives. Nothing is ever waited for. */
function settled(realm: Realm, value: Crossing): Crossing {
  const outcome = isObject(value) ? realm.use("watch", value) : undefined;
  realm.sandbox.settle();
  return outcome ? realm.sandbox.call(outcome) : value;
}
