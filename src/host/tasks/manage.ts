// What `coppice tasks` and the library can do to a queue.
import { CoppiceError } from "../../model/errors.ts";
import type { RecordKey } from "../../store/store.ts";
import type { QueueEdit } from "../../tasks/edit.ts";
import { PRIORITIES } from "../../tasks/spawn.ts";
import { DELAYED, FAILED, QUEUED, type Task } from "../../tasks/task.ts";
import { nameOf } from "../../xquery/runnable.ts";
import type { Host } from "../host.ts";
import { stateOf, type TaskInfo, taskInfo, type TaskState } from "./task-info.ts";

/** Other work goes on between commits of this many tasks. */
const TASKS_TO_A_COMMIT = 2000;

/** A task must match all that is given. */
export interface TaskFilter {
  readonly ids?: readonly number[];
  readonly job?: string;
  /** The module's path, or the end of it from some slash on. */
  readonly module?: string;
}

export interface TaskListOptions extends TaskFilter {
  /** `failed` takes in `interrupted`. */
  readonly state?: TaskState;
  /** 100 by default. */
  readonly limit?: number;
}

/** Those that change tasks answer how many. */
export const TASK_COMMANDS = {
  list: listTasks,
  cancel: cancelTasks,
  retry: (host: Host, filter: TaskFilter): Promise<number> =>
    editEach(host, [FAILED], matcher(filter), (edit, task) => {
      host.tasks.queue.cancelledJobs.delete(task.header.job);
      edit.revive(task);
    }),
  purge: (host: Host, filter: TaskFilter): Promise<number> =>
    editEach(host, [FAILED], matcher(filter), (edit, task) => edit.cancel(task)),
  setPaused: async (host: Host, paused: boolean): Promise<void> => {
    await host.commit((edit) => edit.setPaused(paused));
    host.tasks.schedules.check();
  },
};

export type TaskCommands = typeof TASK_COMMANDS;
export type TaskCommand<Name extends keyof TaskCommands = keyof TaskCommands> = {
  readonly name: Name;
  readonly argument: Parameters<TaskCommands[Name]>[1];
};

const UNFINISHED: RecordKey[] = [...PRIORITIES.map((priority) => [QUEUED, priority]), [DELAYED]];

async function listTasks(host: Host, options: TaskListOptions): Promise<TaskInfo[]> {
  const { queue } = host.tasks;
  const { state, limit = 100, ...filter } = options;
  const matches = matcher(filter);
  const isFailure = state === "failed" || state === "interrupted";
  const places = [...(isFailure ? [] : UNFINISHED), ...(state && !isFailure ? [] : [[FAILED]])];
  const isInState = (task: Task): boolean => !state || state === "failed" || stateOf(task) === state;
  const found = new Map<number, TaskInfo>();
  await queue.flushed();
  // A chain's one task may be on its way to the store.
  const arriving = [...queue.pending].flatMap((edit) => edit.added).filter(({ header }) => !header.failure);
  for (const groups of [...places.map((place) => queue.groups(place)), isFailure ? [] : arriving]) {
    for (const group of groups) {
      for (const task of group.tasks()) {
        if (found.size >= limit) return [...found.values()];
        if (isInState(task) && matches(task)) found.set(task.id, taskInfo(task));
      }
    }
  }
  return [...found.values()];
}

/** Failed tasks stay. Nothing starts meanwhile, so that a chain of tasks cannot keep ahead of it. */
export function cancelTasks(host: Host, filter: TaskFilter): Promise<number> {
  const { queue, scheduler } = host.tasks;
  const { ids, job, module } = filter;
  const matches = matcher(filter);
  return scheduler.holding(async () => {
    if (job !== undefined && !ids && module === undefined) queue.cancelledJobs.add(job);
    host.tasks.stop(matches);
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

function matcher({ ids, job, module, ...unknown }: TaskFilter): (task: Task) => boolean {
  // A misspelt name would otherwise match every task.
  for (const name of Object.keys(unknown))
    throw new CoppiceError("XDMP-OPTION", `Tasks are chosen by ids, job and module, not by "${name}"`);
  const wanted = ids && new Set(ids);
  const ending = `/${module?.replace(/^\.?\//, "")}`;
  const isModule = (name: string): boolean => name === module || name.replaceAll("\\", "/").endsWith(ending);
  return (task) =>
    (!wanted || wanted.has(task.id)) &&
    (job === undefined || task.header.job === job) &&
    (module === undefined || isModule(nameOf(task.spec.module)));
}
