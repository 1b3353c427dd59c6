import { EVALUATOR_DIED } from "../pool/evaluator-process.ts";
import type { TaskStep } from "../tasks/queue.ts";
import type { Task } from "../tasks/task.ts";
import { nameOf } from "../xquery/runnable.ts";
import type { Attempt } from "./attempt.ts";
import type { Effects, Host } from "./host.ts";

const MAX_CRASHES = 3;

/** Runs a task until it is done or has failed. Each statement commits together with the task's progress. */
export async function runTask(host: Host, queued: Task, signal: AbortSignal): Promise<void> {
  let step: TaskStep = { state: "queued", task: queued };
  while (step.state === "queued") step = await runStatement(host, step.task, signal);
  if (step.state !== "failed") return;
  const { code, message, location } = step.error;
  const place = location ? `${location.uri}:${location.line}:${location.column}` : nameOf(queued.module);
  host.report(`Task ${queued.id} failed at ${place}: ${code}: ${message}`, queued.job);
}

async function runStatement(host: Host, task: Task, signal: AbortSignal): Promise<TaskStep> {
  const { module, options, statement, variables, database, limits, job } = task;
  const input = { module, options, statement, variables, output: "none" } as const;
  const made = await host.execute<"statement">({
    request: { kind: "statement", input, database, limits },
    job,
    urgency: task.priority === "higher" ? "urgent" : "normal",
    signal,
    effectsOf: (attempt) => effectsOf(task, attempt),
  });
  return effectsOf(task, made).step;
}

function effectsOf(
  task: Task,
  { result, error, spawns }: Attempt<"statement">,
): Effects & { step: TaskStep } {
  if (!error) {
    const advanced = { ...task, statement: result.next ?? task.statement, options: result.options };
    return { spawns, step: { state: result.next === undefined ? "done" : "queued", task: advanced } };
  }
  const crashes = task.crashes + Number(error.code === EVALUATOR_DIED);
  if (error.code === EVALUATOR_DIED && crashes < MAX_CRASHES) {
    // The next attempt makes these spawns again.
    return { spawns: [], step: { state: "queued", task: { ...task, crashes } } };
  }
  return { spawns, step: { state: "failed", task: { ...task, crashes }, error } };
}
