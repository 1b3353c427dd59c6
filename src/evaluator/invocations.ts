// Settles what a call of eval, invoke or spawn leaves to its caller.
import { isAbsolute, resolve } from "node:path";
import { databaseNamed } from "../database/config/configuration.ts";
import { CoppiceError } from "../model/errors.ts";
import type { WrittenFunction } from "../model/portable.ts";
import { FILE_SYSTEM, mayReadFiles } from "../xquery/runnable.ts";
import type { EvalOptions, Invocation, MainModule, Modules } from "../xquery/runnable.ts";
import type { RequestContext } from "./context.ts";
import { isWithin } from "./modules/folder-shelf.ts";
import { ModuleResolver } from "./modules/resolver.ts";
import { toPortable } from "./portable/portable.ts";

export interface Caller extends Pick<RequestContext, "database" | "snapshot" | "principal"> {
  readonly modules: Modules;
  /** Runs something that waits for another request. An update then revalidates what it has read, or restarts. */
  wait<Value>(action: () => Value): Value;
}

export function databaseOf({ database }: EvalOptions, caller: Caller): string {
  return database === undefined ? caller.database : databaseNamed(caller.snapshot().configuration, database);
}

export function moduleOf({ target, options, caller: uri }: Invocation, caller: Caller): MainModule {
  const modules = modulesOf(options, caller);
  const settings = { modules, ...options.defaults };
  if ("code" in target) return { ...settings, ...target };
  // It has no parameters, so it is no partial application.
  if ("function" in target) return { ...settings, function: toPortable(target.function) as WrittenFunction };
  const beside = modules === caller.modules ? uri : undefined;
  return { path: new ModuleResolver(modules, caller).require(target.path, beside), ...settings };
}

export function modulesOf({ modules, root }: EvalOptions, caller: Caller): Modules {
  const current = caller.modules;
  const { readsFiles } = current;
  const named =
    modules === undefined || modules === FILE_SYSTEM
      ? undefined
      : databaseNamed(caller.snapshot().configuration, modules);
  const database = modules === undefined ? current.database : named;
  const stays = database === current.database;
  if (stays && root === undefined) return current;
  if (database !== undefined) return { root: root ?? "/", database, readsFiles };
  if (!stays && !isAbsolute(root ?? ""))
    throw new CoppiceError(
      "XDMP-INVOPTVAL",
      "To take modules from the file system instead, give an absolute root",
    );
  const folder = resolve(current.root, root ?? ".");
  if (mayReadFiles(current, caller.principal) || (stays && isWithin(current.root, folder)))
    return { root: folder, readsFiles };
  throw new CoppiceError("SEC-PRIV", `This request may not take modules from the folder ${folder}`);
}
