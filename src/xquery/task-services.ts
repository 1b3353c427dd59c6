/** Times are in seconds. */
export interface SpawnOptions {
  readonly priority: "normal" | "higher";
  readonly result?: boolean;
  readonly timeLimit?: number;
  readonly delay?: number;
  readonly retries?: number;
  readonly retryDelay?: number;
  readonly discardOnRollback?: boolean;
  /** The module is run once for each item of `EACH_VARIABLE`. */
  readonly forEach?: boolean;
}

export const EACH_VARIABLE = "uri";

export interface RequestState {
  /** A task's is its own id. */
  readonly id: number;
  readonly job: string;
  readonly isTask: boolean;
  readonly module: string;
  readonly database: string;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly timeLimit: number;
}

export interface ServerState {
  readonly threads: number;
  readonly queued: number;
  readonly queueLimit: number;
  readonly rate: number;
  readonly requests: readonly RequestState[];
}

/** What a query can ask of the task server. */
export interface TaskServices {
  /** The least severe level that is logged. */
  logLevel(): string;
  ownRequest(): RequestState;
  serverState(): ServerState;
  cancelRequest(id: number): void;
}
