import type { PortableItem } from "../../model/portable.ts";
import type { ErrorReport } from "../../pool/error-report.ts";
import { type Priority, variablesOf } from "../../tasks/spawn.ts";
import { INTERRUPTED, type Task } from "../../tasks/task.ts";
import { nameOf } from "../../xquery/runnable.ts";

export const TASK_STATES = ["queued", "delayed", "running", "failed", "interrupted"] as const;

export type TaskState = (typeof TASK_STATES)[number];

export interface TaskInfo {
  readonly id: number;
  readonly state: TaskState;
  readonly priority: Priority;
  readonly job: string;
  readonly module: string;
  readonly database: string;
  /** The items of each. An atomic value that JSON lacks is its text, and any other item its type in brackets. */
  readonly variables: Readonly<Record<string, readonly (string | number | boolean)[]>>;
  /** When a delayed task joins the queue, in ISO 8601. */
  readonly due?: string;
  /** Of a failed task, or of one that waits for a retry. */
  readonly error?: ErrorReport;
}

export function stateOf({ header: { failure, due }, isRunning }: Task): TaskState {
  if (failure) return failure.error.code === INTERRUPTED ? "interrupted" : "failed";
  if (due) return "delayed";
  return isRunning ? "running" : "queued";
}

export function taskInfo(task: Task): TaskInfo {
  const { id, header, spec } = task;
  const { priority, job, due, failure } = header;
  const variables = Object.fromEntries(
    variablesOf(task.line).map(([name, items]) => [name, items.map(summary)]),
  );
  return {
    id,
    state: stateOf(task),
    priority,
    job,
    module: nameOf(spec.module),
    database: spec.database,
    variables,
    due: due ? new Date(due).toISOString() : undefined,
    error: failure?.error ?? task.progress.error,
  };
}

function summary(item: PortableItem): string | number | boolean {
  if (typeof item !== "object") return item;
  if (item.type === "QName") return item.prefix ? `${item.prefix}:${item.local}` : item.local;
  return "text" in item ? item.text : `[${item.type}]`;
}
