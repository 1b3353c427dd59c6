import { once, setMaxListeners } from "node:events";
import { Committer, type Lock, type Pin } from "../database/committer.ts";
import { EMPTY_SNAPSHOT } from "../database/manifest.ts";
import { CoppiceError } from "../model/errors.ts";
import { closedError, type Pool, type Urgency } from "../pool/pool.ts";
import type { RecordChange, Store } from "../store/store.ts";
import { type QueueChange, TaskQueue, type TaskStep } from "../tasks/queue.ts";
import { Scheduler } from "../tasks/scheduler.ts";
import type { Spawn } from "../tasks/task.ts";
import { type Attempt, attempt, type Request } from "./attempt.ts";
import type { DataFolder } from "./data-folder.ts";
import { formatLogEntry } from "./log.ts";
import { Merger } from "./merger.ts";
import { removeOrphanedReceipts } from "./receipts.ts";
import type { HostCalls, Kind, LogEntry } from "./requests.ts";
import { runTask } from "./run-task.ts";

/** What is committed together with an attempt's update. */
export interface Effects {
  readonly spawns: readonly Spawn[];
  readonly step?: TaskStep;
  readonly records?: readonly RecordChange[];
}

export interface Work<K extends Kind> {
  readonly request: Request<K>;
  readonly job: string;
  readonly urgency: Urgency;
  readonly signal: AbortSignal;
  readonly output?: HostCalls["output"];
  /** A run that was made before the folder existed. */
  readonly firstAttempt?: Attempt<K>;
  effectsOf(attempt: Attempt<K>): Effects;
}

/** `job` is absent where the host itself has something to say. */
export type LogListener = (lines: string, job: string | undefined) => void;

/** The committer, queue and merges of a store that this process has claimed. */
export class Host {
  readonly store: Store;
  readonly committer: Committer;
  readonly queue: TaskQueue;
  readonly scheduler: Scheduler;
  readonly logListeners = new Set<LogListener>();
  private readonly folder: DataFolder;
  private readonly pool: Pool;
  private readonly merger: Merger;
  private readonly closing = new AbortController();

  static async open(folder: DataFolder, store: Store, pool: Pool): Promise<Host> {
    const host = new Host(folder, store, pool, new Committer(store));
    await removeOrphanedReceipts(host);
    return host;
  }

  private constructor(folder: DataFolder, store: Store, pool: Pool, committer: Committer) {
    this.folder = folder;
    this.store = store;
    this.pool = pool;
    this.committer = committer;
    this.queue = new TaskQueue(store);
    this.scheduler = new Scheduler(this.queue, (task) => runTask(this, task, this.closing.signal));
    this.merger = new Merger(committer, pool, folder.path, (message) => this.report(message));
    setMaxListeners(0, this.closing.signal);
  }

  /** Runs a request and commits what it did. One that loses a conflict takes locks and runs again. */
  async execute<K extends Kind>(work: Work<K>): Promise<Attempt<K>> {
    this.checkDatabase(work.request.database);
    let lock: Lock | undefined;
    try {
      for (let first = work.firstAttempt; ; first = undefined) {
        const { made, committed } = await this.tryOnce(work, first, lock);
        if (committed || !made.update) return made;
        lock = await this.committer.lock(made.update, lock);
      }
    } finally {
      lock?.release();
    }
  }

  log(entry: LogEntry, job: string | undefined): void {
    const lines = formatLogEntry(entry);
    for (const listener of this.logListeners) listener(lines, job);
    this.folder.appendToLog(lines);
  }

  /** Logs a failure. What caused it, such as a full disk, can stop the log too, and must not stop the host. */
  report(message: string, job?: string): void {
    try {
      this.log({ level: "error", message }, job);
    } catch {
      // There is nowhere left to say so.
    }
  }

  /** Tasks that are running stay queued. Overdue merges may finish, until `hurry` is aborted. */
  async close(hurry: AbortSignal): Promise<void> {
    this.scheduler.halt(closedError());
    this.closing.abort(closedError());
    if (!hurry.aborted) await Promise.race([this.merger.catchUp(), once(hurry, "abort")]);
    await this.merger.stop();
    await this.committer.close().finally(() => this.store.close());
  }

  private async tryOnce<K extends Kind>(
    work: Work<K>,
    first: Attempt<K> | undefined,
    lock: Lock | undefined,
  ): Promise<{ made: Attempt<K>; committed: boolean }> {
    const { request, job, urgency, signal, output } = work;
    const calls = { output, log: (entry: LogEntry) => this.log(entry, job) };
    const context = { pool: this.pool, folder: this.folder.path, urgency, signal, calls };
    let pin: Pin | undefined;
    const takeSnapshot = (): Pin["snapshot"] => (pin ??= this.committer.pin()).snapshot;
    try {
      const stillValid = first && (!first.update || takeSnapshot().position === EMPTY_SNAPSHOT.position);
      const made = stillValid ? first : await attempt(request, context, takeSnapshot);
      signal.throwIfAborted();
      // An error may come only of having lost the folder meanwhile.
      if (made.error) this.store.checkClaim();
      return { made, committed: await this.commit(work, made, lock) };
    } finally {
      pin?.release();
    }
  }

  private async commit<K extends Kind>(
    work: Work<K>,
    made: Attempt<K>,
    lock: Lock | undefined,
  ): Promise<boolean> {
    const { update } = made;
    const { spawns, step, records = [] } = work.effectsOf(made);
    if (!update && !step && spawns.length + records.length === 0) return true;
    const inherited = { job: work.job, limits: work.request.limits };
    const tasks = spawns.map((spawn) => ({ ...spawn, ...inherited }));
    let change: QueueChange | undefined;
    const allRecords = (): RecordChange[] =>
      (change = this.queue.change(tasks, step)).records.concat(records);
    // Commits wait for merges that are behind, as those of an interrupted run can be from the start.
    if (update) this.merger.wake();
    if (!(await this.committer.commit({ update, lock, records: allRecords }))) return false;
    change?.publish();
    if (tasks.length > 0) this.scheduler.dispatch();
    if (update) this.merger.wake();
    return true;
  }

  private checkDatabase(name: string): void {
    const names = this.committer.databases();
    if (names.includes(name)) return;
    throw new CoppiceError("XDMP-NOSUCHDB", `There is no database "${name}", only ${names.join(" and ")}`);
  }
}
