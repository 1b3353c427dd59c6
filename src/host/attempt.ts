import type { SnapshotRef } from "../database/manifest.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";
import type { Limits } from "../pool/limits.ts";
import type { Pool, Standing } from "../pool/pool.ts";
import type { Party } from "./party.ts";
import type { EvaluatorRequest, HostCalls, InputOf, Kind, Outcome, Rerun } from "./requests.ts";
import { Deadlock } from "./waits.ts";

export interface Request<K extends Kind = Kind> {
  readonly kind: K;
  readonly input: InputOf<K>;
  readonly database: string;
  readonly limits: Limits;
  /** Who it runs as. Absent for the folder's owner, who may do everything. */
  readonly user?: string;
  /** It runs at once, but commits only after the earlier such requests of its session have ended. */
  readonly inOrder?: boolean;
  /** If it loses a conflict it fails with `CONFLICT`, where any other waits for locks and runs again. */
  readonly triesOnce?: boolean;
}

export const CONFLICT = "COPPICE-CONFLICT";

export interface AttemptContext extends Standing {
  readonly pool: Pool;
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly calls: Partial<HostCalls>;
  readonly party?: Party;
  readonly spawnRoom?: number;
}

/** One run of a request. Nothing of it has been committed. */
export type Attempt<K extends Kind = Kind> = Partial<Rerun> & {
  /** An eval has committed, in this run or an earlier one. */
  readonly hadEffects?: boolean;
  /** The log entries that it made before the folder existed. */
  readonly logged?: number;
} & (
    | (Outcome<K> & { readonly error?: undefined })
    | { readonly error: ErrorReport; readonly result?: undefined; readonly update?: undefined }
  );

/** Runs a request in the pool. It throws only if it was aborted: the request's own failure is returned. */
export async function attempt<K extends Kind>(
  { kind, input, database, limits, user }: Request<K>,
  { pool, folder, urgency, team, signal, calls, party, spawnRoom }: AttemptContext,
  takeSnapshot: () => SnapshotRef | undefined,
): Promise<Attempt<K>> {
  const giveWay = (error: unknown): unknown => {
    if (party && error instanceof Deadlock) return party.giveWay;
    throw error;
  };
  const answer = (name: string, argument: unknown): unknown => {
    const value = calls[name as keyof HostCalls]?.(argument as never);
    return value instanceof Promise ? value.catch(giveWay) : value;
  };
  const hadEffects = (): boolean => party !== undefined && party.effects > 0;
  const request = (): EvaluatorRequest<K> => ({
    kind,
    input,
    folder,
    database,
    user,
    snapshot: takeSnapshot(),
    spawnRoom,
  });
  try {
    const outcome = (await pool.run({ urgency, team }, { limits, answer, signal }, request)) as Outcome<K>;
    return { hadEffects: hadEffects(), ...outcome };
  } catch (error) {
    signal.throwIfAborted();
    return { error: toReport(error), hadEffects: hadEffects() };
  }
}
