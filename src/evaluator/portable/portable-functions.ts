import { hash as hashOf } from "node:crypto";
import { builtins } from "../../functions/index.ts";
import { readSource } from "../../host/sources.ts";
import type { FunctionItem, Recipe } from "../../model/function-item.ts";
import type { Callable, Item } from "../../model/item.ts";
import type { PortableFunction, WrittenFunction } from "../../model/portable.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import type { ModuleLoader, ModuleSource, Program } from "../../xquery/program.ts";
import { compileEntry } from "../../xquery/revive.ts";
import { applyPartially } from "../../xquery/runtime/function-items.ts";
import { Evaluation } from "../evaluation.ts";
import { host } from "../host-calls.ts";
import { ModuleResolver } from "../modules/resolver.ts";
import {
  fromPortable,
  fromPortableSequence,
  fromPortableVariables,
  toPortable,
  toPortableSequence,
  toPortableVariables,
} from "./portable.ts";
import { withSourceLines } from "../modules/programs.ts";
import type { Runs } from "../transactions/run-transaction.ts";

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

/** Gives `use` a statement that calls the function, and adds the line of source to an error from that. */
export function withCall<Result>(written: WrittenFunction, use: (call: Runs) => Result): Result {
  const { statements, modules } = programOf(written);
  const [maker] = statements;
  const call: Runs = {
    isUpdate: maker.isUpdate,
    options: new Map(),
    // It is called while its maker runs, which gives errors their place.
    run: (context, _input, emit) =>
      maker.run(context, { variables: fromPortableVariables(written.captured) }, (callee) =>
        (callee as FunctionItem).call().forEach((item) => emit(item)),
      ),
  };
  return withSourceLines(new Map(modules.map((module) => [module.uri, module])), () => use(call));
}

function programOf({ source, entry }: WrittenFunction): Program {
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
