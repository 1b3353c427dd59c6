import type { Session } from "../host/session.ts";
import { PRIORITIES } from "../tasks/task.ts";
import { counted, describeError, print, printJson, say, shortPath } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

const COLUMN_WIDTH = 10;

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
  const { count, first } = await session.waitForTasks();
  if (count === 0) return;
  process.exitCode = 1;
  for (const { id, module, error } of first)
    say(`Task ${id}, ${shortPath(module)}:\n${describeError(error)}`);
  say(`${counted(count, "task")} failed.${count > first.length ? " Logs/ErrorLog.txt lists them all." : ""}`);
}

function row(name: string, cells: readonly (string | number)[]): string {
  return `${name.padEnd(COLUMN_WIDTH)}${cells.map((cell) => String(cell).padStart(COLUMN_WIDTH)).join(" ")}\n`;
}
