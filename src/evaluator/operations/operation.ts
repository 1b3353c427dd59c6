import type { Transaction } from "../../database/transaction.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { ResponseWriter } from "../results/response.ts";

export interface OperationContext {
  /** What a built-in is given, in the dialect 1.0-ml. */
  readonly context: CallContext;
  readonly transaction: Transaction;
  readonly response: ResponseWriter;
}

/** Work of ours that runs as one statement of a request. Its input and result are copied between processes. */
export interface Operation<Input = never, Result = unknown> {
  /** "maybe" is for one that calls users' code: it is a query unless it sets `transaction.isUpdate`. */
  readonly updates: boolean | "maybe";
  /** An update is run again if it loses a conflict. */
  readonly run: (input: Input, context: OperationContext) => Result;
}
