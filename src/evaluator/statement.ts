import type { Outcome, Rerun, StatementInput } from "../host/requests.ts";
import { CoppiceError } from "../model/errors.ts";
import type { RequestContext } from "./context.ts";
import { Evaluation } from "./evaluation.ts";
import { forEachDocument } from "./for-each.ts";
import { withCall } from "./portable-functions.ts";
import { fromPortableVariables } from "./portable.ts";
import { withProgram } from "./programs.ts";
import { OutputUnwanted, resultsFor } from "./results.ts";
import { FolderNeeded } from "./transactions/interruptions.ts";
import { beginTransaction, type Runs, runTransaction } from "./transactions/run-transaction.ts";

export function handle(input: StatementInput, context: RequestContext): Outcome<"statement"> | Rerun {
  const evaluation = new Evaluation(context);
  try {
    const { module, options } = input;
    const start = (statements: readonly Runs[]): Outcome<"statement"> | Rerun =>
      options?.staticCheck
        ? { result: {} }
        : run(input.forEach ? forEachDocument(statements, evaluation) : statements, input, evaluation);
    if ("function" in module) return withCall(module.function, (call) => start([call]));
    return withProgram(module, context, ({ statements }) => start(statements));
  } catch (error) {
    if (error instanceof FolderNeeded) return { rerun: {} };
    throw error;
  }
}

function run(
  statements: readonly Runs[],
  { statement, options = {}, module, variables, output }: StatementInput,
  evaluation: Evaluation,
): Outcome<"statement"> | Rerun {
  if (statement >= statements.length)
    throw new CoppiceError("XDMP-MODNOTFOUND", "The module lost statements while it was running");
  const start = performance.now();
  const { database } = evaluation.snapshots.context;
  const script = {
    statements,
    database,
    modules: module.modules,
    variables: () => fromPortableVariables(variables),
  };
  const frame = beginTransaction(evaluation, script, { statement, options });
  const results = resultsFor(output, statements[statement], () => !frame.transaction.isUpdate);
  try {
    const ending = runTransaction(evaluation, script, statement, frame, results);
    if (ending.rerun) return { rerun: { claim: ending.rerun } };
    const { next, update, commits } = ending;
    if (commits) evaluation.spawns.confirm(frame.transaction);
    const milliseconds = performance.now() - start;
    return {
      result: { next: next?.statement, options: next?.options, milliseconds, ...results.finish() },
      update,
    };
  } catch (error) {
    if (!(error instanceof OutputUnwanted)) throw error;
    return {
      result: { next: statement + 1 < statements.length ? statement + 1 : undefined, ...results.finish() },
    };
  }
}
