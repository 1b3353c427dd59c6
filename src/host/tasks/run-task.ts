import { requireDatabase } from "../../database/config/configuration.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type ErrorReport, toReport } from "../../pool/error-report.ts";
import { EVALUATOR_DIED } from "../../pool/evaluator-process.ts";
import type { Change } from "../../tasks/queue.ts";
import { type SpawnLine, spawnLine, variablesOf } from "../../tasks/spawn.ts";
import { INTERRUPTED, type Task, taskName } from "../../tasks/task.ts";
import { nameOf } from "../../xquery/runnable.ts";
import { EACH_VARIABLE } from "../../xquery/task-services.ts";
import type { Attempt } from "../attempt.ts";
import type { Host } from "../host.ts";
import type { Conclusion } from "../work.ts";
import { cancelTasks } from "./manage.ts";

const MAX_CRASHES = 3;
const FIRST_RETRY_SECONDS = 1;
const MAX_BACKOFF_SECONDS = 3600;

/** Runs a task until it leaves its slot. Each statement commits together with the task's progress. */
export async function runTask(host: Host, task: Task, signal: AbortSignal): Promise<void> {
  const { queue, scheduler } = host.tasks;
  let milliseconds = 0;
  if (task.progress.hasEffects) await queue.commit(failure(task, interruption()));
  // A scheduled task's database has not been checked by any caller.
  const missing = missingDatabase(host, task);
  if (task.isTaken && missing) await queue.commit(failure(task, missing));
  while (task.isTaken) milliseconds += await runStatement(host, task, signal);
  scheduler.pace.ranAlone(task, milliseconds);
  const { failure: failed, due, job } = task.header;
  if (due && task.progress.error)
    host.report(`${describe(task, task.progress.error)}. It will be retried`, job);
  if (failed) host.report(describe(task, failed.error), job);
}

function missingDatabase({ committer }: Host, { spec }: Task): ErrorReport | undefined {
  try {
    return void requireDatabase(committer.configuration, spec.database);
  } catch (error) {
    return toReport(error);
  }
}

/** Returns how long its evaluator took. */
async function runStatement(host: Host, task: Task, signal: AbortSignal): Promise<number> {
  const { id, spec, progress } = task;
  const { module, database, forEach, user } = spec;
  const { statement = 0, options = spec.options, hasSpawned = false } = progress;
  const output = spec.result ? "items" : "none";
  const input = { module, options, statement, variables: variablesOf(task.line), output, forEach } as const;
  const made = await host.execute<"statement">({
    request: { kind: "statement", input, database, user, limits: host.tasks.limitsOf(task) },
    job: task.header.job,
    name: taskName(id),
    taskId: id,
    urgency: spec.priority === "higher" ? "urgent" : "normal",
    team: forEach ? task.header.job : undefined,
    signal,
    cancel: () => cancelTasks(host, { ids: [id] }),
    hasLedger: hasSpawned,
    onLedger: (edit) => edit.note(task, { hasSpawned: true }),
    irreversible: (edit) => edit.note(task, { hasEffects: true }),
    conclude: (attempt) => conclusionOf(task, attempt),
  });
  return made.result?.milliseconds ?? Infinity;
}

function conclusionOf(task: Task, { result, error }: Attempt<"statement">): Conclusion {
  const { progress } = task;
  if (!error) {
    const { next: statement, options } = result;
    const items = result.items && [...(progress.items ?? []), ...result.items];
    const fresh = { statement, options, items, hasSpawned: false, hasEffects: false };
    return {
      change: (edit) => (statement === undefined ? edit.finish(task, items) : edit.note(task, fresh)),
    };
  }
  const singles = progress.hasEffects || progress.hasSpawned ? [] : singlesOf(task);
  if (singles.length > 1) return { change: (edit) => edit.split(task, singles), dropsSpawns: true };
  if (error.code !== EVALUATOR_DIED) return { change: failure(task, error) };
  if (progress.hasEffects) return { change: failure(task, interruption()) };
  const crashes = (progress.crashes ?? 0) + 1;
  if (crashes >= MAX_CRASHES) return { change: failure(task, error) };
  return { change: (edit) => edit.note(task, { crashes }), dropsSpawns: true };
}

function failure(task: Task, error: ErrorReport): Change {
  const { retries = 0, retryDelay = FIRST_RETRY_SECONDS } = task.spec;
  const { retried = 0 } = task.progress;
  if (retried >= retries) return (edit) => edit.fail(task, error);
  const seconds = Math.min(
    retryDelay * 2 ** Math.min(retried, 32),
    Math.max(retryDelay, MAX_BACKOFF_SECONDS),
  );
  return (edit) =>
    edit.postpone(task, seconds, { retried: retried + 1, crashes: 0, hasEffects: false, error });
}

/** A batch of documents that fails is replaced by a task for each, so that only the culprits fail. */
function singlesOf({ spec, line }: Task): SpawnLine[] {
  if (!spec.forEach) return [];
  const variables = variablesOf(line);
  const others = variables.filter(([name]) => name !== EACH_VARIABLE);
  const uris = variables.find(([name]) => name === EACH_VARIABLE)?.[1] ?? [];
  return uris.map((uri) => spawnLine({ ...spec, forEach: undefined }, [...others, [EACH_VARIABLE, [uri]]]));
}

function interruption(): ErrorReport {
  const message =
    "The task was interrupted after an HTTP request or the commit of an eval, so it is not run again unasked";
  return toReport(new CoppiceError(INTERRUPTED, message));
}

function describe({ id, spec }: Task, { code, message, location }: ErrorReport): string {
  const place = location?.uri ? `${location.uri}:${location.line}:${location.column}` : nameOf(spec.module);
  return `Task ${id} failed at ${place}: ${code}: ${message}`;
}
