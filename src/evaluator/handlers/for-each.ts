import { CoppiceError } from "../../model/errors.ts";
import { Batch } from "../../xquery/batch.ts";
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
    const batch = new Batch(evaluation.snapshots.context.principal.user);
    try {
      for (const uri of variables?.get(EACH_VARIABLE) ?? []) {
        statement.run(
          context,
          { variables: new Map(variables?.entries?.()).set(EACH_VARIABLE, [uri]), batch },
          emit,
        );
      }
    } catch (thrown) {
      throw thrown instanceof Rollback || thrown instanceof LastingEffect ? notTogether() : thrown;
    }
    if (!batch.isSound()) throw notTogether();
  };
  return [{ isUpdate: true, options: statement.options, run }];
}

function notTogether(): CoppiceError {
  return new CoppiceError("XDMP-ARG", "This module needs a transaction of its own for each document");
}
