import {
  type ImportOutcome,
  importOutcome,
  type ImportPolicy,
  isWritten,
  type Version,
} from "../../database/import.ts";
import type { PreparedUpdate } from "../../database/update-builder.ts";
import { type InsertCounts, noInserts, type PipelineInput } from "../../host/pipeline-requests.ts";
import { FunctionItem } from "../../model/function-item.ts";
import type { Sequence } from "../../model/item.ts";
import { ANY_SEQUENCE } from "../../model/sequence-type.ts";
import { Insertions } from "../../pipeline/insertions.ts";
import type { DatabaseQuery, Environment, Insertion } from "../../pipeline/model.ts";
import type { DynamicContext } from "../../xquery/context.ts";
import { evaluate } from "../evals.ts";
import type { Evaluation } from "../evaluation.ts";
import { OpenTransaction } from "../transactions/open-transaction.ts";
import { triggersOf } from "../transactions/triggers.ts";

/** The world as the runs of one request see it. To the database they are a query, whose ml: steps are its evals. */
export class PipelineEnvironment implements Environment {
  readonly context: DynamicContext;
  readonly send: Environment["send"] = async (request) =>
    (await import("../../http/client.ts")).send(request);
  /** Otherwise the insertions of all the runs are the request's one update. */
  commitsEach = false;
  private readonly evaluation: Evaluation;
  readonly policy: ImportPolicy;
  private readonly insertions: Insertions;
  private counts = noInserts();

  constructor({ root, replace }: PipelineInput, evaluation: Evaluation) {
    const { snapshots } = evaluation;
    const { database, pinned } = snapshots.context;
    const transaction = new OpenTransaction(
      snapshots,
      { database, outer: undefined, at: pinned },
      { update: false },
    );
    evaluation.frame = {
      transaction,
      modules: { root, readsFiles: true },
      session: { options: {} },
      mayUpdate: false,
    };
    this.evaluation = evaluation;
    this.context = evaluation.dynamicContext();
    this.policy = replace ? "replace" : "refuse";
    this.insertions = new Insertions(snapshots.context.snapshot(), this.policy);
  }

  /** If so, each insertion needs a transaction to fire them in. */
  get hasTriggers(): boolean {
    return triggersOf(this.evaluation, this.evaluation.snapshots.context.database).length > 0;
  }

  insert({ uri, document, metadata, database }: Insertion): boolean {
    const version = { node: () => document, metadata };
    const outcome = this.commitsEach
      ? this.commit(uri, version, database)
      : this.insertions.add(uri, version);
    return this.count(outcome);
  }

  count(outcome: ImportOutcome): boolean {
    if (outcome !== "created" && outcome !== "unchanged" && outcome !== "replaced") return false;
    this.counts[outcome]++;
    return true;
  }

  query({ module: target, variables, database }: DatabaseQuery): Sequence {
    return evaluate(this.evaluation, {
      target,
      variables,
      caller: undefined,
      options: { database, defaults: {}, run: {} },
    });
  }

  /** Returns what is stored of the run. */
  endRun(succeeded: boolean): InsertCounts {
    const counts = succeeded || this.commitsEach ? this.counts : noInserts();
    this.insertions.endRun(succeeded);
    this.counts = noInserts();
    return counts;
  }

  prepare(): PreparedUpdate | undefined {
    return this.insertions.prepare();
  }

  private commit(uri: string, version: Version, database: string | undefined): ImportOutcome {
    const { evaluation, policy } = this;
    let outcome!: ImportOutcome;
    const insert = (): Sequence => {
      const { statement } = evaluation.current.transaction;
      outcome = importOutcome(statement.find(uri), version, policy);
      if (isWritten(outcome)) statement.insert(uri, version.node(), version.metadata);
      return [];
    };
    evaluation.snapshots.requireFolder();
    evaluate(evaluation, {
      target: { function: new FunctionItem(undefined, { parameters: [], result: ANY_SEQUENCE }, insert) },
      variables: new Map(),
      caller: undefined,
      options: { database, defaults: {}, run: { update: true } },
    });
    return outcome;
  }
}
