import { CoppiceError } from "../model/errors.ts";
import { addToGroup } from "../model/grouping.ts";
import type { PortableSequence } from "../model/portable.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";
import type { RecordChange } from "../store/store.ts";
import { ledgerRemovals, type Result, resultKey } from "./ledger.ts";
import type { Counts, TaskQueue } from "./queue.ts";
import { jsonRecord } from "../store/records.ts";
import { type SpawnLine, specOf } from "./spawn.ts";
import {
  type GroupHeader,
  type GroupPlace,
  type Origin,
  type Progress,
  type Task,
  TaskGroup,
  taskName,
} from "./task.ts";

/** What every host is told of an edit. */
export interface QueueNews {
  readonly added: readonly GroupPlace[];
  readonly reduced: readonly GroupPlace[];
  readonly counted: ReadonlyMap<string, Counts>;
  /** The jobs whose spawns are dropped from now on, or no longer. */
  readonly cancelledJobs: ReadonlyMap<string, boolean>;
}

/** The changes that one commit makes to the queue. A change to a task that has gone meanwhile is void. */
export class QueueEdit {
  readonly added: TaskGroup[] = [];
  /** The groups that tasks have left. */
  readonly reduced = new Set<TaskGroup>();
  /** The statements whose ledgers it removes. */
  readonly forgotten = new Set<string>();
  /** What it adds to the counts of each job. */
  readonly counted = new Map<string, Counts>();
  changesTotals = false;
  private readonly queue: TaskQueue;
  private readonly others: RecordChange[] = [];
  private readonly cancelledJobs = new Map<string, boolean>();

  constructor(queue: TaskQueue) {
    this.queue = queue;
  }

  /** Nothing if it changes only records beside the queue. */
  get news(): QueueNews | undefined {
    const { added, reduced, counted, cancelledJobs } = this;
    if (!this.changesTotals && reduced.size + cancelledJobs.size === 0) return undefined;
    const placeOf = (group: TaskGroup): GroupPlace => group.place;
    return { added: added.map(placeOf), reduced: Array.from(reduced, placeOf), counted, cancelledJobs };
  }

  /** The records of groups that were left go first, as a task's new group may have its old one's key. */
  allRecords(): RecordChange[] {
    const departures = [...this.reduced].flatMap((group) => group.departures);
    return [...departures, ...this.added.map((group) => group.record), ...this.others];
  }

  write(records: readonly RecordChange[]): void {
    for (const record of records) this.others.push(record);
  }

  /** Queues new tasks, and returns their groups. */
  add(lines: readonly SpawnLine[], { job, limits, parent }: Origin): TaskGroup[] {
    const { totals, cancelledJobs } = this.queue;
    if (cancelledJobs.has(job)) return [];
    return splitByQueue(lines).map((part) => {
      const { priority, delay } = specOf(part[0]);
      const header = { job, limits, parent, priority, firstId: totals.tasks + 1, due: dueAfter(delay) };
      totals.tasks += part.length;
      this.count(header, "unfinished", part.length);
      return this.addGroup(header, part);
    });
  }

  finish(task: Task, items?: PortableSequence): void {
    if (task.isGone) return;
    this.count(task.header, "done", 1);
    this.drop(task, items && { items });
  }

  /** Replaces a task with others that do its work. */
  split(task: Task, lines: readonly SpawnLine[]): void {
    if (task.isGone) return;
    this.add(lines, task.header);
    this.drop(task, undefined);
  }

  setPaused(paused: boolean): void {
    this.queue.totals.paused = paused;
    this.changesTotals = true;
  }

  setCancelled(job: string, isCancelled: boolean): void {
    this.cancelledJobs.set(job, isCancelled);
    this.queue.setCancelled(job, isCancelled);
  }

  /** Removes a task in any state. */
  cancel(task: Task): void {
    if (task.isGone) return;
    const isAwaited = task.spec.result && !task.header.failure;
    this.drop(task, isAwaited ? { error: toReport(cancelledError(`Task ${task.id}`)) } : undefined);
  }

  /** Keeps the task with its error. Its ledger stays too, for a retry. */
  fail(task: Task, error: ErrorReport): void {
    if (task.isGone) return;
    this.count(task.header, "unfinished", -1);
    this.count(task.header, "failed", 1);
    this.setResult(task, { error });
    this.move(task, { failure: { number: ++this.queue.totals.failures, error } });
  }

  /** Queues a failed task again, with all its chances. */
  revive(task: Task): void {
    if (task.isGone) return;
    const { statement, options, items, hasSpawned } = task.progress;
    this.setCancelled(task.header.job, false);
    this.count(task.header, "failed", -1);
    this.count(task.header, "unfinished", 1);
    this.setResult(task, {});
    this.move(task, { failure: undefined, progress: { statement, options, items, hasSpawned } });
  }

  /** Notes the progress of a task that goes on running. */
  note(task: Task, progress: Progress): void {
    if (task.isGone) return;
    this.move(task, { progress: { ...task.progress, ...progress } });
    task.take();
  }

  postpone(task: Task, seconds: number, progress: Progress): void {
    if (!task.isGone)
      this.move(task, { due: dueAfter(seconds), progress: { ...task.progress, ...progress } });
  }

  /** Moves a delayed group into the queue proper. */
  admit(delayed: TaskGroup): void {
    const tasks = [...delayed.tasks()];
    if (tasks.length < delayed.lines.length)
      return tasks.forEach((task) => this.move(task, { due: undefined }));
    for (const task of tasks) this.leave(task);
    this.addGroup({ ...delayed.header, due: undefined }, delayed.lines);
  }

  /** Removes a statement's ledger, and the results that were kept for it. */
  forget(parent: string): void {
    if (this.forgotten.has(parent)) return;
    this.forgotten.add(parent);
    this.write(ledgerRemovals(this.queue.store, parent));
  }

  private drop(task: Task, result: Result | undefined): void {
    this.count(task.header, task.header.failure ? "failed" : "unfinished", -1);
    if (result) this.setResult(task, result);
    if (task.header.progress?.hasSpawned) this.forget(taskName(task.id));
    this.leave(task);
  }

  /** A result is kept only while its parent keeps a place for it. */
  private setResult({ header: { parent }, id, spec }: Task, result: Result): void {
    if (
      parent === undefined ||
      !spec.result ||
      [...this.queue.pending].some((edit) => edit.forgotten.has(parent))
    )
      return;
    const key = resultKey(parent, id);
    if (!this.forgotten.has(parent) && this.queue.store.readRecord(key))
      this.write([jsonRecord(key, result)]);
  }

  private move(task: Task, changes: Partial<GroupHeader>): void {
    this.leave(task);
    task.group = this.addGroup({ ...task.header, firstId: task.id, ...changes }, [task.line]);
    task.index = 0;
  }

  private leave({ group, index }: Task): void {
    group.remove(index);
    this.reduced.add(group);
  }

  private addGroup(header: GroupHeader, lines: readonly SpawnLine[]): TaskGroup {
    const group = new TaskGroup(header, lines, this.queue.elsewhere);
    this.added.push(group);
    return group;
  }

  private count({ priority, job }: GroupHeader, name: keyof Counts, change: number): void {
    let counts = this.counted.get(job);
    if (!counts) this.counted.set(job, (counts = { unfinished: 0, done: 0, failed: 0 }));
    counts[name] += change;
    this.queue.totals[priority][name] += change;
    this.changesTotals = true;
  }
}

export function cancelledError(what: string): CoppiceError {
  return new CoppiceError("XDMP-CANCELED", `${what} was cancelled`);
}

/** Spawns can share a group if this is the same for them. */
export function queueOf(line: SpawnLine): string {
  const { priority, delay } = specOf(line);
  return delay ? `${priority} ${delay}` : priority;
}

function dueAfter(seconds: number | undefined): number | undefined {
  return seconds ? Date.now() + Math.ceil(seconds * 1000) : undefined;
}

function splitByQueue(lines: readonly SpawnLine[]): SpawnLine[][] {
  const parts = new Map<string, SpawnLine[]>();
  for (const line of lines) addToGroup(parts, queueOf(line), line);
  return [...parts.values()];
}
