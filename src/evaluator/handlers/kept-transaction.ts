// A multi-statement transaction whose statements come one by one, as those of a client's session do.
import type { KeptAnswer, KeptInput } from "../../host/kept-transaction.ts";
import type { Outcome, StatementInput, StatementResult } from "../../host/requests.ts";
import { toReport } from "../../pool/error-report.ts";
import type { RequestContext } from "../context.ts";
import { Evaluation } from "../evaluation.ts";
import { host } from "../host-calls.ts";
import { resultsFor } from "../results/results.ts";
import { loadFor, withScript } from "./statement.ts";
import { Restart, Rollback } from "../transactions/interruptions.ts";
import { runLaterStatement } from "../transactions/later-statement.ts";
import { OpenTransaction } from "../transactions/open-transaction.ts";
import { deadlockError, optionsAfter, type Script } from "../transactions/run-transaction.ts";
import { fireTriggers } from "../transactions/triggers.ts";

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
    if (step === "commit") return commit(evaluation, transaction);
    await loadFor(step);
    try {
      const { result, rollsBack } = withScript(step, evaluation, (script) =>
        runStep(step, script, evaluation, transaction),
      );
      // The rest of the module is still to run, which the result tells.
      if (rollsBack) return { result: { commits: false, last: result } };
      answer = { result };
    } catch (thrown) {
      if (thrown instanceof Restart) throw deadlockError();
      answer = { error: toReport(thrown) };
      transaction.commitsAfterStatement = false;
    }
    if (transaction.commitsAfterStatement) return commit(evaluation, transaction, answer.result);
  }
}

function commit(
  evaluation: Evaluation,
  transaction: OpenTransaction,
  last?: StatementResult,
): Outcome<"transaction"> {
  transaction.beginStatement();
  evaluation.spawns.confirm(transaction);
  return { result: { commits: true, last }, update: transaction.prepare() };
}

/** A statement that fails is dropped, and the transaction stays open. */
function runStep(
  input: StatementInput,
  script: Script,
  evaluation: Evaluation,
  transaction: OpenTransaction,
): { result: StatementResult; rollsBack: boolean } {
  const { statement: index, options = {} } = input;
  const { statements, modules, mainModule } = script;
  const statement = statements[index];
  const session = { options: optionsAfter(statement, options) };
  const next = index + 1 < statements.length ? index + 1 : undefined;
  const frame = { transaction, session, modules, mainModule, mayUpdate: transaction.isUpdate };
  const results = resultsFor(input, statement, evaluation, frame);
  const { snapshots } = evaluation;
  const takeBack = evaluation.savepoint(results);
  let rollsBack = false;
  try {
    runLaterStatement(evaluation, transaction, results, () => {
      snapshots.fallBehind();
      // An earlier request's login has ended with it, and the user's roles may have changed.
      if (input.web) snapshots.principal = snapshots.principalOf(input.web.state.user);
      evaluation.within(frame, () => evaluation.run(statement, script.variables(), results.add));
      fireTriggers(evaluation, frame);
      transaction.keepStatement();
    });
  } catch (thrown) {
    takeBack();
    if (!(thrown instanceof Rollback)) throw thrown;
    rollsBack = true;
  }
  return { result: { next, options: session.options, ...results.finish() }, rollsBack };
}
