import type { Committer, RunningMerge } from "../database/committer.ts";
import { asCoppiceError, fromReport } from "../pool/error-report.ts";
import { NO_TIME_LIMIT } from "../pool/limits.ts";
import { closedError, type Pool } from "../pool/pool.ts";
import { attempt } from "./attempt.ts";

const RETRY_MILLISECONDS = 10_000;

/** Runs the merges that the committer plans, in the background. */
export class Merger {
  private readonly committer: Committer;
  private readonly pool: Pool;
  private readonly folder: string;
  private readonly report: (message: string) => void;
  private readonly stopping = new AbortController();
  private readonly running = new Set<Promise<void>>();
  /** The stands of merges that have just failed. Others go on being merged. */
  private readonly resting = new Set<number>();

  constructor(committer: Committer, pool: Pool, folder: string, report: (message: string) => void) {
    this.committer = committer;
    this.pool = pool;
    this.folder = folder;
    this.report = report;
  }

  /** Starts a merge if one is due. */
  wake(): void {
    if (this.stopping.signal.aborted) return;
    const merge = this.committer.startMerge(this.resting);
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
      if (!signal.aborted) this.rest(merge, error);
    }
  }

  private rest({ job }: RunningMerge, error: unknown): void {
    for (const stand of job.stands) this.resting.add(stand);
    setTimeout(() => {
      for (const stand of job.stands) this.resting.delete(stand);
      this.wake();
    }, RETRY_MILLISECONDS).unref();
    const { code, message } = asCoppiceError(error);
    this.report(`A merge failed, and will be tried again: ${code}: ${message}`);
  }
}
