import { CoppiceError } from "../model/errors.ts";
import type { Variables } from "../xquery/context.ts";
import { NODE_BUILDER } from "./classes/node-builder.ts";
import { NODE_CLASSES } from "./classes/nodes.ts";
import { SEQUENCE } from "./classes/sequence.ts";
import { VALUE } from "./classes/value.ts";
import { createConsole } from "./console.ts";
import { scriptNamespaces } from "./functions/names.ts";
import { createConstructors, createNamespace } from "./functions/namespaces.ts";
import type { ModuleLoader } from "./modules/loader.ts";
import { isObject, type Realm, type ScriptClass } from "./realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { sequenceToScript } from "./to-script.ts";
import { UNSUPPORTED_PREFIXES } from "../xquery/unsupported-areas.ts";
import { createUnsupportedNamespace } from "./functions/unsupported.ts";

export interface Run {
  readonly realm: Realm;
  readonly modules: ModuleLoader;
  readonly variables: Variables;
}

type Global = readonly [name: string, create: (run: Run) => Crossing];

let globals: readonly Global[] | undefined;

function listGlobals(): Global[] {
  const classes: ScriptClass<never>[] = [SEQUENCE, VALUE, NODE_BUILDER, ...NODE_CLASSES];
  const lasting: Global[] = [
    ...Array.from(scriptNamespaces(), ([prefix, names]): Global => [
      prefix,
      ({ realm }) => createNamespace(realm, prefix, names),
    ]),
    ...UNSUPPORTED_PREFIXES.filter((prefix) => !scriptNamespaces().has(prefix)).map((prefix): Global => [
      prefix,
      ({ realm }) => createUnsupportedNamespace(realm, prefix),
    ]),
    ...classes.map((type): Global => [type.name, ({ realm }) => realm.constructorOf(type)]),
    ["ValueIterator", ({ realm }) => realm.constructorOf(SEQUENCE)],
    ["xs", ({ realm }) => createConstructors(realm)],
    ["console", ({ realm }) => createConsole(realm)],
    ["declareUpdate", ({ realm }) => realm.sandbox.expose((options) => declareUpdate(realm, options))],
  ];
  return [
    ...lasting.map(([name, create]): Global => [name, (run) => run.realm.once(create, () => create(run))]),
    ["require", ({ modules }) => modules.requireFrom()],
    ["module", ({ modules }) => modules.mainModule()],
    ["exports", ({ realm, modules }) => realm.use("get", modules.mainModule(), "exports")],
    [
      "external",
      ({ realm, variables }) =>
        realm.object(Array.from(variables, ([name, value]) => [name, sequenceToScript(realm, value)])),
    ],
  ];
}

export function globalNames(): string[] {
  return listGlobals().map(([name]) => name);
}

/** Each is built when a script first uses it, for the run that is then going on. */
export function defineGlobals(realm: Realm, current: () => Run): void {
  const all = (globals ??= listGlobals());
  const create = realm.sandbox.expose((index) => all[realm.number(index)][1](current()));
  realm.use("defineLazily", realm.use("global"), all.map(([name]) => name).join(" "), create);
}

/** In a script that is no ES module, external variables are also globals, unless its own names hide them. */
export function defineVariables(realm: Realm, variables: Variables, hidden: readonly string[]): void {
  for (const [name, value] of variables)
    if (!hidden.includes(name)) realm.use("put", realm.use("global"), name, sequenceToScript(realm, value));
}

function declareUpdate(realm: Realm, options: Crossing): void {
  const given = new Map(isObject(options) ? realm.entriesOf(options) : []);
  for (const name of given.keys()) {
    if (name === "explicitCommit") continue;
    throw new CoppiceError("XDMP-INVOPTNAM", `declareUpdate has no option "${name}", only "explicitCommit"`);
  }
  realm.context.services.declareUpdate(Boolean(given.get("explicitCommit")));
}
