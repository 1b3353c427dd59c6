import type { ErrorReport } from "./error-report.ts";

/** The evaluator's end of its pipe to the host. */
export const CHANNEL_FD = 3;

/**
 * What an evaluator sends once it has started, and while it serves a request. The host answers `call`, `sleep`, `limit`
 * and `outbox`. After `worn`, it gives the evaluator no further request.
 */
export type EvaluatorMessage =
  | { readonly type: "call" | "notice"; readonly name: string; readonly argument: unknown }
  | { readonly type: "sleep"; readonly milliseconds: number }
  | { readonly type: "limit"; readonly seconds: number }
  | { readonly type: "outbox" }
  | { readonly type: "ready" | "worn" }
  | { readonly type: "done"; readonly value: unknown }
  | { readonly type: "failed"; readonly error: ErrorReport };

/** The name under which the lines of an outbox reach the host, as a notice would. */
export const POSTED = "posted";

/** A request, or the answer to a call. */
export interface HostMessage {
  readonly value: unknown;
}
