import type { ErrorReport } from "../pool/error-report.ts";
import type { Limits } from "../pool/limits.ts";
import type { Runnable } from "../xquery/runnable.ts";

export const PRIORITIES = ["higher", "normal"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** What a call of xdmp:spawn decides. */
export interface Spawn extends Runnable {
  readonly database: string;
  readonly priority: Priority;
}

/** A spawn, with what it inherits from its caller. */
export interface NewTask extends Spawn {
  /** Shared by everything that descends from one request. It starts with the id of that request's session. */
  readonly job: string;
  readonly limits: Limits;
}

export interface Task extends NewTask {
  /** Ids rise in queue order. */
  readonly id: number;
  /** The first statement that has not been committed. */
  readonly statement: number;
  /** How many evaluators have died running it. */
  readonly crashes: number;
}

export interface FailedTask extends Task {
  readonly error: ErrorReport;
}
