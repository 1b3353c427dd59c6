import { basename, relative, resolve } from "node:path";
import { moduleInFile, runToValues } from "../host/run-module.ts";
import type { PortableEntry, PortableItem } from "../model/portable.ts";
import { say, UsageError } from "./report.ts";
import { limitsFrom } from "./module-options.ts";
import { type RunOptions, variablesFrom } from "./run.ts";
import { workOffTasks } from "./tasks.ts";
import { withSession } from "./with-session.ts";

interface ForEachOptions extends RunOptions {
  readonly path?: string;
  readonly query?: string;
  readonly batchSize?: number;
  readonly retries?: number;
}

const SPAWN = `
  declare variable $module external;
  declare variable $selection external;
  declare variable $vars external;
  declare variable $options external;
  declare variable $is-query external;
  let $selected := xdmp:eval($selection)
  let $documents := if ($is-query) then cts:search(doc(), cts:or-query($selected), "score-zero") else $selected
  return (xdmp:spawn-for-each($module, $documents, $vars, $options), exists($documents))`;

export function forEach(file: string, options: ForEachOptions): Promise<void> {
  const { path, query, batchSize, retries, root, modules: database } = options;
  const selection = path ?? query;
  if (selection === undefined) throw new UsageError("give either --path or --query");
  const below = root === undefined ? basename(file) : relative(resolve(root), resolve(file));
  const given = Object.entries({ batchSize, retries }).flatMap(([name, value]) =>
    value ? [[name, [value]] as const] : [],
  );
  const mapOf = (entries: readonly PortableEntry[]): PortableItem[] => [{ type: "map:map", entries }];
  const run = {
    module: { code: SPAWN, language: "xquery", modules: moduleInFile(file, options).modules },
    variables: [
      ["module", [database === undefined ? below : file]],
      ["selection", [selection]],
      ["is-query", [path === undefined]],
      ["vars", mapOf(variablesFrom(options))],
      ["options", mapOf(given)],
    ],
    limits: limitsFrom(options),
  } as const;
  return withSession(options, options.wait ? "own" : "none", async (session) => {
    await session.open({ create: false });
    const [job, hasWork] = await runToValues(session, run);
    say(hasWork ? `Queued the job ${job as string}` : "No document matches.");
    await workOffTasks(session);
  });
}
