import type { Item } from "../model/item.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { SandboxScript } from "../sandbox/script.ts";
import type { ModuleAccess, ModuleSource, Program, Statement } from "../xquery/program.ts";
import { callContext } from "../xquery/runtime/function-items.ts";
import { foreignLinker } from "../xquery/runtime/run.ts";
import { initialContext } from "../xquery/syntax/static-context.ts";
import { ScriptSequence } from "./classes/sequence.ts";
import { toItems } from "./from-script.ts";
import { defineVariables } from "./globals.ts";
import { compileEsModule } from "./modules/es-module.ts";
import { ModuleLoader } from "./modules/loader.ts";
import { compileRepeatable } from "./modules/repeatable.ts";
import { type CompileXQuery, XQueryLibraries } from "./modules/xquery-libraries.ts";
import { heldBy, isObject, type Realm } from "./realm.ts";
import { Realms } from "./realms.ts";

/** A main module in JavaScript is one statement. Only running it shows whether it updates. */
export function compileJavaScript(
  main: ModuleSource,
  access: ModuleAccess,
  kind: "script" | "module",
  compileXQuery: CompileXQuery,
): Program {
  const compiled = kind === "module" ? compileEsModule(main) : new SandboxScript(main);
  const realms = new Realms(compiled, () =>
    kind === "module" ? { script: compiled, hidden: [] } : compileRepeatable(main),
  );
  const staticContext = initialContext({
    uri: main.uri,
    baseUri: access.baseUri,
    collation: access.defaults.collation,
  });
  const libraries = new XQueryLibraries(compileXQuery);
  const linker = foreignLinker((text, options) => compileXQuery({ uri: main.uri, text }, options));

  const run: Statement["run"] = (context, input, emit) => {
    const variables = new Map(input.variables?.entries?.());
    realms.run(input.series, {
      context: callContext(
        { context, input, linker, declared: new Map(), globals: new Map() },
        staticContext,
      ),
      prepare: (realm) => ({ realm, variables, modules: new ModuleLoader(realm, main, access, libraries) }),
      evaluate({ realm, modules }, { script, hidden }) {
        if (kind === "script") defineVariables(realm, variables, hidden);
        const value = kind === "module" ? modules.runMain(script) : realm.sandbox.run(script);
        for (const item of itemsOf(realm, settled(realm, value))) emit(item);
      },
    });
  };
  const plan = { scans: [], rewrites: [] };
  return {
    statements: [
      {
        isUpdate: false,
        mayBecomeUpdate: true,
        takesShortCuts: true,
        staticContext,
        options: new Map(),
        plan,
        run,
      },
    ],
    modules: [],
  };
}

/** The value of an async function is what its promise gives. Nothing is ever waited for. */
function settled(realm: Realm, value: Crossing): Crossing {
  const outcome = isObject(value) ? realm.use("watch", value) : undefined;
  realm.sandbox.settle();
  return outcome ? realm.sandbox.call(outcome) : value;
}

function itemsOf(realm: Realm, value: Crossing): Iterable<Item> {
  const held = heldBy(value);
  return held instanceof ScriptSequence ? held.stream(realm) : toItems(realm, value);
}
