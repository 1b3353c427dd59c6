import { hash as hashOf } from "node:crypto";
import { builtins } from "../functions/index.ts";
import { readSource } from "../host/sources.ts";
import type { Recipe } from "../model/function-item.ts";
import type { Callable, Item } from "../model/item.ts";
import type { PortableFunction, PortableItem } from "../model/portable.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import type { ModuleLoader, ModuleSource, Program } from "../xquery/program.ts";
import { compileEntry } from "../xquery/revive.ts";
import { applyPartially } from "../xquery/runtime/function-items.ts";
import { Evaluation } from "./evaluation.ts";
import { host } from "./host-calls.ts";
import { ModuleResolver } from "./modules/resolver.ts";
import {
  fromPortable,
  fromPortableSequence,
  fromPortableVariables,
  toPortable,
  toPortableSequence,
  toPortableVariables,
} from "./portable.ts";

const hashes = new RecentlyUsed<string>(16);
const programs = new RecentlyUsed<Program>(256);

/** Has the host store the function's source, unless this request has done so before. */
export function writeFunction(recipe: Recipe): PortableFunction {
  if ("callee" in recipe) {
    const args = recipe.args.map((value) => (value ? toPortableSequence(value) : null));
    return { type: "partial", callee: toPortable(recipe.callee), args };
  }
  const { listing, entry, captured } = recipe;
  const { keptSources, snapshots } = Evaluation.latest;
  const hash = hashes.get(listing, () => hashOf("sha256", listing, "base64url"));
  if (!keptSources.has(hash)) {
    snapshots.requireFolder();
    host.keepSource({ hash, listing });
    keptSources.add(hash);
  }
  return { type: "function", source: hash, entry, captured: toPortableVariables(captured) };
}

export function reviveFunction(written: PortableFunction): Item {
  if (written.type === "partial") {
    const args = written.args.map((value) => (value ? fromPortableSequence(value) : undefined));
    return applyPartially(fromPortable(written.callee) as Callable, args, true);
  }
  const evaluation = Evaluation.latest;
  const { statements } = programOf(written);
  const items: Item[] = [];
  evaluation.run(statements[0], fromPortableVariables(written.captured), (item) => items.push(item));
  return items[0];
}

/** The modules that a function is written in, by URI. */
export function sourcesOf(written: PortableItem): ReadonlyMap<string, ModuleSource> {
  const modules =
    typeof written === "object" && written.type === "function" ? programOf(written).modules : [];
  return new Map(modules.map((module) => [module.uri, module]));
}

function programOf({ source, entry }: { source: string; entry: string }): Program {
  return programs.get(source + entry, () => {
    const listing = readSource(Evaluation.latest.snapshots.context.reader.store, source);
    return compileEntry(listing, entry, { functions: builtins, loadModules });
  });
}

/** For xdmp:function, which names a module only when it runs. */
const loadModules: ModuleLoader = (_namespace, locations, importer) => {
  const { caller } = Evaluation.latest;
  const resolver = new ModuleResolver(caller.modules, caller);
  return locations.flatMap((location): ModuleSource[] => {
    const uri = resolver.find(location, importer);
    return uri === undefined ? [] : [resolver.read(uri)];
  });
};
