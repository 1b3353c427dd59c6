import { CoppiceError } from "../../model/errors.ts";
import { Series, SeriesSpoilt } from "../../xquery/series.ts";
import { EACH_VARIABLE } from "../../xquery/task-services.ts";
import type { Evaluation } from "../evaluation.ts";
import { LastingEffect, Rollback } from "../transactions/interruptions.ts";
import type { Runs } from "../transactions/run-transaction.ts";

/**
 * A module as one update that runs it for each document. After any error the host runs them one by one,
 * so it gives up before it does anything that would then be repeated.
 */
export function forEachDocument(statements: readonly Runs[], evaluation: Evaluation): Runs[] {
  const [statement] = statements;
  if (statements.length > 1) throw notTogether();
  evaluation.staysUndoable = true;
  const run: Runs["run"] = (context, { variables }, emit) => {
    const uris = variables?.get(EACH_VARIABLE) ?? [];
    const runAll = (series?: Series): void => {
      for (const uri of uris)
        statement.run(
          context,
          { variables: new Map(variables?.entries?.()).set(EACH_VARIABLE, [uri]), series },
          emit,
        );
    };
    try {
      if (!statement.takesShortCuts || uris.length === 1 || !runInSeries(runAll, evaluation)) runAll();
    } catch (thrown) {
      throw thrown instanceof Rollback || thrown instanceof LastingEffect ? notTogether() : thrown;
    }
  };
  return [{ isUpdate: true, options: statement.options, run }];
}

/** False if the series was spoilt. Its updates, spawns and log entries are then taken back. */
function runInSeries(runAll: (series: Series) => void, evaluation: Evaluation): boolean {
  const series = new Series(evaluation.snapshots.context.principal.user);
  const undos = [evaluation.dynamicContext().documents.savepoint(), evaluation.savepoint()];
  let isSound = false;
  evaluation.holdLog();
  try {
    runAll(series);
    isSound = series.conclude();
  } catch (thrown) {
    if (!(thrown instanceof SeriesSpoilt)) throw thrown;
  } finally {
    evaluation.releaseLog(isSound);
  }
  if (!isSound) for (const undo of undos) undo();
  return isSound;
}

function notTogether(): CoppiceError {
  return new CoppiceError("XDMP-ARG", "This module needs a transaction of its own for each document");
}
