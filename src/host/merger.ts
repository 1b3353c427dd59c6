import { setTimeout as delay } from "node:timers/promises";
import type { Committer, RunningBuild, RunningMerge } from "../database/committer.ts";
import type { DatabaseStatus } from "../database/status.ts";
import type { CoppiceError } from "../model/errors.ts";
import { asCoppiceError, fromReport } from "../pool/error-report.ts";
import { NO_TIME_LIMIT } from "../pool/limits.ts";
import { closedError, type Pool } from "../pool/pool.ts";
import { inTurn } from "../store/hosts.ts";
import type { BlobKey, Store } from "../store/store.ts";
import { attempt, type Request } from "./attempt.ts";
import type { InputOf, ResultOf } from "./requests.ts";

const RETRY_MILLISECONDS = 10_000;
const POLL_MILLISECONDS = 20;

type JobKind = "merge" | "build";
type Running = RunningMerge | RunningBuild;
type Work<K extends JobKind> = Running & { readonly job: InputOf<K> };
type Publish<K extends JobKind> = (result: ResultOf<K>) => Promise<void>;

/** Runs the merges and the index builds that the committer plans, in the background. */
export class Merger {
  private readonly committer: Committer;
  private readonly pool: Pool;
  private readonly store: Store;
  private readonly report: (message: string) => void;
  private readonly stopping = new AbortController();
  private readonly running = new Set<Promise<void>>();
  /** The stands of merges that have just failed. Others go on being merged. */
  private readonly resting = new Map<number, CoppiceError>();
  /** The stands that are to lose all their deleted documents. */
  private readonly doomed = new Set<number>();
  /** A host that added an index builds it before it stops. */
  private finishesBuilds = false;
  /** What an earlier host left undone. This one finishes one of each kind, or short commands never would. */
  private readonly owed = new Set<JobKind>();
  private readonly repaying: Promise<void>[] = [];

  constructor(committer: Committer, pool: Pool, store: Store, report: (message: string) => void) {
    this.committer = committer;
    this.pool = pool;
    this.store = store;
    this.report = report;
    committer.onConfigured(() => (this.finishesBuilds = true));
    committer.onWorkDue(() => this.wake());
    if (committer.isMergeDue) this.owed.add("merge");
    if (committer.isBuildDue) this.owed.add("build");
    this.startBuild();
  }

  /** Starts a merge if one is due, and likewise a build. */
  wake(): void {
    if (this.stopping.signal.aborted) return;
    const merge = this.committer.startMerge(new Set(this.resting.keys()), this.doomed);
    if (merge) this.start("merge", merge, (result) => merge.publish(result));
    this.startBuild();
  }

  /** Resolves when what was owed is done, merges are no longer behind or none is running, and the indexes added here are built. */
  async catchUp(): Promise<void> {
    const { committer } = this;
    await Promise.all(this.repaying);
    const mustWait = (): boolean =>
      (committer.isMerging && committer.mergesAreBehind) || (this.finishesBuilds && committer.isBuilding);
    while (committer.mergesAreBehind || this.finishesBuilds) {
      // What is due starts in a turn.
      if (!(await inTurn(committer.hosts, mustWait))) return;
      if (this.running.size > 0) await Promise.race(this.running);
    }
  }

  /** Resolves when the documents that are deleted now are in no stand. */
  async purge(signal: AbortSignal): Promise<void> {
    const stands = (): DatabaseStatus["stands"] => this.committer.statuses().flatMap(({ stands }) => stands);
    // What made an earlier merge fail may have passed.
    this.resting.clear();
    // A merge that is under way may keep some, so its stand gets a second round.
    for (let rounds = this.committer.isMerging ? 2 : 1; rounds > 0; rounds--) {
      let left = stands().filter(({ deletedDocuments }) => deletedDocuments > 0);
      for (const { id } of left) this.doomed.add(id);
      // In a cluster, another host may be merging them.
      while ((left = stands().filter(({ id }) => this.doomed.has(id))).length > 0) {
        this.store.broken.throwIfAborted();
        const failure = left.map(({ id }) => this.resting.get(id)).find(Boolean);
        if (failure) throw failure;
        this.wake();
        await delay(POLL_MILLISECONDS, undefined, { signal });
      }
    }
  }

  /** Abandons the merges that are running. */
  async stop(): Promise<void> {
    this.stopping.abort(closedError());
    await Promise.all(this.running);
  }

  private startBuild(): void {
    const build = this.committer.startBuild(new Set(this.resting.keys()));
    if (build) this.start("build", build, (result) => this.publishBuild(build, result));
  }

  private start<K extends JobKind>(kind: K, work: Work<K>, publish: Publish<K>): void {
    const run = this.run(kind, work, publish).finally(() => {
      this.running.delete(run);
      this.wake();
    });
    this.running.add(run);
    if (this.owed.delete(kind)) this.repaying.push(run);
  }

  private publishBuild(build: RunningBuild, result: ResultOf<"build">): Promise<void> {
    if ("refusal" in result) {
      this.report(
        `An index could not be built, and is taken out: ${result.refusal.code}: ${result.refusal.message}`,
      );
    }
    return build.publish(result);
  }

  private async run<K extends JobKind>(kind: K, work: Work<K>, publish: Publish<K>): Promise<void> {
    const { pool, store } = this;
    const { signal } = this.stopping;
    const request: Request<K> = { kind, input: work.job, database: work.job.database, limits: NO_TIME_LIMIT };
    const calls = {
      stage: (parts: Uint8Array[]) => work.stage(parts),
      fetchBlob: (key: BlobKey) => store.fetchBlob(key),
    };
    const context = { pool, folder: store.folder, urgency: "background", signal, calls } as const;
    try {
      const made = await attempt(request, context, () => work.job.snapshot);
      if (made.error) throw fromReport(made.error);
      await publish(made.result);
      if (kind === "merge") for (const stand of work.job.stands) this.doomed.delete(stand);
    } catch (error) {
      work.abandon();
      if (!signal.aborted) this.rest(kind, work, error);
    }
  }

  private rest(kind: string, { job }: Running, error: unknown): void {
    const failure = asCoppiceError(error);
    for (const stand of job.stands) this.resting.set(stand, failure);
    setTimeout(() => {
      for (const stand of job.stands) this.resting.delete(stand);
      this.wake();
    }, RETRY_MILLISECONDS).unref();
    this.report(`A ${kind} failed, and will be tried again: ${failure.code}: ${failure.message}`);
  }
}
