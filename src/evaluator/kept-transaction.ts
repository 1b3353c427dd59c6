// A multi-statement transaction whose statements come one by one, as those of a client's session do.
import type { KeptAnswer, KeptInput } from "../host/kept-transaction.ts";
import { Repeats } from "../host/repeats.ts";
import type { Outcome, StatementInput, StatementResult } from "../host/requests.ts";
import { toReport } from "../pool/error-report.ts";
import type { RequestContext } from "./context.ts";
import { Evaluation } from "./evaluation.ts";
import { host } from "./host-calls.ts";
import { resultsFor } from "./results.ts";
import { loadFor, withScript } from "./statement.ts";
import { Restart, Rollback } from "./transactions/interruptions.ts";
import { OpenTransaction } from "./transactions/open-transaction.ts";
import { deadlockError, optionsAfter, type Script } from "./transactions/run-transaction.ts";
import { fireTriggers } from "./transactions/triggers.ts";

export async function handle(
  { id, update, timestamp }: KeptInput,
  context: RequestContext,
): Promise<Outcome<"transaction">> {
  const evaluation = new Evaluation(context);
  const at = timestamp === undefined ? context.pinned : evaluation.snapshots.at(timestamp);
  const placement = { database: context.database, outer: undefined, at };
  const transaction = new OpenTransaction(evaluation.snapshots, placement, { update, explicitCommit: true });
  transaction.id = id;
  for (let answer: KeptAnswer | undefined; ;) {
    const step = host.nextStep(answer);
    if (step === "rollback") return { result: { commits: false } };
    if (step === "commit") transaction.commitsAfterStatement = true;
    else await loadFor(step);
    try {
      if (step !== "commit")
        answer = withScript(step, evaluation, (script) => runStep(step, script, evaluation, transaction));
    } catch (thrown) {
      if (thrown instanceof RolledBack) return { result: { commits: false, last: thrown.result } };
      if (thrown instanceof Restart) throw deadlockError();
      answer = { error: toReport(thrown) };
      transaction.commitsAfterStatement = false;
    }
    if (transaction.commitsAfterStatement) {
      transaction.beginStatement();
      evaluation.spawns.confirm(transaction);
      const last = step === "commit" ? undefined : answer?.result;
      return { result: { commits: true, last }, update: transaction.prepare() };
    }
  }
}

/** The rest of the module is still to run. */
class RolledBack extends Error {
  readonly result: StatementResult;

  constructor(result: StatementResult) {
    super();
    this.result = result;
  }
}

/** A statement that fails is dropped, and the transaction stays open. */
function runStep(
  input: StatementInput,
  script: Script,
  evaluation: Evaluation,
  transaction: OpenTransaction,
): { result: StatementResult } {
  const { statement: index, options = {} } = input;
  const statement = script.statements[index];
  const session = { options: optionsAfter(statement, options) };
  const next = index + 1 < script.statements.length ? index + 1 : undefined;
  const frame = { transaction, session, modules: script.modules, mayUpdate: transaction.isUpdate };
  const results = resultsFor(input, statement, evaluation, frame);
  const { snapshots } = evaluation;
  const repeats = new Repeats(host.log);
  for (;;) {
    transaction.beginStatement();
    snapshots.fallBehind();
    // An earlier request's login has ended with it, and the user's roles may have changed.
    if (input.web) snapshots.principal = snapshots.principalOf(input.web.state.user);
    const takeBack = [results.savepoint(), evaluation.savepoint()];
    const { effects } = transaction;
    try {
      evaluation.within(frame, () => evaluation.run(statement, script.variables(), results.add));
      fireTriggers(evaluation, frame);
      transaction.keepStatement();
      return { result: { next, options: session.options, ...results.finish() } };
    } catch (thrown) {
      for (const undo of takeBack) undo();
      transaction.commitsAfterStatement = false;
      if (thrown instanceof Rollback)
        throw new RolledBack({ next, options: session.options, ...results.finish() });
      if (!(thrown instanceof Restart) || thrown.isDeadlock) throw thrown;
      const failure = repeats.add(transaction.effects > effects);
      if (failure) throw failure;
    }
  }
}
