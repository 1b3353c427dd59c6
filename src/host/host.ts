import { once, setMaxListeners } from "node:events";
import { Committer, type Pin } from "../database/committer.ts";
import { EMPTY_SNAPSHOT } from "../database/manifest.ts";
import type { PreparedUpdate } from "../database/update-builder.ts";
import { CoppiceError } from "../model/errors.ts";
import { toReport } from "../pool/error-report.ts";
import { closedError, type Pool, type Urgency } from "../pool/pool.ts";
import type { RecordChange, Store } from "../store/store.ts";
import { type QueueChange, TaskQueue, type TaskStep } from "../tasks/queue.ts";
import { Scheduler } from "../tasks/scheduler.ts";
import type { Spawn } from "../tasks/task.ts";
import { type Attempt, attempt, type Request } from "./attempt.ts";
import type { DataFolder } from "./data-folder.ts";
import { formatLogEntry } from "./log.ts";
import { Merger } from "./merger.ts";
import { Party } from "./party.ts";
import { removeOrphanedReceipts } from "./receipts.ts";
import { Repeats } from "./repeats.ts";
import type { HostCalls, Kind, LogEntry } from "./requests.ts";
import { runTask } from "./run-task.ts";
import { keepSource } from "./sources.ts";
import { Waits } from "./waits.ts";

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
  /** Its name among those that wait for each other. By default it is given one. */
  readonly party?: string;
  /** Calls that only this kind of work answers. */
  readonly calls?: Partial<HostCalls>;
  /** What to commit together with an eval's update, which no failure of the request will undo. */
  readonly irreversible?: () => readonly RecordChange[];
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
  readonly waits = new Waits();
  private readonly folder: DataFolder;
  private readonly pool: Pool;
  private readonly merger: Merger;
  private readonly closing = new AbortController();
  private requests = 0;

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
    const party = new Party(work.party ?? `request ${++this.requests}`, this.committer, this.waits);
    const repeats = new Repeats((entry) => this.log(entry, work.job));
    try {
      for (let first = work.firstAttempt; ; first = undefined) {
        const { made, committed } = await this.tryOnce(work, first, party, repeats);
        const claim = made.rerun?.claim ?? made.update;
        if (committed || !claim) return made;
        await party.relock({ claim, depth: 0 });
      }
    } finally {
      party.leave();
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
    party: Party,
    repeats: Repeats,
  ): Promise<{ made: Attempt<K>; committed: boolean }> {
    const { request, urgency, signal } = work;
    const calls = this.callsOf(work, party, first?.logged ?? 0);
    const context = { pool: this.pool, folder: this.folder.path, urgency, signal, calls, party };
    const { effects } = party;
    let pin: Pin | undefined;
    const takeSnapshot = (): Pin["snapshot"] => (pin ??= this.committer.pin()).snapshot;
    try {
      const stillValid =
        first && !first.rerun && (!first.update || takeSnapshot().position === EMPTY_SNAPSHOT.position);
      const made = stillValid ? first : await attempt(request, context, takeSnapshot);
      signal.throwIfAborted();
      // An error may come only of having lost the folder meanwhile.
      if (made.error) this.store.checkClaim();
      if (!made.rerun && (await this.commit(work, made, party.name))) return { made, committed: true };
      const failure = repeats.add(party.effects > effects);
      if (!failure) return { made, committed: false };
      const failed = { error: toReport(failure), spawns: made.spawns, hadEffects: party.effects > 0 };
      return { made: failed, committed: await this.commit(work, failed, party.name) };
    } finally {
      pin?.release();
    }
  }

  /** A run that began before the folder existed has made its first `logged` entries already. */
  private callsOf(work: Work<Kind>, party: Party, logged: number): Partial<HostCalls> {
    const commitEval = async (update: PreparedUpdate): Promise<boolean> => {
      this.merger.wake();
      const committed = await this.committer.commit({
        update,
        party: party.name,
        records: work.irreversible,
      });
      this.merger.wake();
      return committed;
    };
    return {
      ...work.calls,
      ...party.calls(commitEval),
      output: work.output,
      log: (entry) => void (logged-- > 0 || this.log(entry, work.job)),
      keepSource: (source) => keepSource(this, source),
    };
  }

  private async commit<K extends Kind>(work: Work<K>, made: Attempt<K>, party: string): Promise<boolean> {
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
    if (!(await this.committer.commit({ update, party, records: allRecords }))) return false;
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
