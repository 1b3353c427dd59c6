import { isAbsolute, resolve } from "node:path";
import { databaseNamed } from "../../database/config/configuration.ts";
import { enabledTriggers, type StoredTrigger, triggersDatabaseOf } from "../../database/triggers/defined.ts";
import { fires } from "../../database/triggers/events.ts";
import { TRIGGERS_NAMESPACE } from "../../database/triggers/trigger.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import type { Variables } from "../../xquery/context.ts";
import { FILE_SYSTEM, isScriptPath, type MainModule } from "../../xquery/runnable.ts";
import type { Evaluation, Frame } from "../evaluation.ts";
import { withProgram } from "../modules/programs.ts";
import { runLaterStatement } from "./later-statement.ts";
import type { Runs } from "./run-transaction.ts";

/** How many triggers may lead to one another. */
const MAX_DEPTH = 100;

interface Firing {
  readonly trigger: StoredTrigger;
  readonly uri: string;
  /** The firings that led to it, and itself. */
  readonly chain: readonly string[];
}

/** The enabled triggers of a database. */
export function triggersOf({ snapshots }: Evaluation, database: string): readonly StoredTrigger[] {
  const name = triggersDatabaseOf(snapshots.configuration, database);
  return name === undefined ? [] : enabledTriggers(snapshots.recent(name));
}

/** Call it when a statement has run. A pre-commit trigger then runs as a further statement of the transaction. */
export function fireTriggers(evaluation: Evaluation, frame: Frame): void {
  const { transaction } = frame;
  if (!transaction.statement.hasChanges) return;
  const triggers = triggersOf(evaluation, transaction.database);
  if (triggers.length > 0) evaluation.within(frame, () => new TriggerRun(evaluation, frame, triggers).run());
}

class TriggerRun {
  private readonly evaluation: Evaluation;
  private readonly frame: Frame;
  private readonly triggers: readonly StoredTrigger[];

  constructor(evaluation: Evaluation, frame: Frame, triggers: readonly StoredTrigger[]) {
    this.evaluation = evaluation;
    this.frame = frame;
    this.triggers = triggers;
  }

  run(): void {
    const { transaction } = this.frame;
    const firings = this.firings(this.evaluation.triggerChain);
    if (firings.every(({ trigger }) => trigger.when === "post-commit")) return this.fire(firings);
    transaction.keepStatement();
    try {
      this.fire(firings);
    } catch (error) {
      transaction.veto = { error };
      throw error;
    }
    transaction.beginStatement();
  }

  private fire(firings: readonly Firing[]): void {
    for (const firing of firings) {
      if (firing.trigger.when === "post-commit") this.queue(firing);
      else {
        withProgram(this.moduleOf(firing), this.evaluation.caller, ({ statements }) => {
          for (const statement of statements) this.fire(this.runStatement(statement, firing));
        });
      }
    }
  }

  /** Those of the statement that has just run. */
  private firings(before: readonly string[]): Firing[] {
    return this.frame.transaction.statement.documentChanges().flatMap((change) =>
      this.triggers.flatMap((trigger) => {
        if (!fires(trigger, change)) return [];
        const key = `${trigger.id} ${change.uri}`;
        if (!trigger.recursive && before.includes(key)) return [];
        if (before.length >= MAX_DEPTH) throw tooDeep(trigger);
        return { trigger, uri: change.uri, chain: [...before, key] };
      }),
    );
  }

  private runStatement(statement: Runs, firing: Firing): Firing[] {
    const { evaluation } = this;
    const { transaction } = this.frame;
    const frame = {
      ...this.frame,
      modules: this.moduleOf(firing).modules,
      mayUpdate: true,
      isBorrowed: false,
    };
    const outerChain = evaluation.triggerChain;
    try {
      return runLaterStatement(evaluation, transaction, undefined, () => {
        evaluation.triggerChain = firing.chain;
        evaluation.within(frame, () => evaluation.run(statement, variablesOf(firing), () => {}));
        const firings = this.firings(firing.chain);
        transaction.keepStatement();
        return firings;
      });
    } finally {
      evaluation.triggerChain = outerChain;
    }
  }

  private queue(firing: Firing): void {
    const { priority } = firing.trigger;
    const task = { module: this.moduleOf(firing), options: { triggerChain: firing.chain }, priority };
    this.evaluation.spawns.addOnCommit(task, variablesOf(firing));
  }

  private moduleOf({ trigger }: Firing): MainModule {
    const { database, root, path } = trigger.module;
    if (database !== FILE_SYSTEM) {
      const modules = { root, database: databaseNamed(this.evaluation.snapshots.configuration, database) };
      return { path, isFromRoot: true, modules };
    }
    if (!isAbsolute(root))
      throw new CoppiceError(
        "XDMP-MODNOTFOUND",
        `The trigger ${JSON.stringify(trigger.name)} needs an absolute folder as its root`,
      );
    return { path, isFromRoot: true, modules: { root: resolve(root) } };
  }
}

/** XQuery has them in the namespace of triggers, and a script by their local names. */
function variablesOf({ trigger, uri }: Firing): Variables {
  const prefix = isScriptPath(trigger.module.path) ? "" : `{${TRIGGERS_NAMESPACE}}`;
  return new Map<string, Sequence>([
    [`${prefix}uri`, [uri]],
    [`${prefix}trigger`, [trigger.element]],
  ]);
}

function tooDeep({ name }: StoredTrigger): CoppiceError {
  return new CoppiceError(
    "XDMP-MAXTRIGGERDEPTH",
    `The trigger ${JSON.stringify(name)} was reached through more than ${MAX_DEPTH} triggers`,
  );
}
