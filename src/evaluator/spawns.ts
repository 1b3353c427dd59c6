import { TAKE_BACK } from "../host/tasks/calls.ts";
import { CoppiceError } from "../model/errors.ts";
import { future } from "../model/future.ts";
import { EMPTY, type Sequence } from "../model/item.ts";
import { post } from "../pool/channel.ts";
import { fromReport } from "../pool/error-report.ts";
import { CHUNK_LENGTH, type SpawnLine, spawnHash, spawnLine, type Spec } from "../tasks/spawn.ts";
import type { Variables } from "../xquery/context.ts";
import type { Invocation } from "../xquery/runnable.ts";
import type { SpawnOptions } from "../xquery/task-services.ts";
import type { Evaluation, Frame } from "./evaluation.ts";
import { host } from "./host-calls.ts";
import { databaseOf, moduleOf } from "./invocations.ts";
import { fromPortableSequence, toPortableVariables } from "./portable/portable.ts";
import type { OpenTransaction } from "./transactions/open-transaction.ts";

/** A query that spawns slowly need not fill a chunk before its tasks start. */
const FLUSH_MILLISECONDS = 50;

/** The tasks that one request spawns, also from within its evals. */
export class Spawns {
  private readonly evaluation: Evaluation;
  /** Of each spawn that has been posted. The host knows a spawn by its index here. */
  private readonly hashes: number[] = [];
  /** The indexes of those that the code has made, or made again, and not taken back. */
  private readonly made: number[] = [];
  /** The host keeps the spawns before this index, whatever happens. */
  private flushed = 0;
  private released = 0;
  private unflushedLength = 0;
  private unflushedSince = 0;
  /** By hash, the spawns that it was too late to take back. Code that runs again finds them here. */
  private repeatable: Map<number, number[]> | undefined;
  /** Those that a rollback discards wait here, and are posted only when their transaction is ready to commit. */
  private conditional: {
    readonly transaction: OpenTransaction;
    readonly line: SpawnLine;
    readonly isTrigger?: true;
  }[] = [];
  private latest: { key: string; frame: Frame; user: string | undefined; text: string } | undefined;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  add(invocation: Invocation, options: SpawnOptions): Sequence {
    const { current, snapshots } = this.evaluation;
    const { transaction } = current;
    const line = spawnLine(this.specText(invocation, options), toPortableVariables(invocation.variables));
    snapshots.requireFolder();
    this.claimRoom();
    if (options.discardOnRollback) return (this.conditional.push({ transaction, line }), EMPTY);
    const ordinal = this.post(line, this.howToFlush);
    return options.result ? future(() => this.resultOf(ordinal)) : EMPTY;
  }

  /** Queues a task in the running statement's database and as its user, if its transaction commits. */
  addOnCommit(task: Pick<Spec, "module" | "options" | "priority">, variables: Variables): void {
    const { current, snapshots } = this.evaluation;
    const { transaction } = current;
    const spec = {
      ...task,
      database: transaction.database,
      user: snapshots.principal.user,
      discardOnRollback: !transaction.outer || undefined,
    };
    this.claimRoom();
    this.conditional.push({
      transaction,
      line: spawnLine(spec, toPortableVariables(variables)),
      isTrigger: true,
    });
  }

  /** An eval hands these to the host with its update. */
  triggeredIn(transaction: OpenTransaction): SpawnLine[] {
    return this.conditional.flatMap((each) =>
      each.isTrigger && each.transaction === transaction ? each.line : [],
    );
  }

  /** An eval's transaction has committed, or the request's own is ready to. */
  confirm(transaction: OpenTransaction): void {
    if (this.conditional.length === 0) return;
    const own = this.conditional.filter((spawn) => spawn.transaction === transaction);
    this.conditional = this.conditional.filter((spawn) => spawn.transaction !== transaction);
    for (const { line, isTrigger } of own) if (!isTrigger || !transaction.outer) this.post(line, "hold");
  }

  /** Returns a function that takes back the spawns made from now on, for code that is about to run again. */
  savepoint(): () => void {
    const { hashes, made } = this;
    const [kept, count] = [hashes.length, made.length];
    const dropConditional = this.conditionalSavepoint();
    return () => {
      dropConditional();
      const taken = hashes.splice(Math.max(kept, this.flushed)).length;
      if (taken > 0) post(`${TAKE_BACK}${taken}`);
      for (const ordinal of made.splice(count).reverse())
        if (ordinal < hashes.length) this.makeRepeatable(ordinal);
    };
  }

  /** Like `savepoint`, but only for those that a rollback discards: they go when updates are undone. */
  conditionalSavepoint(): () => void {
    const kept = this.conditional.length;
    return () => void this.conditional.splice(kept);
  }

  /** Lets the tasks start, because the statement is about to wait. */
  release(): void {
    if (this.released < this.hashes.length) this.flush("release");
  }

  /** Lets the host see the spawns so far, because the statement is about to look at the queue. */
  show(): void {
    if (this.flushed < this.hashes.length) this.flush(this.howToFlush);
  }

  /** An update holds its spawns back, so that they see its changes. */
  private get howToFlush(): "hold" | "release" {
    const { transaction } = this.evaluation.current;
    const isUpdate =
      transaction.isUpdate ||
      (transaction.outer && [...transaction.outers()].some((outer) => outer.isUpdate));
    return isUpdate ? "hold" : "release";
  }

  /** A loop mostly spawns one module again and again, and need not look for it each time. */
  private specText(invocation: Invocation, options: SpawnOptions): string {
    const { current: frame } = this.evaluation;
    const { target } = invocation;
    const { user = this.evaluation.snapshots.principal.user } = invocation.options;
    const key =
      "path" in target && JSON.stringify([target.path, invocation.caller, invocation.options, options]);
    if (key && this.latest?.key === key && this.latest.frame === frame && this.latest.user === user)
      return this.latest.text;
    this.checkTimeLimit(options);
    const { caller } = this.evaluation;
    const text = JSON.stringify({
      module: moduleOf(invocation, caller),
      options: invocation.options.run,
      database: databaseOf(invocation.options, caller),
      user,
      ...options,
      // Once an eval has committed, what becomes of its caller no longer matters.
      discardOnRollback: (options.discardOnRollback && !frame.transaction.outer) || undefined,
    } satisfies Spec);
    if (key) this.latest = { key, frame, user, text };
    return text;
  }

  private post(line: SpawnLine, how: "hold" | "release"): number {
    const hash = spawnHash(line);
    const earlier = this.repeatable?.get(hash)?.pop();
    this.made.push(earlier ?? this.hashes.length);
    if (earlier !== undefined) return earlier;
    if (this.unflushedLength === 0) this.unflushedSince = performance.now();
    post(line);
    const ordinal = this.hashes.push(hash) - 1;
    const isLate = how === "release" && performance.now() - this.unflushedSince > FLUSH_MILLISECONDS;
    if ((this.unflushedLength += line.length) >= CHUNK_LENGTH || isLate) this.flush(how);
    return ordinal;
  }

  private makeRepeatable(ordinal: number): void {
    const hash = this.hashes[ordinal];
    const equal = (this.repeatable ??= new Map<number, number[]>()).get(hash);
    if (equal) equal.push(ordinal);
    else this.repeatable.set(hash, [ordinal]);
  }

  private flush(how: "hold" | "release"): void {
    if (how === "release") this.evaluation.beforeLastingEffect();
    this.evaluation.snapshots.context.room.spawns = host.flushSpawns(how) - this.conditional.length;
    this.flushed = this.hashes.length;
    this.unflushedLength = 0;
    if (how === "release") this.released = this.flushed;
  }

  private claimRoom(): void {
    const { room } = this.evaluation.snapshots.context;
    if (room.spawns <= 0) this.flush(this.howToFlush);
    if (room.spawns-- > 0) return;
    const limit = this.evaluation.serverProperties["queue-size"];
    throw new CoppiceError("XDMP-MAXTASKS", `The task queue is full: its queue-size is ${limit}`);
  }

  private checkTimeLimit({ timeLimit }: SpawnOptions): void {
    if (timeLimit === undefined) return;
    const most = this.evaluation.serverProperties["max-time-limit"];
    if (timeLimit > most)
      throw new CoppiceError(
        "XDMP-INVOPTVAL",
        `The time-limit ${timeLimit} is above the max-time-limit, ${most}`,
      );
  }

  private resultOf(ordinal: number): Sequence {
    this.release();
    const { items = [], error } = this.evaluation.caller.wait(() => host.awaitResult(ordinal));
    if (error) throw fromReport(error);
    return fromPortableSequence(items);
  }
}
