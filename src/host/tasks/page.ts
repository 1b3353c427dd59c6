// Finds tasks a page at a time. A page costs the same however long the queue is.
import { CoppiceError } from "../../model/errors.ts";
import type { RecordKey } from "../../store/store.ts";
import type { TaskQueue } from "../../tasks/queue.ts";
import { scanRecords } from "../../store/records.ts";
import { PRIORITIES, type Priority } from "../../tasks/spawn.ts";
import { DELAYED, FAILED, QUEUED, type Task } from "../../tasks/task.ts";
import { nameOf } from "../../xquery/runnable.ts";
import { stateOf, type TaskInfo, taskInfo, type TaskState } from "./task-info.ts";

/** A page ends after this much work, however few tasks have matched. Looking at a task counts one. */
const MAX_WORK = 50_000;
const WORK_OF_A_GROUP = 20;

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
  readonly priority?: Priority;
  /** 100 by default. */
  readonly limit?: number;
}

export interface TaskPageOptions extends TaskListOptions {
  /** The `next` of the page before. */
  readonly after?: string;
}

export interface TaskPage {
  readonly tasks: readonly TaskInfo[];
  readonly next?: string;
}

/** Where to go on: in which place, after which group's key, and from which id if the next group starts with `firstId`. */
type Cursor = readonly [place: number, after?: RecordKey | null, firstId?: number, id?: number];

const CURSOR = /^\[\d,(null|\["[\w-]{1,20}"(,("[ !#-[\]-~]{1,200}"|[1-9]\d*|0)){1,6}\])(,[1-9]\d*|,0){2}\]$/;

export const UNFINISHED: readonly RecordKey[] = [
  ...PRIORITIES.map((priority) => [QUEUED, priority]),
  [DELAYED],
];

export function readPage(queue: TaskQueue, options: TaskPageOptions): TaskPage {
  const { after, limit = 100, ...wanted } = options;
  const matches = listMatcher(wanted);
  const tasks: TaskInfo[] = [];
  const [firstPlace, firstKey, resumedGroup, resumedId = 0] = readCursor(after);
  let work = 0;
  for (const [index, place] of [...placesOf(wanted).entries()].slice(firstPlace)) {
    let before = (index === firstPlace && firstKey) || undefined;
    for (const { key } of scanRecords(queue.store, place, before)) {
      const [firstId] = key.slice(-3) as number[];
      const stopAt = (id: number): TaskPage => ({ tasks, next: cursorText([index, before, firstId, id]) });
      if (work > MAX_WORK) return stopAt(firstId);
      const [group] = mayHave(key, wanted) ? queue.groups(place, undefined, before) : [undefined];
      work += WORK_OF_A_GROUP + (group?.lines.length ?? 0);
      for (const task of group?.tasks() ?? []) {
        if ((firstId === resumedGroup && task.id < resumedId) || !matches(task)) continue;
        if (tasks.length >= limit) return stopAt(task.id);
        tasks.push(taskInfo(task));
      }
      before = key;
    }
  }
  return { tasks };
}

export function listMatcher({
  state,
  priority,
  ...filter
}: Omit<TaskListOptions, "limit">): (task: Task) => boolean {
  const matches = matcher(filter);
  const isInState = (task: Task): boolean =>
    state === "failed" ? task.header.failure !== undefined : stateOf(task) === state;
  return (task) =>
    (!state || isInState(task)) && (!priority || task.header.priority === priority) && matches(task);
}

export function matcher({ ids, job, module, ...unknown }: TaskFilter): (task: Task) => boolean {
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

function placesOf({ state, priority }: TaskListOptions): RecordKey[] {
  const queued = (priority ? [priority] : PRIORITIES).map((each) => [QUEUED, each]);
  if (state === "queued" || state === "running") return queued;
  if (state === "delayed") return [[DELAYED]];
  return state ? [[FAILED]] : [...queued, [DELAYED], [FAILED]];
}

/** A group's key tells its ids and its job, so most need not be decoded. */
function mayHave(key: RecordKey, wanted: TaskFilter): boolean {
  const [firstId, size, job] = key.slice(-3) as [number, number, string];
  return (
    job === (wanted.job ?? job) && (wanted.ids?.some((id) => id >= firstId && id < firstId + size) ?? true)
  );
}

function cursorText(cursor: Cursor): string {
  return Buffer.from(JSON.stringify(cursor)).toString("base64url");
}

function readCursor(text: string | undefined): Cursor {
  if (text === undefined) return [0];
  const json = Buffer.from(text, "base64url").toString();
  if (CURSOR.test(json)) return JSON.parse(json) as Cursor;
  throw new CoppiceError("REST-INVALIDPARAM", "The parameter after must be the `next` of a page of tasks");
}
