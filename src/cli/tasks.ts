import type { Session } from "../host/session.ts";
import type { TaskInfo } from "../host/tasks/task-info.ts";
import { PRIORITIES } from "../tasks/spawn.ts";
import type { TaskStatus } from "../tasks/status.ts";
import { counted, describeError, print, printJson, say, shortPath } from "./report.ts";
import { showTaskProgress } from "./task-progress.ts";
import { type DataOptions, withSession } from "./with-session.ts";

const COLUMN_WIDTH = 10;
const MAX_VARIABLES_LENGTH = 160;

export function showTasks(options: DataOptions & { readonly json?: boolean }): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    const status = await session.taskStatus();
    if (options.json) return printJson(status);
    const rows = PRIORITIES.map((priority) => {
      const { queued, running, done, failed, rate } = status[priority];
      return row(priority, [queued, running, done, failed, rate]);
    });
    await print(row("priority", ["queued", "running", "done", "failed", "rate/s"]) + rows.join(""));
    if (status.hosts.length > 1) await print(describeHosts(status.hosts));
    if (status.paused) await print("The queue is paused.\n");
  });
}

export function waitForAll(options: DataOptions): Promise<void> {
  return withSession(options, "all", async (session) => {
    await session.open({ create: false });
    await workOffTasks(session);
  });
}

/** Waits for the tasks in the session's scope. If any fail, so does the command. */
export async function workOffTasks(session: Session): Promise<void> {
  const { count, first } = await session.waitForTasks().finally(showTaskProgress(session));
  if (count === 0) return;
  process.exitCode = 1;
  for (const task of first) {
    const variables = describeVariables(task);
    say(
      `Task ${task.id}, ${shortPath(task.module)}${variables && ` with ${variables}`}:\n${describeError(task.error)}`,
    );
  }
  say(`${counted(count, "task")} failed. See: coppice tasks list --state failed`);
}

export function describeVariables({ variables }: TaskInfo): string {
  const text = Object.entries(variables)
    .map(([name, items]) => `${name}=${items.join(",")}`)
    .join(" ");
  return text.length > MAX_VARIABLES_LENGTH ? `${text.slice(0, MAX_VARIABLES_LENGTH)}…` : text;
}

function describeHosts(hosts: TaskStatus["hosts"]): string {
  const width = Math.max(...hosts.map(({ name }) => name.length), COLUMN_WIDTH);
  const rows = hosts.map(({ name, running, rate }) => row(name.padEnd(width), [running, rate]));
  return `\n${row("host".padEnd(width), ["running", "rate/s"])}${rows.join("")}`;
}

function row(name: string, cells: readonly (string | number)[]): string {
  return `${name.padEnd(COLUMN_WIDTH)}${cells.map((cell) => String(cell).padStart(COLUMN_WIDTH)).join(" ")}\n`;
}
