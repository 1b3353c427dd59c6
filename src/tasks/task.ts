import type { PortableSequence } from "../model/portable.ts";
import type { ErrorReport } from "../pool/error-report.ts";
import type { Limits } from "../pool/limits.ts";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey } from "../store/store.ts";
import type { RunOptions } from "../xquery/runnable.ts";
import { type Priority, type SpawnLine, type Spec, specOf } from "./spawn.ts";

/** The kinds of record. A key goes on with the group's first id, its size and its job. */
export const QUEUED = "tasks";
export const DELAYED = "delayed-tasks";
export const FAILED = "failed-tasks";

export const INTERRUPTED = "COPPICE-INTERRUPTED";

/** What tasks inherit from the statement that spawns them. */
export interface Origin {
  /** Shared by everything that descends from one request. It starts with the id of that request's session. */
  readonly job: string;
  readonly limits: Limits;
  /** The name of the statement that may wait for their results. */
  readonly parent?: string;
}

/** What earlier runs of a task have left behind. */
export interface Progress {
  /** The first statement that has not been committed. */
  readonly statement?: number;
  /** The options that the earlier statements have left, and what they returned if that is wanted. */
  readonly options?: RunOptions;
  readonly items?: PortableSequence;
  /** How many evaluators have died running it. */
  readonly crashes?: number;
  /** How many of its retries it has used. */
  readonly retried?: number;
  /** Why it is being retried. */
  readonly error?: ErrorReport;
  /** The statement has a ledger of spawns. */
  readonly hasSpawned?: boolean;
  /** The statement has done something that cannot be undone. */
  readonly hasEffects?: boolean;
}

export interface GroupHeader extends Origin {
  readonly priority: Priority;
  /** Ids rise in queue order. */
  readonly firstId: number;
  /** Only a group of one has any. */
  readonly progress?: Progress;
  /** When a delayed group joins the queue, in milliseconds since 1970. */
  readonly due?: number;
  readonly failure?: { readonly number: number; readonly error: ErrorReport };
}

/** Enough of a group to tell whom it concerns. */
export interface GroupPlace extends Pick<GroupHeader, "job" | "priority" | "firstId" | "due"> {
  readonly key: RecordKey;
  readonly size: number;
}

/** The ids of the tasks that other hosts are running. */
type Elsewhere = Pick<ReadonlySet<number>, "has">;

/**
 * Tasks that were queued together share one record, which never changes. A second, small one lists
 * those that have left. A task that needs a state of its own leaves for a group of one.
 */
export class TaskGroup {
  readonly header: GroupHeader;
  readonly lines: readonly SpawnLine[];
  readonly key: RecordKey;
  /** The tasks that have been handed out, by index. */
  readonly taken = new Map<number, Task>();
  /** While changes to it are on their way to the store, only this object has the truth. */
  pendingEdits = 0;
  readonly elsewhere: Elsewhere;
  private readonly gone: Uint8Array;
  private firstFree = 0;

  static decode(value: Buffer, elsewhere: Elsewhere): TaskGroup {
    const lines = unseal(value, "the task queue").toString().split("\n");
    return new TaskGroup(JSON.parse(lines.shift() as string) as GroupHeader, lines, elsewhere);
  }

  constructor(header: GroupHeader, lines: readonly SpawnLine[], elsewhere: Elsewhere) {
    const { priority, due, failure, firstId, job } = header;
    const place = failure ? [FAILED, failure.number] : due ? [DELAYED, due] : [QUEUED, priority];
    this.header = header;
    this.lines = lines;
    this.elsewhere = elsewhere;
    this.key = [...place, firstId, lines.length, job];
    this.gone = new Uint8Array(lines.length);
  }

  get place(): GroupPlace {
    const { job, priority, firstId, due } = this.header;
    return { key: this.key, job, priority, firstId, due, size: this.lines.length };
  }

  get goneKey(): RecordKey {
    return ["tasks-gone", this.header.firstId];
  }

  get record(): RecordChange {
    const text = `${JSON.stringify(this.header)}\n${this.lines.join("\n")}`;
    return { key: this.key, value: seal(Buffer.from(text)) };
  }

  /** What the store must be told after tasks have left. */
  get departures(): RecordChange[] {
    if (this.gone.includes(0)) return [{ key: this.goneKey, value: seal(Buffer.from(this.gone)) }];
    return this.lines.length > 1 ? [{ key: this.key }, { key: this.goneKey }] : [{ key: this.key }];
  }

  restoreDepartures(value: Buffer | undefined): void {
    if (value) this.gone.set(unseal(value, "the task queue"));
  }

  has(index: number): boolean {
    return this.gone[index] === 0;
  }

  /** The first task that is neither gone nor handed out, by any host. */
  peek(): Task | undefined {
    for (; this.firstFree < this.lines.length; this.firstFree++) {
      if (this.has(this.firstFree) && !this.isRunning(this.firstFree)) return new Task(this, this.firstFree);
    }
    return undefined;
  }

  isRunning(index: number): boolean {
    return this.taken.has(index) || this.elsewhere.has(this.header.firstId + index);
  }

  /** Another host may have handed tasks back. */
  rewind(): void {
    this.firstFree = 0;
  }

  taskAt(index: number): Task {
    return this.taken.get(index) ?? new Task(this, index);
  }

  *tasks(): Generator<Task> {
    for (let index = 0; index < this.lines.length; index++) if (this.has(index)) yield this.taskAt(index);
  }

  giveBack(index: number): void {
    this.taken.delete(index);
    this.firstFree = Math.min(this.firstFree, index);
  }

  remove(index: number): void {
    this.gone[index] = 1;
    this.taken.delete(index);
  }
}

/** A place in a group. When the task moves to another group, this object follows it. */
export class Task {
  readonly id: number;
  readonly line: SpawnLine;
  readonly spec: Spec;
  group: TaskGroup;
  index: number;

  constructor(group: TaskGroup, index: number) {
    this.id = group.header.firstId + index;
    this.line = group.lines[index];
    this.spec = specOf(this.line);
    this.group = group;
    this.index = index;
  }

  get header(): GroupHeader {
    return this.group.header;
  }

  get progress(): Progress {
    return this.header.progress ?? {};
  }

  get isGone(): boolean {
    return !this.group.has(this.index);
  }

  get isTaken(): boolean {
    return this.group.taken.has(this.index);
  }

  /** Here or on another host. */
  get isRunning(): boolean {
    return this.group.isRunning(this.index);
  }

  take(): void {
    this.group.taken.set(this.index, this);
  }
}

/** What a task is called among ledgers and waits. */
export function taskName(id: number): string {
  return `task ${id}`;
}
