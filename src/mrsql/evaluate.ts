import type { InputOf, Kind, Outcome, ResultOf } from "../host/requests.ts";
import type { Limits } from "../pool/limits.ts";
import type { Pool } from "../pool/pool.ts";
import type { JobCalls } from "./protocol.ts";

/** A job's own evaluators. They need no data folder. */
export interface Evaluators {
  readonly pool: Pool;
  readonly limits: Limits;
}

/** The requests of a job wait for each other, so none may wait for a free core: they are background work. */
export async function evaluate<K extends Kind>(
  { pool, limits }: Evaluators,
  request: { readonly kind: K; readonly input: InputOf<K> },
  calls: Partial<JobCalls>,
  signal: AbortSignal,
): Promise<ResultOf<K>> {
  const answer = (name: string, argument: unknown): unknown =>
    calls[name as keyof JobCalls]?.(argument as never);
  const outcome = await pool.run({ urgency: "background" }, { limits, answer, signal }, () => request);
  return (outcome as Outcome<K>).result;
}
