import { once } from "node:events";
import { type Commit, Committer, type Pin } from "../database/committer.ts";
import { requireDatabase } from "../database/config/configuration.ts";
import { EMPTY_SNAPSHOT } from "../database/manifest.ts";
import { Throttle } from "./throttle.ts";
import { CoppiceError } from "../model/errors.ts";
import { toReport } from "../pool/error-report.ts";
import type { Pool, Urgency } from "../pool/pool.ts";
import type { BlobKey, Store } from "../store/store.ts";
import type { Change } from "../tasks/queue.ts";
import { type Attempt, attempt, type AttemptContext, CONFLICT } from "./attempt.ts";
import type { DataFolder } from "./data-folder.ts";
import { formatLogEntry } from "./log.ts";
import { Merger } from "./merger.ts";
import { outboundCalls } from "./outbound.ts";
import { type EvalCommit, Party } from "./party.ts";
import { removeOrphans } from "./receipts.ts";
import { Repeats } from "./repeats.ts";
import type { HostCalls, Kind, LogEntry } from "./requests.ts";
import { serverFieldCalls } from "./server-fields.ts";
import { keepSource, removeUnusedSources } from "./sources.ts";
import type { Parent, Spawner } from "./tasks/spawner.ts";
import { TaskServer } from "./tasks/task-server.ts";
import { Waits } from "./waits.ts";
import type { Work } from "./work.ts";

/** `job` is absent where the host itself has something to say. */
export type LogListener = (lines: string, job: string | undefined) => void;

/** The committer, queue and merges that this process runs on a store. */
export class Host {
  readonly store: Store;
  readonly committer: Committer;
  readonly tasks: TaskServer;
  readonly logListeners = new Set<LogListener>();
  readonly waits: Waits;
  readonly merger: Merger;
  private readonly folder: DataFolder;
  private readonly pool: Pool;
  private readonly fieldCalls = serverFieldCalls();
  private readonly logins = new Throttle();

  static async open(folder: DataFolder, store: Store, pool: Pool): Promise<Host> {
    const host = new Host(folder, store, pool, new Committer(store));
    await host.tasks.recover();
    await removeOrphans(host);
    await removeUnusedSources(host);
    return host;
  }

  private constructor(folder: DataFolder, store: Store, pool: Pool, committer: Committer) {
    this.folder = folder;
    this.store = store;
    this.pool = pool;
    this.committer = committer;
    this.waits = new Waits(committer);
    this.tasks = new TaskServer(this);
    this.merger = new Merger(committer, pool, store, (message) => this.report(message));
  }

  /** Runs a request and commits what it did. One that loses a conflict takes locks and runs again. */
  async execute<K extends Kind>(work: Work<K>): Promise<Attempt<K>> {
    requireDatabase(this.committer.configuration, work.request.database);
    const party = new Party(work.name, this.committer, this.waits);
    const parent = this.tasks.parentOf(work);
    const repeats = new Repeats((entry) => this.log(entry, work.job));
    // Between its runs it may wait for a lock, which a host that has been evicted never hears of again.
    const stopWaiting = (): void => this.waits.cancel(work.name, work.signal.reason);
    work.signal.addEventListener("abort", stopWaiting);
    try {
      for (let first = work.firstAttempt; ; first = undefined) {
        const { made, committed } = await this.tryOnce(work, first, party, parent, repeats);
        const claim = made.rerun?.claim ?? made.update;
        if (committed || !claim) return made;
        if (work.request.triesOnce) throw new CoppiceError(CONFLICT, "The update met a conflict");
        work.signal.throwIfAborted();
        await party.relock({ claim, depth: 0 });
      }
    } finally {
      work.signal.removeEventListener("abort", stopWaiting);
      party.leave();
    }
  }

  /** Commits a change to the queue or to other records, with an update unless that conflicts. */
  async commit(change: Change, alongside: Omit<Commit, "records"> = {}): Promise<boolean> {
    // Commits wait for merges that are behind, as those of an interrupted run can be from the start.
    if (alongside.update) this.merger.wake();
    const committed = await this.tasks.queue.commit(change, alongside);
    if (alongside.update) this.merger.wake();
    return committed;
  }

  attemptContext(urgency: Urgency, signal: AbortSignal, calls: Partial<HostCalls>): AttemptContext {
    return {
      pool: this.pool,
      folder: this.store.folder,
      urgency,
      signal,
      calls: Object.assign(calls, { fetchBlob: (key: BlobKey) => this.store.fetchBlob(key) }),
      spawnRoom: this.tasks.firstRoom,
    };
  }

  log(entry: LogEntry, job: string | undefined): void {
    const lines = formatLogEntry(entry);
    for (const listener of this.logListeners) listener(lines, job);
    this.folder.appendToLog(lines, this.tasks.properties);
  }

  /** What stops the log, such as a full disk, must not stop the host. */
  logSafely(entry: LogEntry, job: string | undefined): void {
    try {
      this.log(entry, job);
    } catch {
      // There is nowhere left to say so.
    }
  }

  /** Logs a failure. */
  report(message: string, job?: string): void {
    this.logSafely({ level: "error", message }, job);
  }

  /** Tasks that are running stay queued. Overdue merges may finish, until `hurry` is aborted. */
  async close(hurry: AbortSignal): Promise<void> {
    this.tasks.close();
    if (!hurry.aborted) await Promise.race([this.merger.catchUp(), once(hurry, "abort")]);
    await this.merger.stop();
    await this.committer.collectGarbage().finally(() => this.store.close());
  }

  private async tryOnce<K extends Kind>(
    work: Work<K>,
    first: Attempt<K> | undefined,
    party: Party,
    parent: Parent,
    repeats: Repeats,
  ): Promise<{ made: Attempt<K>; committed: boolean }> {
    const { request, urgency, team, signal } = work;
    const running = this.tasks.enter(work, parent);
    const { spawner } = running;
    const calls = Object.assign(this.callsOf(work, party, first?.logged ?? 0), running.calls);
    const context = { party, team, ...this.attemptContext(urgency, signal, calls) };
    const { effects } = party;
    let pin: Pin | undefined;
    const takeSnapshot = (): Pin["snapshot"] => (pin ??= this.committer.pin()).snapshot;
    try {
      const stillValid =
        first && !first.rerun && (!first.update || takeSnapshot().position === EMPTY_SNAPSHOT.position);
      const made = stillValid ? first : await attempt(request, context, takeSnapshot);
      if (made.update && work.turn) await work.turn;
      signal.throwIfAborted();
      // An error may come only of having lost the folder meanwhile.
      if (made.error) this.store.checkClaim();
      if (!made.rerun && (await this.conclude(work, made, spawner))) return { made, committed: true };
      const failure = repeats.add(party.effects > effects);
      if (!failure) return { made, committed: false };
      const failed = { error: toReport(failure), hadEffects: party.effects > 0 };
      return { made: failed, committed: await this.conclude(work, failed, spawner) };
    } finally {
      pin?.release();
      await this.tasks.leave(running);
    }
  }

  /** A run that began before the folder existed has made its first `logged` entries already. */
  private callsOf(work: Work<Kind>, party: Party, logged: number): Partial<HostCalls> {
    const commitEval = ({ update, tasks }: EvalCommit): Promise<boolean> => {
      const change: Change = (edit) => {
        work.irreversible(edit);
        if (tasks.length > 0) edit.add(tasks, { job: work.job, limits: work.request.limits });
      };
      return this.commit(change, { update, party: party.name, signal: work.signal });
    };
    const countEffect = async (): Promise<void> => {
      if (party.effects++ === 0) await this.commit(work.irreversible);
    };
    return {
      output: work.output,
      nextStep: work.nextStep,
      log: (entry) => void (logged-- > 0 || this.log(entry, work.job)),
      identity: async () => (await import("./backup/identity.ts")).identityOf(this),
      keepSource: (source) => keepSource(this, source),
      tryLogin: ({ address, user, isRight }) => this.logins.attempt(address, user, () => isRight),
      ...outboundCalls(work.signal, countEffect),
      ...this.fieldCalls,
      ...party.calls(commitEval),
    };
  }

  private async conclude<K extends Kind>(
    work: Work<K>,
    made: Attempt<K>,
    spawner: Spawner,
  ): Promise<boolean> {
    const { update, error } = made;
    const { hasSpawned } = spawner;
    await spawner.flushed;
    const { change, dropsSpawns } = work.conclude(made, hasSpawned);
    if (!update && !change && !hasSpawned) return true;
    if (error && !dropsSpawns) await spawner.flush("release").then(() => spawner.flushed);
    const withSpawns: Change = (edit) => {
      if (!error) spawner.commit(edit);
      // A task that has failed can be retried.
      if (!error || work.taskId === undefined) spawner.forget(edit);
      change?.(edit);
    };
    return this.commit(withSpawns, { update, party: work.name, signal: work.signal });
  }
}
