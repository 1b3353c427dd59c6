import type { Commit, Committer } from "../database/committer.ts";
import type { RecordKey, StoredRecord, StoreReader } from "../store/store.ts";
import { QueueEdit } from "./edit.ts";
import { jsonRecord, readJsonRecord, scanRecords } from "./records.ts";
import type { Priority } from "./spawn.ts";
import { DELAYED, FAILED, QUEUED, type Task, TaskGroup } from "./task.ts";

const TOTALS_KEY: RecordKey = ["task-totals"];
/** Beyond this many, groups that are not in use are dropped from memory. */
const GROUPS_KEPT = 8;

export interface Counts {
  /** Queued, delayed or running. */
  unfinished: number;
  done: number;
  /** Those that are still kept. */
  failed: number;
}

export function noCounts(): Counts {
  return { unfinished: 0, done: 0, failed: 0 };
}

/** A moment in the queue's history: the number of tasks that had been queued, and that had failed. */
export interface QueueMark {
  readonly tasks: number;
  readonly failures: number;
}

export interface Totals extends Record<Priority, Counts> {
  tasks: number;
  failures: number;
  paused?: boolean;
}

export type Change = (edit: QueueEdit) => void;

/** The durable queue. Only its totals and the groups in use are in memory. */
export class TaskQueue {
  readonly store: StoreReader;
  /** With every edit made so far, durable or not. */
  readonly totals: Totals;
  /** What these jobs spawn is dropped. */
  readonly cancelledJobs = new Set<string>();
  /** The edits that are on their way to the store. */
  readonly pending = new Set<QueueEdit>();
  /** Called when an edit is durable. */
  onPublish: (edit: QueueEdit) => void = () => {};
  private readonly committer: Committer;
  private readonly open = new Map<string, TaskGroup>();
  private readonly unused = new Set<TaskGroup>();
  private readonly unpublished = new Set<TaskGroup>();

  constructor(store: StoreReader, committer: Committer) {
    const empty = { tasks: 0, failures: 0, higher: noCounts(), normal: noCounts() };
    this.store = store;
    this.committer = committer;
    this.totals = readJsonRecord(store, TOTALS_KEY) ?? empty;
  }

  get unfinished(): number {
    return this.totals.higher.unfinished + this.totals.normal.unfinished;
  }

  /** As the store has it, so that it still holds after a crash. */
  get mark(): QueueMark {
    const { tasks = 0, failures = 0 } = readJsonRecord<Totals>(this.store, TOTALS_KEY) ?? {};
    return { tasks, failures };
  }

  /** Makes the change in one commit with the update, unless that conflicts. Resolves once it is durable. */
  async commit(change: Change, alongside: Omit<Commit, "records"> = {}): Promise<boolean> {
    const edit = new QueueEdit(this);
    const records: Commit["records"] = () => {
      change(edit);
      this.hold(edit);
      const changes = edit.allRecords();
      return edit.changesTotals ? [...changes, jsonRecord(TOTALS_KEY, this.totals)] : changes;
    };
    if (!(await this.committer.commit({ ...alongside, records }))) return false;
    this.publish(edit);
    return true;
  }

  /** Resolves when every edit made so far is durable. */
  async flushed(): Promise<void> {
    await this.commit(() => {});
  }

  /** The first group, from that id on, that has a task to hand out. */
  firstFree(priority: Priority, fromId: number, wants: (job: string) => boolean): TaskGroup | undefined {
    for (const group of this.groups([QUEUED, priority], wants, [QUEUED, priority, fromId])) {
      if (!this.unpublished.has(group) && group.peek()) return group;
    }
    return undefined;
  }

  /** A task that is in the queue proper: in the group that it was spawned in, or in one of its own. */
  find(priority: Priority, firstId: number, id: number): Task | undefined {
    for (const start of new Set([firstId, id])) {
      for (const group of this.groups([QUEUED, priority, start])) {
        if (!this.unpublished.has(group) && group.has(id - start)) return group.taskAt(id - start);
      }
    }
    return undefined;
  }

  /** The soonest due first. */
  delayed(wants?: (job: string) => boolean): Generator<TaskGroup> {
    return this.groups([DELAYED], wants);
  }

  failedSince(failures: number, wants?: (job: string) => boolean): Generator<TaskGroup> {
    return this.groups([FAILED], wants, [FAILED, failures + 1]);
  }

  /** A group must be used at once: only while its tasks are taken or edited does it stay the only copy. */
  *groups(prefix: RecordKey, wants?: (job: string) => boolean, from?: RecordKey): Generator<TaskGroup> {
    for (const record of scanRecords(this.store, prefix, from)) {
      if (!wants || wants(record.key.at(-1) as string)) yield this.load(record);
    }
  }

  /** Hands a task out. */
  take(task: Task): void {
    if (task.group.taken.size === 0) this.open.set(task.group.key.join(), task.group);
    task.take();
  }

  /** Says that a group may no longer be in use. */
  letGo(group: TaskGroup): void {
    this.unused.add(group);
    if (this.unused.size <= GROUPS_KEPT) return;
    const [oldest] = this.unused;
    const name = oldest.key.join();
    this.unused.delete(oldest);
    if (oldest.taken.size + oldest.pendingEdits === 0 && this.open.get(name) === oldest)
      this.open.delete(name);
  }

  private load({ key, value }: StoredRecord): TaskGroup {
    const name = key.join();
    let group = this.open.get(name);
    if (!group) {
      this.open.set(name, (group = TaskGroup.decode(value)));
      if (group.lines.length > 1) group.restoreDepartures(this.store.readRecord(group.goneKey));
    }
    this.unused.delete(group);
    this.letGo(group);
    return group;
  }

  private hold(edit: QueueEdit): void {
    this.pending.add(edit);
    for (const group of [...edit.reduced, ...edit.added]) {
      group.pendingEdits++;
      this.open.set(group.key.join(), group);
    }
    for (const group of edit.added) this.unpublished.add(group);
  }

  private publish(edit: QueueEdit): void {
    this.pending.delete(edit);
    for (const group of edit.added) this.unpublished.delete(group);
    for (const group of [...edit.reduced, ...edit.added]) {
      group.pendingEdits--;
      this.letGo(group);
    }
    this.onPublish(edit);
  }
}
