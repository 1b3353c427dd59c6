import type { Standing } from "../pool/pool.ts";
import type { Change } from "../tasks/queue.ts";
import type { Attempt, Request } from "./attempt.ts";
import type { HostCalls, Kind } from "./requests.ts";

/** A request, and what its sender adds to its commits. */
export interface Work<K extends Kind = Kind> extends Standing {
  readonly request: Request<K>;
  readonly job: string;
  /** Names it among those that wait for each other, and names its ledger of spawns. It survives a crash. */
  readonly name: string;
  readonly taskId?: number;
  readonly signal: AbortSignal;
  /** For xdmp:request-cancel. */
  readonly cancel: () => unknown;
  readonly output?: HostCalls["output"];
  readonly nextStep?: HostCalls["nextStep"];
  /** Its update waits for this. */
  readonly turn?: Promise<unknown>;
  /** A run that was made before the folder existed. */
  readonly firstAttempt?: Attempt<K>;
  /** Whether a run before this execution may have released spawns. */
  readonly hasLedger: boolean;
  /** Goes into the commit that first releases spawns. */
  readonly onLedger?: Change;
  /** Is committed with each eval, and before an HTTP request: no failure of the request will undo those. */
  readonly irreversible: Change;
  conclude(attempt: Attempt<K>, hasSpawned: boolean): Conclusion;
}

/** What is committed together with an attempt's update. */
export interface Conclusion {
  readonly change?: Change;
  /** It failed, but the spawns that it holds are not to be queued, because another run makes them again. */
  readonly dropsSpawns?: boolean;
}
