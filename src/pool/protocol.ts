import type { ErrorReport } from "./error-report.ts";

/** The evaluator's end of its pipe to the host. */
export const CHANNEL_FD = 3;

/** What an evaluator sends while it serves a request. The host answers only `call` and `sleep`. */
export type EvaluatorMessage =
  | { readonly type: "call" | "notice"; readonly name: string; readonly argument: unknown }
  | { readonly type: "sleep"; readonly milliseconds: number }
  | { readonly type: "done"; readonly value: unknown }
  | { readonly type: "failed"; readonly error: ErrorReport };

/** A request, or the answer to a call. */
export interface HostMessage {
  readonly value: unknown;
}
