import type { Commit, Committer } from "../database/committer.ts";
import type { Hosts } from "../store/hosts.ts";
import { corruption } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoredRecord, StoreReader } from "../store/store.ts";
import { QueueEdit, type QueueNews } from "./edit.ts";
import { jsonRecord, parseRecord, readJsonRecord, scanRecords } from "../store/records.ts";
import type { Priority } from "./spawn.ts";
import { DELAYED, FAILED, type GroupPlace, QUEUED, type Task, TaskGroup } from "./task.ts";

const TOTALS_KEY: RecordKey = ["task-totals"];
/** Beyond this many, groups that are not in use are dropped from memory. */
const GROUPS_KEPT = 8;
/** A job's tasks go when it is cancelled, so only a request that is still running needs it remembered. */
const CANCELLED_JOBS_KEPT = 10_000;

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

interface Totals extends Record<Priority, Counts> {
  tasks: number;
  failures: number;
  paused?: boolean;
}

function noTotals(): Totals {
  return { tasks: 0, failures: 0, higher: noCounts(), normal: noCounts() };
}

/** For a backup, whose records are in no store. */
export function totalsAmong(records: readonly RecordChange[]): Totals {
  const value = records.find(({ key }) => key[0] === TOTALS_KEY[0])?.value;
  return value ? parseRecord(Buffer.from(value)) : noTotals();
}

export function pausingRecord(records: readonly RecordChange[]): RecordChange {
  return jsonRecord(TOTALS_KEY, { ...totalsAmong(records), paused: true });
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
  /** How many runs of other hosts have each task. */
  readonly elsewhere = new Map<number, number>();
  readonly hosts: Hosts;
  /** Called when edits are durable, whichever host made them. */
  onNews: (news: readonly QueueNews[]) => void = () => {};
  /** Called when another host has removed a task that is running here. */
  onCancelled: (task: Task) => void = () => {};
  private readonly tell: (news: () => QueueNews) => void;
  private readonly committer: Committer;
  private readonly open = new Map<string, TaskGroup>();
  private readonly unused = new Set<TaskGroup>();
  private readonly unpublished = new Set<TaskGroup>();

  constructor(store: StoreReader, committer: Committer) {
    this.store = store;
    this.committer = committer;
    this.hosts = committer.hosts;
    this.totals = readJsonRecord(store, TOTALS_KEY) ?? noTotals();
    this.tell = this.hosts.notes<QueueNews>("queue", (news) => this.hear(news));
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
    let news: QueueNews | undefined;
    const records: Commit["records"] = () => {
      change(edit);
      this.hold(edit);
      if ((news = edit.news)) this.tell(() => news as QueueNews);
      const changes = edit.allRecords();
      return edit.changesTotals ? [...changes, jsonRecord(TOTALS_KEY, this.totals)] : changes;
    };
    if (!(await this.committer.commit({ ...alongside, records }))) return false;
    this.publish(edit);
    if (news) this.onNews([news]);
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

  setCancelled(job: string, isCancelled: boolean): void {
    if (isCancelled) this.cancelledJobs.add(job);
    else this.cancelledJobs.delete(job);
    const [oldest] = this.cancelledJobs;
    if (this.cancelledJobs.size > CANCELLED_JOBS_KEPT) this.cancelledJobs.delete(oldest);
  }

  /** Another host has started a run of these tasks, or ended it. */
  countElsewhere(ids: readonly number[], change: 1 | -1): void {
    for (const id of ids) {
      const runs = (this.elsewhere.get(id) ?? 0) + change;
      if (runs > 0) this.elsewhere.set(id, runs);
      else this.elsewhere.delete(id);
    }
    if (change < 0) for (const group of this.open.values()) group.rewind();
  }

  /** The edits of one write by another host. */
  private hear(news: readonly QueueNews[]): void {
    const added = new Set(news.flatMap((each) => each.added.map(({ key }) => key.join())));
    Object.assign(this.totals, readJsonRecord(this.store, TOTALS_KEY));
    for (const { reduced, cancelledJobs } of news) {
      for (const place of reduced) this.refresh(place, added.has(place.key.join()));
      for (const [job, isCancelled] of cancelledJobs) this.setCancelled(job, isCancelled);
    }
    this.onNews(news);
  }

  /** A group that `isReplaced` has gone, though there is a record under its key. */
  private refresh({ key }: GroupPlace, isReplaced: boolean): void {
    const group = this.open.get(key.join());
    if (!group) return;
    const taken = [...group.taken.values()];
    if (isReplaced || !this.store.readRecord(key)) {
      group.lines.forEach((_, index) => group.remove(index));
      this.open.delete(key.join());
    } else group.restoreDepartures(this.store.readRecord(group.goneKey));
    for (const task of taken.filter(({ isGone }) => isGone)) {
      group.remove(task.index);
      this.onCancelled(task);
    }
  }

  private load({ key, value }: StoredRecord): TaskGroup {
    const name = key.join();
    let group = this.open.get(name);
    if (!group) {
      group = TaskGroup.decode(value, this.elsewhere);
      // No checksum covers a key, and tasks that could not be removed would run for ever.
      if (group.key.join() !== name) throw corruption("a key of the task queue does not match its tasks");
      this.open.set(name, group);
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
  }
}
