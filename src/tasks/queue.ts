import type { ErrorReport } from "../pool/error-report.ts";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoredRecord, StoreReader } from "../store/store.ts";
import type { FailedTask, NewTask, Priority, Task } from "./task.ts";

const QUEUED = "task";
const FAILED = "failed-task";
const TOTALS_KEY: RecordKey = ["task-totals"];
const PAGE_SIZE = 256;

export interface Counts {
  /** Queued or running. */
  unfinished: number;
  done: number;
  failed: number;
}

/** A moment in the queue's history: the number of tasks that had been queued, and that had failed. */
export interface QueueMark {
  readonly tasks: number;
  readonly failures: number;
}

interface Totals extends Record<Priority, Counts> {
  tasks: number;
  failures: number;
}

/** What a commit does to the task that made it. One that stays queued is stored as given. */
export type TaskStep =
  | { readonly state: "queued" | "done"; readonly task: Task }
  | { readonly state: "failed"; readonly task: Task; readonly error: ErrorReport };

/** Changes to the queue that are part of one commit. */
export interface QueueChange {
  readonly records: RecordChange[];
  /** To be called once the commit is durable. Until then its tasks are not handed out. */
  publish(): void;
}

/** The durable queue: a record for each task, ordered by priority and id. Only totals are in memory. */
export class TaskQueue {
  private readonly store: StoreReader;
  private readonly totals: Totals;
  private published: QueueMark;

  constructor(store: StoreReader) {
    this.store = store;
    const stored = store.readRecord(TOTALS_KEY);
    const none = { unfinished: 0, done: 0, failed: 0 };
    this.totals = stored
      ? decode(stored)
      : { tasks: 0, failures: 0, higher: { ...none }, normal: { ...none } };
    this.published = { tasks: this.totals.tasks, failures: this.totals.failures };
  }

  get mark(): QueueMark {
    return this.published;
  }

  counts(priority: Priority): Readonly<Counts> {
    return this.totals[priority];
  }

  /** Call it in commit order, and only for a commit that has been accepted. */
  change(spawned: readonly NewTask[], step?: TaskStep): QueueChange {
    const records = spawned.map((task) => this.add(task));
    if (step) records.push(...this.advance(step));
    if (records.length > 0) records.push({ key: TOTALS_KEY, value: encode(this.totals) });
    const mark = { tasks: this.totals.tasks, failures: this.totals.failures };
    const publish = (): void => {
      if (mark.tasks >= this.published.tasks && mark.failures >= this.published.failures)
        this.published = mark;
    };
    return { records, publish };
  }

  /** The first task after that id which `accepts` takes. */
  next(priority: Priority, afterId: number, accepts: (id: number, job: string) => boolean): Task | undefined {
    if (afterId >= this.published.tasks) return undefined;
    for (const { key, value } of this.scan([QUEUED, priority], afterId)) {
      const [, , id, job] = key as [string, Priority, number, string];
      if (id > this.published.tasks) break;
      if (accepts(id, job)) return decode(value);
    }
    return undefined;
  }

  *failedSince(mark: QueueMark): Generator<FailedTask> {
    for (const { key, value } of this.scan([FAILED], mark.failures)) {
      if (Number(key[1]) > this.published.failures) return;
      yield decode(value);
    }
  }

  /** The records under `prefix` whose next key element is greater than `number`. */
  private *scan(prefix: RecordKey, number: number): Generator<StoredRecord> {
    let after: RecordKey = [...prefix, number + 0.5];
    // The first record is usually the one that is wanted.
    for (let limit = 1; ; limit = Math.min(limit * 16, PAGE_SIZE)) {
      const page = this.store.readRecords(prefix, { after, limit });
      yield* page;
      if (page.length < limit) return;
      after = page[limit - 1].key;
    }
  }

  private add(spawned: NewTask): RecordChange {
    const task = { ...spawned, id: ++this.totals.tasks, statement: 0, crashes: 0 };
    this.totals[task.priority].unfinished++;
    return { key: keyOf(task), value: encode(task) };
  }

  private advance(step: TaskStep): RecordChange[] {
    const { task } = step;
    if (step.state === "queued") return [{ key: keyOf(task), value: encode(task) }];
    this.totals[task.priority].unfinished--;
    this.totals[task.priority][step.state]++;
    if (step.state !== "failed") return [{ key: keyOf(task) }];
    const failed: FailedTask = { ...task, error: step.error };
    return [{ key: keyOf(task) }, { key: [FAILED, ++this.totals.failures], value: encode(failed) }];
  }
}

/** The job is in the key so that another job's task can be passed over without decoding it. */
function keyOf({ priority, id, job }: Task): RecordKey {
  return [QUEUED, priority, id, job];
}

function encode(value: Task | Totals): Uint8Array {
  return seal(Buffer.from(JSON.stringify(value)));
}

function decode<Value>(bytes: Buffer): Value {
  return JSON.parse(unseal(bytes, "the task queue").toString()) as Value;
}
