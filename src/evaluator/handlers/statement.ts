import type { Outcome, Rerun, StatementInput } from "../../host/requests.ts";
import { CoppiceError } from "../../model/errors.ts";
import { resetProfile, takeProfile } from "../../xquery/runtime/profile.ts";
import type { RequestContext } from "../context.ts";
import { Evaluation } from "../evaluation.ts";
import { forEachDocument } from "./for-each.ts";
import { asStatement, loadOperation } from "../operations/as-statement.ts";
import { withCall } from "../portable/portable-functions.ts";
import { fromPortableVariables } from "../portable/portable.ts";
import { lineReader, withProgram } from "../modules/programs.ts";
import { OutputUnwanted } from "../results/response.ts";
import { resultsFor } from "../results/results.ts";
import { FolderNeeded, KeepingNeeded } from "../transactions/interruptions.ts";
import { beginTransaction, type Runs, runTransaction, type Script } from "../transactions/run-transaction.ts";

type Ending = Outcome<"statement"> | Rerun;

export async function handle(input: StatementInput, context: RequestContext): Promise<Ending> {
  await loadFor(input);
  return run(input, context);
}

export async function loadFor({ module }: StatementInput): Promise<void> {
  if ("operation" in module) await loadOperation(module.operation);
}

export function run(input: StatementInput, context: RequestContext): Ending {
  const evaluation = new Evaluation(context);
  try {
    return withScript(input, evaluation, (script) =>
      input.options?.staticCheck ? { result: {} } : runScript(script, input, evaluation),
    );
  } catch (error) {
    if (error instanceof FolderNeeded) return { rerun: {} };
    throw error;
  }
}

/** Compiles or loads what the input names. */
export function withScript<Result>(
  input: StatementInput,
  evaluation: Evaluation,
  use: (script: Script) => Result,
): Result {
  const { module, variables } = input;
  const { context } = evaluation.snapshots;
  const start = (statements: readonly Runs[], sources?: Script["sources"]): Result => {
    if (input.statement >= statements.length)
      throw new CoppiceError("XDMP-MODNOTFOUND", "The module lost statements while it was running");
    return use({
      statements: input.forEach ? forEachDocument(statements, evaluation) : inSeries(statements, context),
      sources,
      database: context.database,
      modules: module.modules,
      mainModule: "path" in module ? module.path : undefined,
      variables: () => fromPortableVariables(variables),
    });
  };
  if ("operation" in module) return start([asStatement(module, evaluation)]);
  if ("function" in module) return withCall(module.function, (call) => start([call]));
  const compiled = input.options?.profile ? { ...module, profile: true } : module;
  return withProgram(compiled, context, ({ statements }, sources) => start(statements, sources));
}

/** Only the request's own module is part of its series. What that invokes may run as another user. */
function inSeries(statements: readonly Runs[], { series }: RequestContext): readonly Runs[] {
  const [first] = statements;
  if (!series || !first.takesShortCuts) return statements;
  return [{ ...first, run: (context, input, emit) => first.run(context, { ...input, series }, emit) }];
}

function runScript(script: Script, input: StatementInput, evaluation: Evaluation): Ending {
  const { statement, options = {} } = input;
  const { statements } = script;
  const start = performance.now();
  const frame = { mayOpen: input.mayOpen, ...beginTransaction(evaluation, script, { statement, options }) };
  const opening = (update: boolean): Ending => ({
    result: { next: statement, options: frame.session.options, opens: { update }, milliseconds: 0 },
  });
  // Only running a script would show whether it updates.
  const mayUpdate = frame.mayUpdate && statements[statement].mayBecomeUpdate === true;
  if (input.mayOpen && frame.transaction.isExplicit) return opening(frame.transaction.isUpdate || mayUpdate);
  const results = resultsFor(input, statements[statement], evaluation, frame);
  if (options.profile) resetProfile();
  try {
    const ending = runTransaction(evaluation, script, statement, frame, results);
    if (ending.rerun) return { rerun: { claim: ending.rerun } };
    const { next, update, commits } = ending;
    if (commits) evaluation.spawns.confirm(frame.transaction);
    const milliseconds = performance.now() - start;
    // Anyone else may be allowed to run a module that they may not read.
    const readable = evaluation.snapshots.context.principal.isAdmin ? script.sources : undefined;
    const profile = options.profile && takeProfile(options.profile, lineReader(readable));
    const nextOptions = next && profile ? { ...next.options, profile } : next?.options;
    const updates = frame.transaction.isUpdate;
    return {
      result: {
        next: next?.statement,
        options: nextOptions,
        milliseconds,
        updates,
        profile,
        ...results.finish(),
      },
      update,
    };
  } catch (error) {
    if (error instanceof KeepingNeeded) return opening(true);
    if (!(error instanceof OutputUnwanted)) throw error;
    return {
      result: { next: statement + 1 < statements.length ? statement + 1 : undefined, ...results.finish() },
    };
  }
}
