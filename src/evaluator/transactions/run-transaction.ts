import type { Claim } from "../../database/commit/locks.ts";
import type { PreparedUpdate } from "../../database/update-builder.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import type { Variables } from "../../xquery/context.ts";
import type { ModuleSource, Statement } from "../../xquery/program.ts";
import type { Modules, RunOptions } from "../../xquery/runnable.ts";
import { readMode } from "../../xquery/transaction-mode.ts";
import type { Evaluation, Frame } from "../evaluation.ts";
import { host } from "../host-calls.ts";
import type { Sink } from "../results/sink.ts";
import { Restart, Rollback } from "./interruptions.ts";
import { runLaterStatement } from "./later-statement.ts";
import { OpenTransaction } from "./open-transaction.ts";
import { fireTriggers } from "./triggers.ts";

export type Runs = Pick<Statement, "isUpdate" | "options" | "run"> & Partial<Statement>;

/** The statements of a main module, and where they run. */
export interface Script {
  readonly statements: readonly Runs[];
  /** Called within the transaction, where a function among them has to be made again. */
  readonly variables: () => Variables;
  readonly database: string;
  readonly modules: Modules;
  /** Its path, if it is stored. */
  readonly mainModule?: string;
  /** The modules that it was compiled from, by URI. */
  readonly sources?: ReadonlyMap<string, ModuleSource>;
}

/** Where a module goes on: with which statement, and under the mode that earlier ones have set. */
export interface Progress {
  readonly statement: number;
  readonly options: RunOptions;
}

export interface Completion {
  readonly next: Progress | undefined;
  /** Not if it was rolled back. */
  readonly commits?: boolean;
  readonly update?: PreparedUpdate;
  readonly rerun?: undefined;
}

type Ending = Completion | { readonly rerun: Claim };

const MODE_OPTIONS = ["transaction-mode", "commit", "update"];

/** Begins the transaction of the statement that `progress` names. */
export function beginTransaction(evaluation: Evaluation, script: Script, progress: Progress): Frame {
  const { snapshots, frame: caller } = evaluation;
  const { timestamp } = progress.options;
  evaluation.triggerChain = progress.options.triggerChain ?? evaluation.triggerChain;
  const first = script.statements[progress.statement];
  const mode = { ...progress.options, ...readMode(declaredOptions(first)) };
  const update = mode.update ?? first.isUpdate;
  if (update && timestamp !== undefined)
    throw new CoppiceError("XDMP-UPDATEFUNCTIONFROMQUERY", "An update cannot run at a timestamp");
  const start = caller ? undefined : snapshots.context.pinned;
  const at = timestamp === undefined ? start : snapshots.at(timestamp);
  const placement = { database: script.database, outer: caller?.transaction, at };
  const transaction = new OpenTransaction(snapshots, placement, {
    ...mode,
    update,
    mayBecomeUpdate: first.mayBecomeUpdate,
  });
  const session = { options: optionsAfter(first, progress.options) };
  const { modules, mainModule } = script;
  return { transaction, session, modules, mainModule, mayUpdate: mode.update !== false && !timestamp };
}

/** Runs statements until the transaction is over. It commits nothing itself. */
export function runTransaction(
  evaluation: Evaluation,
  script: Script,
  first: number,
  frame: Frame,
  sink: Sink,
): Ending {
  const { transaction, session } = frame;
  const after = (index: number): Progress | undefined =>
    index + 1 < script.statements.length ? { statement: index + 1, options: session.options } : undefined;
  /** Nothing if the transaction goes on. */
  const run = (index: number): Ending | undefined => {
    evaluation.within(frame, () => evaluation.run(script.statements[index], script.variables(), sink.add));
    fireTriggers(evaluation, frame);
    const next = after(index);
    if (!transaction.isExplicit || transaction.commitsAfterStatement)
      return { next, update: transaction.prepare(), commits: true };
    return next ? void transaction.keepStatement() : abandon(transaction);
  };
  for (let index = first; ; index++) {
    const takeBack = sink.savepoint();
    try {
      const ending =
        index === first ? run(index) : runLaterStatement(evaluation, transaction, sink, () => run(index));
      if (ending) return ending;
    } catch (thrown) {
      if (thrown instanceof Rollback) return (takeBack(), { next: after(index) });
      if (!(thrown instanceof Restart) || thrown.depth !== transaction.depth) throw thrown;
      if (index === first) return { rerun: transaction.claim };
      throw deadlockError();
    }
  }
}

/** Those of the statements that follow. */
export function optionsAfter(statement: Runs, options: RunOptions): RunOptions {
  const declared = declaredOptions(statement);
  // This one speaks only of its own statement.
  declared.delete("update");
  return { ...options, ...readMode(declared) };
}

function declaredOptions({ options }: Runs): Map<string, string> {
  const declared = new Map<string, string>();
  if (options.size === 0) return declared;
  for (const name of MODE_OPTIONS) {
    const value = options.get(`{${XDMP_NAMESPACE}}${name}`);
    if (value !== undefined) declared.set(name, value.trim());
  }
  return declared;
}

function abandon(transaction: OpenTransaction): Ending {
  const message = "A multi-statement transaction ended without xdmp:commit, so its updates are rolled back";
  if (transaction.hasChanges) host.log({ level: "warning", message });
  return { next: undefined };
}

export function deadlockError(): CoppiceError {
  return new CoppiceError(
    "XDMP-DEADLOCK",
    "The multi-statement transaction was rolled back to end a deadlock. It can be tried again",
    { retryable: true },
  );
}
