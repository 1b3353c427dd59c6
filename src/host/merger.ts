import type { Committer, RunningMerge } from "../database/committer.ts";
import { asCoppiceError, fromReport } from "../pool/error-report.ts";
import { NO_TIME_LIMIT } from "../pool/limits.ts";
import { closedError, type Pool } from "../pool/pool.ts";
import { attempt } from "./attempt.ts";
import type { LogEntry } from "./requests.ts";

const RETRY_MILLISECONDS = 10_000;

/** Runs the merges that the committer plans, in the background. */
export class Merger {
  private readonly committer: Committer;
  private readonly pool: Pool;
  private readonly folder: string;
  private readonly log: (entry: LogEntry) => void;
  private readonly stopping = new AbortController();
  private readonly running = new Set<Promise<void>>();
  private pausedUntil = 0;

  constructor(committer: Committer, pool: Pool, folder: string, log: (entry: LogEntry) => void) {
    this.committer = committer;
    this.pool = pool;
    this.folder = folder;
    this.log = log;
  }

  /** Starts a merge if one is due. */
  wake(): void {
    if (this.stopping.signal.aborted || performance.now() < this.pausedUntil) return;
    const merge = this.committer.startMerge();
    if (!merge) return;
    const run = this.run(merge).finally(() => {
      this.running.delete(run);
      this.wake();
    });
    this.running.add(run);
  }

  /** Resolves when merges are no longer behind, or none is running. */
  async catchUp(): Promise<void> {
    while (this.running.size > 0 && this.committer.mergesAreBehind) await Promise.race(this.running);
  }

  /** Abandons the merges that are running. */
  async stop(): Promise<void> {
    this.stopping.abort(closedError());
    await Promise.all(this.running);
  }

  private async run(merge: RunningMerge): Promise<void> {
    const { pool, folder } = this;
    const { signal } = this.stopping;
    const request = {
      kind: "merge",
      input: merge.job,
      database: merge.job.database,
      limits: NO_TIME_LIMIT,
    } as const;
    const calls = { stage: (parts: Uint8Array[]) => merge.stage(parts) };
    const context = { pool, folder, urgency: "background", signal, calls } as const;
    try {
      const made = await attempt(request, context, () => merge.job.snapshot);
      if (made.error) throw fromReport(made.error);
      await merge.publish(made.result);
    } catch (error) {
      merge.abandon();
      if (!signal.aborted) this.pause(error);
    }
  }

  private pause(error: unknown): void {
    this.pausedUntil = performance.now() + RETRY_MILLISECONDS;
    const { code, message } = asCoppiceError(error);
    try {
      this.log({ level: "error", message: `A merge failed, and will be tried again: ${code}: ${message}` });
    } catch {
      // What stopped the merge, such as a full disk, can stop the log too.
    }
  }
}
