import { PrivateStands } from "../../database/private-stands.ts";
import type { Outcome, Rerun } from "../../host/requests.ts";
import type { Item } from "../../model/item.ts";
import type { RequestContext } from "../context.ts";
import { Evaluation } from "../evaluation.ts";
import { arraySink } from "../results/sink.ts";
import { beginTransaction, type Runs, runTransaction } from "./run-transaction.ts";
import { triggersOf } from "./triggers.ts";

/** A load builds its stand with no transaction. Where there are triggers, one inserts its documents instead. */
export function firingTriggers(outcome: Outcome<"load">, context: RequestContext): Outcome<"load"> | Rerun {
  const { database } = context;
  const evaluation = new Evaluation(context);
  if (!outcome.update || triggersOf(evaluation, database).length === 0) return outcome;
  const built = new PrivateStands();
  built.add(outcome.update, [], context.snapshot());
  const insert: Runs["run"] = () => {
    for (const document of built.documents(context.snapshot()))
      frame.transaction.statement.insert(document.uri, document.node(), document.metadata);
  };
  const statements = [{ isUpdate: true, options: new Map(), run: insert }];
  const script = { statements, database, modules: { root: "/", database }, variables: () => new Map() };
  const frame = beginTransaction(evaluation, script, { statement: 0, options: {} });
  const ending = runTransaction(evaluation, script, 0, frame, arraySink<Item>([]));
  if (ending.rerun) return { rerun: { claim: ending.rerun } };
  if (ending.commits) evaluation.spawns.confirm(frame.transaction);
  return { result: outcome.result, update: ending.update };
}
