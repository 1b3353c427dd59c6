import { getJson, type Parameters, requestJson } from "./client.ts";
import type { QueryError } from "./query.ts";

export type Priority = "higher" | "normal";
export type TaskState = "queued" | "delayed" | "running" | "failed" | "interrupted";

export interface ActiveTask {
  readonly id: number;
  readonly module: string;
  /** More than one for a batch. */
  readonly tasks: number;
  readonly startedAt: string;
}

export interface Lane {
  readonly queued: number;
  readonly running: number;
  readonly done: number;
  readonly failed: number;
  readonly rate: number;
  readonly slots: number;
  readonly active: readonly ActiveTask[];
}

export interface TaskStatus extends Readonly<Record<Priority, Lane>> {
  readonly paused: boolean;
  readonly hosts?: readonly { readonly name: string; readonly running: number; readonly rate: number }[];
}

export interface Task {
  readonly id: number;
  readonly state: TaskState;
  readonly priority: Priority;
  readonly job: string;
  readonly module: string;
  readonly database: string;
  readonly user?: string;
  readonly variables: Readonly<Record<string, readonly unknown[]>>;
  readonly due?: string;
  readonly error?: QueryError;
}

export interface LogEntry {
  readonly time: string;
  readonly level: string;
  readonly message: string;
}

export type TaskChoice = { ids: number[] } | { job: string } | { all: true };

const TASKS = "/coppice/v1/tasks";

export const getStatus = (signal: AbortSignal) => getJson<TaskStatus>(`${TASKS}/status`, {}, signal);
export const getTask = (id: number, signal: AbortSignal) => getJson<Task>(`${TASKS}/${id}`, {}, signal);
export const setPaused = (paused: boolean) => requestJson("POST", `${TASKS}/${paused ? "pause" : "resume"}`);

export function listTasks(parameters: Parameters, signal: AbortSignal) {
  return getJson<{ tasks: Task[]; next?: string }>(TASKS, parameters, signal);
}

export async function changeTasks(change: "cancel" | "retry" | "purge", json: TaskChoice): Promise<number> {
  return (await requestJson<{ count: number }>("POST", `${TASKS}/${change}`, { json })).count;
}

export function getLog(parameters: Parameters, signal: AbortSignal) {
  return getJson<{ entries: LogEntry[]; next: string }>("/coppice/v1/logs", parameters, signal);
}
