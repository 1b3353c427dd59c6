// What `coppice tasks` and the library can do to a queue.
import { setImmediate } from "node:timers/promises";
import type { RecordKey } from "../../store/store.ts";
import type { QueueEdit } from "../../tasks/edit.ts";
import type { RunInfo } from "../../tasks/other-runs.ts";
import { FAILED, type Task } from "../../tasks/task.ts";
import type { Host } from "../host.ts";
import { listMatcher, matcher, readPage, UNFINISHED } from "./page.ts";
import type { TaskFilter, TaskListOptions, TaskPage, TaskPageOptions } from "./page.ts";
import { type TaskInfo, taskInfo } from "./task-info.ts";

/** Other work goes on between commits of this many tasks. */
const TASKS_TO_A_COMMIT = 2000;

/** Those that change tasks answer how many. */
export const TASK_COMMANDS = {
  list: listTasks,
  page: (host: Host, options: TaskPageOptions): Promise<TaskPage> =>
    Promise.resolve(readPage(host.tasks.queue, options)),
  runs: (host: Host): Promise<RunInfo[]> => Promise.resolve(host.tasks.scheduler.listRuns()),
  cancel: cancelTasks,
  retry: (host: Host, filter: TaskFilter): Promise<number> =>
    editEach(host, [FAILED], matcher(filter), (edit, task) => edit.revive(task)),
  purge: (host: Host, filter: TaskFilter): Promise<number> =>
    editEach(host, [FAILED], matcher(filter), (edit, task) => edit.cancel(task)),
  setPaused: async (host: Host, paused: boolean): Promise<void> => {
    await host.commit((edit) => edit.setPaused(paused));
  },
};

export type TaskCommands = typeof TASK_COMMANDS;
export type TaskCommand<Name extends keyof TaskCommands = keyof TaskCommands> = {
  readonly name: Name;
  readonly argument: Parameters<TaskCommands[Name]>[1];
};

async function listTasks(
  { tasks: { queue } }: Host,
  { limit = 100, ...wanted }: TaskListOptions,
): Promise<TaskInfo[]> {
  const matches = listMatcher(wanted);
  const found = new Map<number, TaskInfo>();
  await queue.flushed();
  for (let after: string | undefined; found.size < limit; await setImmediate()) {
    const page = readPage(queue, { ...wanted, limit: limit - found.size, after });
    for (const task of page.tasks) found.set(task.id, task);
    if ((after = page.next) === undefined) break;
  }
  // A chain's one task may be on its way to the store.
  for (const group of [...queue.pending]
    .flatMap((edit) => edit.added)
    .filter(({ header }) => !header.failure)) {
    for (const task of group.tasks())
      if (found.size < limit && matches(task)) found.set(task.id, taskInfo(task));
  }
  return [...found.values()];
}

/** Failed tasks stay. Nothing starts meanwhile, so that a chain of tasks cannot keep ahead of it. */
export function cancelTasks(host: Host, filter: TaskFilter): Promise<number> {
  const { queue, scheduler } = host.tasks;
  const { ids, job, module } = filter;
  const matches = matcher(filter);
  return scheduler.holding(async () => {
    host.tasks.stop(matches);
    if (job !== undefined && !ids && module === undefined)
      await queue.commit((edit) => edit.setCancelled(job, true));
    let count = 0;
    // Delayed tasks first, as they move to the other places meanwhile.
    for (const place of UNFINISHED.toReversed()) {
      count += await editEach(host, place, matches, (edit, task) => edit.cancel(task));
    }
    return count;
  });
}

async function editEach(
  { tasks: { queue } }: Host,
  place: RecordKey,
  matches: (task: Task) => boolean,
  change: (edit: QueueEdit, task: Task) => void,
): Promise<number> {
  // A task that fails again meanwhile is not met a second time.
  const { failures } = queue.totals;
  let count = 0;
  let after: RecordKey | undefined;
  const editSome = (edit: QueueEdit): void => {
    const groups = queue.groups(place, undefined, after);
    let seen = 0;
    after = undefined;
    for (const group of groups) {
      if ((group.header.failure?.number ?? 0) > failures) return;
      const tasks = [...group.tasks()].filter(matches);
      for (const task of tasks) change(edit, task);
      count += tasks.length;
      if ((seen += group.lines.length) >= TASKS_TO_A_COMMIT) return void (after = group.key);
    }
  };
  await queue.flushed();
  do await queue.commit(editSome);
  while (after);
  return count;
}
