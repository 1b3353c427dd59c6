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
  xdmp:spawn-for-each($module, xdmp:eval($selection), $vars, $options)`;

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
      ["vars", mapOf(variablesFrom(options))],
      ["options", mapOf(given)],
    ],
    limits: limitsFrom(options),
  } as const;
  return withSession(options, options.wait ? "own" : "none", async (session) => {
    await session.open({ create: false });
    const [job] = await runToValues(session, run);
    say(`Queued the job ${job as string}`);
    await workOffTasks(session);
  });
}
