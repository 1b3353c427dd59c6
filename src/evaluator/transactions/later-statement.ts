import { Repeats } from "../../host/repeats.ts";
import type { Evaluation } from "../evaluation.ts";
import { host } from "../host-calls.ts";
import type { Sink } from "../results/sink.ts";
import { Restart } from "./interruptions.ts";
import type { OpenTransaction } from "./open-transaction.ts";

/**
 * Runs a statement of a transaction whose earlier ones are kept and locked. So after a conflict only this one
 * runs again. A deadlock is left to the caller, since ending it takes the whole transaction.
 */
export function runLaterStatement<Result>(
  evaluation: Evaluation,
  transaction: OpenTransaction,
  sink: Sink | undefined,
  run: () => Result,
): Result {
  const { commitsAfterStatement } = transaction;
  const repeats = new Repeats(host.log);
  for (;;) {
    transaction.beginStatement();
    const takeBack = evaluation.savepoint(sink);
    const { effects } = transaction;
    try {
      return run();
    } catch (thrown) {
      if (!(thrown instanceof Restart) || thrown.depth !== transaction.depth || thrown.isDeadlock)
        throw thrown;
      const failure = repeats.add(transaction.effects > effects);
      if (failure) throw failure;
      takeBack();
      transaction.commitsAfterStatement = commitsAfterStatement;
    }
  }
}
