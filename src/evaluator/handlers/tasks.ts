import { principalOf } from "../../database/security/principal.ts";
import type { Outcome, Rerun } from "../../host/requests.ts";
import type { BatchResult } from "../../host/tasks/run-batch.ts";
import { speculate } from "../../pool/channel.ts";
import { BATCH_MILLISECONDS } from "../../tasks/pace.ts";
import { type SpawnLine, type Spec, specOf, variablesOf } from "../../tasks/spawn.ts";
import { Series } from "../../xquery/series.ts";
import type { RequestContext } from "../context.ts";
import { host } from "../host-calls.ts";
import { withProgram } from "../modules/programs.ts";
import * as statement from "./statement.ts";

/** Runs a batch's tasks, a line for each, until the deadline or one that must run alone. */
export function handle(input: string, context: RequestContext): Outcome<"tasks"> {
  const lines = input.split("\n");
  const effects = new Map<number, NonNullable<ReturnType<BatchResult["effects"]["get"]>>>();
  const { module } = specOf(lines[0]);
  const series = new Map<string | undefined, Series>();
  const contextOf = (line: SpawnLine): RequestContext =>
    (context = contextFor(specOf(line), context, series));
  if (!("function" in module)) speculate(() => withProgram(module, contextOf(lines[0]), () => {}));
  host.batchStarted();
  const start = performance.now();
  let finished = 0;
  let isStuck: boolean;
  do {
    const run = speculate(() => runTask(lines[finished], contextOf(lines[finished])));
    isStuck = !run || !("result" in run.value) || run.value.result.next !== undefined;
    if (!run || isStuck) break;
    const { update } = run.value as Outcome<"statement">;
    if (update || run.notices.length > 0) effects.set(finished, { update, notices: run.notices });
  } while (++finished < lines.length && performance.now() - start < BATCH_MILLISECONDS);
  const isSound = speculate(() => [...series.values()].every((each) => each.conclude()))?.value;
  const milliseconds = performance.now() - start;
  if (!isSound) return { result: { finished: 0, isStuck: true, effects: new Map(), milliseconds } };
  return { result: { finished, isStuck, effects, milliseconds } };
}

function runTask(line: SpawnLine, context: RequestContext): Outcome<"statement"> | Rerun {
  const { module, options } = specOf(line);
  const input = { module, options, variables: variablesOf(line), statement: 0, output: "none" } as const;
  return statement.run(input, context);
}

/** The same object for as long as the database and the user stay, so that modules are checked once. */
function contextFor(
  { database, user }: Spec,
  last: RequestContext,
  byUser: Map<string | undefined, Series>,
): RequestContext {
  if (last.series && database === last.database && user === last.principal.user) return last;
  const { configuration } = last.reader.manifest(last.pinned);
  const series = byUser.get(user) ?? new Series(user);
  byUser.set(user, series);
  return { ...last, database, principal: principalOf(configuration, user), series };
}
