import { resolve } from "node:path";
import { printable } from "../host/log.ts";
import type { Session } from "../host/session.ts";
import type { TaskListOptions } from "../host/tasks/page.ts";
import type { TaskInfo } from "../host/tasks/task-info.ts";
import { counted, print, printJson, say, shortPath, UsageError } from "./report.ts";
import { describeVariables } from "./tasks.ts";
import { type DataOptions, withSession } from "./with-session.ts";

interface ManageOptions extends DataOptions, Omit<TaskListOptions, "ids"> {
  readonly all?: boolean;
  readonly json?: boolean;
}

const PAST_TENSE = { cancel: "cancelled", retry: "retried", purge: "purged" };

export function manageTasks(
  action: "list" | keyof typeof PAST_TENSE,
  ids: readonly number[],
  options: ManageOptions,
): Promise<void> {
  const { job, module, all, json } = options;
  const isSelective = ids.length > 0 || job !== undefined || module !== undefined;
  if (action === "cancel" && !isSelective && !all) throw new UsageError("give ids, --job, --module or --all");
  const filter = {
    ids: ids.length > 0 ? ids : undefined,
    job,
    module: module?.startsWith("..") ? resolve(module) : module,
  };
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    if (action === "list") return list(session, filter, options);
    const count = await session.manageTasks(action, filter);
    await (json
      ? printJson({ [PAST_TENSE[action]]: count })
      : print(`${counted(count, "task")} ${PAST_TENSE[action]}.\n`));
    if (action === "retry" && count > 0) say("To run them now: coppice tasks wait");
    if (count >= new Set(ids).size) return;
    say(`Not every id is that of ${action === "cancel" ? "an unfinished" : "a failed"} task.`);
    process.exitCode = 1;
  });
}

export function setPaused(paused: boolean, options: DataOptions): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    await session.manageTasks("setPaused", paused);
    say(paused ? "The queue is paused. Tasks that are running go on." : "The queue is resumed.");
  });
}

async function list(
  session: Session,
  filter: TaskListOptions,
  { state, limit = Infinity, json }: ManageOptions,
): Promise<void> {
  const found = await session.manageTasks("list", { ...filter, state, limit: limit + 1 });
  const shown = found.slice(0, limit);
  await (json ? printJson(shown) : print(table(shown)));
  if (found.length > limit) say(`These are the first ${limit}. For more, raise --limit.`);
}

function table(tasks: readonly TaskInfo[]): string {
  const rows = tasks.map((task) => {
    const { id, state, priority, job, module, due, error } = task;
    const details = [
      describeVariables(task),
      due && `due ${due}`,
      error && `${error.code}: ${error.message}`,
    ];
    return [String(id), state, priority, job, shortPath(module), details.filter(Boolean).join("; ")].map(
      printable,
    );
  });
  rows.unshift(["id", "state", "priority", "job", "module", "details"]);
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}
