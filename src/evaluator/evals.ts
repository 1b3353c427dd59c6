// xdmp:eval, invoke and their kin. Even a separate transaction runs here, in the caller's process.
import { Repeats } from "../host/repeats.ts";
import { CoppiceError } from "../model/errors.ts";
import type { FunctionItem } from "../model/function-item.ts";
import type { Item, Sequence } from "../model/item.ts";
import type { EvalOptions, Invocation } from "../xquery/runnable.ts";
import type { Evaluation } from "./evaluation.ts";
import { host } from "./host-calls.ts";
import { databaseOf, moduleOf, modulesOf } from "./invocations.ts";
import { withProgram } from "./modules/programs.ts";
import { arraySink } from "./results/sink.ts";
import type { OpenTransaction } from "./transactions/open-transaction.ts";
import {
  beginTransaction,
  type Completion,
  type Progress,
  type Runs,
  runTransaction,
  type Script,
} from "./transactions/run-transaction.ts";

export function evaluate(evaluation: Evaluation, invocation: Invocation): Sequence {
  const { snapshots } = evaluation;
  const { user, ignoreAmps } = invocation.options;
  const run = (): Sequence => evaluateAsCurrentUser(evaluation, invocation);
  if (user === undefined && !ignoreAmps) return run();
  return snapshots.runAs(snapshots.principalOf(user ?? snapshots.principal.user), run);
}

function evaluateAsCurrentUser(evaluation: Evaluation, invocation: Invocation): Sequence {
  const { caller } = evaluation;
  const { target, variables, options } = invocation;
  const database = databaseOf(options, caller);
  if (options.run.explicitCommit && evaluation.current.transaction.isExplicit)
    throw new CoppiceError("XDMP-NESTEDMULTI", "A multi-statement transaction cannot begin within another");
  const run = (statements: readonly Runs[], mainModule?: string): Sequence => {
    if (options.run.staticCheck) return [];
    const script = {
      statements,
      variables: () => variables,
      database,
      modules: modulesOf(options, caller),
      mainModule,
    };
    return options.sameStatement ? runInCaller(evaluation, script) : runApart(evaluation, script, options);
  };
  if ("function" in target) return run([statementOf(target.function)]);
  const module = moduleOf(invocation, caller);
  return withProgram(module, caller, ({ statements }) =>
    run(statements, "path" in module ? module.path : undefined),
  );
}

/** A call of a function that has no parameters. */
function statementOf(callee: FunctionItem): Runs {
  return {
    isUpdate: callee.origin?.isUpdate ?? false,
    mayBecomeUpdate: callee.origin === undefined,
    options: new Map(),
    run: (_context, _input, emit) => callee.call().forEach((item) => emit(item)),
  };
}

function runInCaller(
  evaluation: Evaluation,
  { statements, variables, database, modules, mainModule }: Script,
): Sequence {
  const frame = evaluation.current;
  if (statements.length > 1 || database !== frame.transaction.database) {
    throw new CoppiceError(
      "XDMP-INVOPTVAL",
      "The isolation same-statement allows neither several statements nor another database",
    );
  }
  const items: Item[] = [];
  const inner = { ...frame, modules, mainModule, isBorrowed: true };
  evaluation.within(inner, () => evaluation.run(statements[0], variables(), (item) => items.push(item)));
  return items;
}

function runApart(evaluation: Evaluation, script: Script, options: EvalOptions): Sequence {
  const { transaction: outer } = evaluation.current;
  const { effects } = outer;
  const catchUp = (): void => void (outer.effects > effects && outer.catchUp());
  const items: Item[] = [];
  try {
    let next: Progress | undefined = { statement: 0, options: options.run };
    while (next) next = commitNext(evaluation, script, next, items, options.preventDeadlocks ?? false);
  } catch (thrown) {
    // The caller may catch it, and read on.
    if (thrown instanceof CoppiceError) catchUp();
    throw thrown;
  }
  catchUp();
  return items;
}

/** Runs one transaction until it commits. As in the host, one that loses takes locks and runs again. */
function commitNext(
  evaluation: Evaluation,
  script: Script,
  progress: Progress,
  items: Item[],
  preventDeadlocks: boolean,
): Progress | undefined {
  const { transaction: outer } = evaluation.current;
  const depth = outer.depth + 1;
  const sink = arraySink(items);
  const repeats = new Repeats(host.log);
  let holdsLocks = false;
  try {
    for (;;) {
      const takeBack = evaluation.savepoint(sink);
      const frame = beginTransaction(evaluation, script, progress);
      const { transaction } = frame;
      if (preventDeadlocks && outer.isUpdate && transaction.isUpdate) throw preventedError();
      let claim;
      try {
        const mayUpdate = frame.mayUpdate && !(preventDeadlocks && outer.isUpdate);
        const ending = runTransaction(evaluation, script, progress.statement, { ...frame, mayUpdate }, sink);
        if (!ending.rerun && commit(evaluation, transaction, ending)) return ending.next;
        claim = ending.rerun ?? transaction.claim;
      } finally {
        holdsLocks ||= transaction.holdsLocks;
      }
      const failure = repeats.add(transaction.effects > 0);
      if (failure) throw failure;
      takeBack();
      holdsLocks = true;
      host.relock({ claim, depth });
    }
  } finally {
    if (holdsLocks) host.release(depth);
  }
}

/** False if it conflicts. */
function commit(
  evaluation: Evaluation,
  transaction: OpenTransaction,
  { update, commits }: Completion,
): boolean {
  if (update) {
    evaluation.beforeLastingEffect();
    if (!transaction.commitWithin({ update, tasks: evaluation.spawns.triggeredIn(transaction) }))
      return false;
  }
  if (commits) evaluation.spawns.confirm(transaction);
  return true;
}

function preventedError(): CoppiceError {
  return new CoppiceError(
    "XDMP-PREVENTDEADLOCKS",
    "With prevent-deadlocks, an update cannot call an update in a separate transaction",
  );
}
