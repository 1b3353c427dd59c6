import type { SnapshotRef } from "../database/manifest.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";
import type { Limits } from "../pool/limits.ts";
import type { Pool, Urgency } from "../pool/pool.ts";
import type { Spawn } from "../tasks/task.ts";
import type { EvaluatorRequest, HostCalls, InputOf, Kind, Outcome } from "./requests.ts";

export interface Request<K extends Kind = Kind> {
  readonly kind: K;
  readonly input: InputOf<K>;
  readonly database: string;
  readonly limits: Limits;
}

export interface AttemptContext {
  readonly pool: Pool;
  readonly folder: string;
  readonly urgency: Urgency;
  readonly signal: AbortSignal;
  readonly calls: Partial<HostCalls>;
}

/** One run of a request. Nothing of it has been committed. */
export type Attempt<K extends Kind = Kind> = { readonly spawns: readonly Spawn[] } & (
  | (Outcome<K> & { readonly error?: undefined })
  | { readonly error: ErrorReport; readonly result?: undefined; readonly update?: undefined }
);

/** Runs a request in the pool. It throws only if it was aborted: the request's own failure is returned. */
export async function attempt<K extends Kind>(
  { kind, input, database, limits }: Request<K>,
  { pool, folder, urgency, signal, calls }: AttemptContext,
  takeSnapshot: () => SnapshotRef | undefined,
): Promise<Attempt<K>> {
  const batches: (readonly Spawn[])[] = [];
  const allCalls: Partial<HostCalls> = { ...calls, spawn: (spawns) => batches.push(spawns) };
  const answer = (name: string, argument: unknown): unknown =>
    allCalls[name as keyof HostCalls]?.(argument as never);
  const request = (): EvaluatorRequest<K> => ({ kind, input, folder, database, snapshot: takeSnapshot() });
  try {
    const outcome = (await pool.run(urgency, { limits, answer, signal }, request)) as Outcome<K>;
    return { ...outcome, spawns: batches.flat() };
  } catch (error) {
    signal.throwIfAborted();
    return { error: toReport(error), spawns: batches.flat() };
  }
}
