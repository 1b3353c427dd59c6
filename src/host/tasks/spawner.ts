import { toReport } from "../../pool/error-report.ts";
import { cancelledError, queueOf, type QueueEdit } from "../../tasks/edit.ts";
import {
  EarlierSpawns,
  idsWithResults,
  ledgerEntries,
  type Result,
  resultKey,
  type Ticket,
} from "../../tasks/ledger.ts";
import { readJsonRecord } from "../../store/records.ts";
import type { Awaited } from "../../tasks/scheduler.ts";
import { type Priority, type SpawnLine, specOf } from "../../tasks/spawn.ts";
import { Stage } from "../../tasks/stage.ts";
import { type Origin, taskName } from "../../tasks/task.ts";
import { receivePosts } from "./calls.ts";
import type { TaskServer } from "./task-server.ts";

/** A statement that spawns, through all its runs. */
export interface Parent extends Origin {
  readonly parent: string;
  /** What xdmp:request gives. */
  readonly id: number;
  hasLedger: boolean;
  /** Goes into the commit that starts its ledger. */
  readonly onLedger?: (edit: QueueEdit) => void;
}

interface Future {
  readonly priority: Priority;
  ticket?: Ticket;
}

/** The host's side of the spawns that one run of a statement makes. */
export class Spawner {
  /** Resolves when every flush so far is durable. */
  flushed: Promise<void> = Promise.resolve();
  private readonly server: TaskServer;
  private readonly parent: Parent;
  private readonly stage: Stage;
  private readonly earlier: EarlierSpawns | undefined;
  /** Since the last flush. The evaluator may still take these back. */
  private readonly received: SpawnLine[] = [];
  private flushedCount = 0;
  /** By the ordinal of the spawn. */
  private readonly futures = new Map<number, Future>();
  /** Those on the stage, in its order, for each queue that they will go to. */
  private readonly staged = new Map<string, Future[]>();
  private readonly awaited = new Set<Awaited>();
  private stagedCount = 0;

  constructor(server: TaskServer, parent: Parent) {
    const { queue } = server;
    this.server = server;
    this.parent = parent;
    this.stage = new Stage(queue);
    this.earlier = parent.hasLedger
      ? new EarlierSpawns(queue.store, parent.parent, queue.totals.tasks)
      : undefined;
  }

  get hasSpawned(): boolean {
    return this.flushedCount + this.received.length > 0 || this.parent.hasLedger;
  }

  get heldCount(): number {
    return this.stage.count;
  }

  receive(lines: readonly string[]): void {
    receivePosts(this.received, lines);
  }

  /** Resolves when the flush has begun, so that the evaluator goes on while it is written. */
  flush(how: "hold" | "release"): Promise<void> {
    const { stage } = this;
    const received = this.received.splice(0);
    const earlier = this.flushed;
    this.flushedCount += received.length;
    this.flushed = earlier.then(() => {
      this.addToStage(received);
      return how === "hold" ? stage.spill() : stage.release((edit, lines) => this.release(edit, lines));
    });
    // A failure comes out of the next flush, or of `close`.
    this.flushed.catch(() => {});
    return earlier;
  }

  /** Its part in the commit of a run that has succeeded, once `flushed` has resolved. */
  commit(edit: QueueEdit): void {
    const { job, limits } = this.parent;
    this.addToStage(this.received.splice(0));
    this.stage.commit(edit, { job, limits });
  }

  /** Its part in a commit after which the statement is never run again. */
  forget(edit: QueueEdit): void {
    if (this.parent.hasLedger) edit.forget(this.parent.parent);
  }

  /** The spawn must have been released. `waitFor` is given the name of its task, and the wait. */
  async result(
    ordinal: number,
    waitFor: (task: string, wait: Promise<Result>) => Promise<Result>,
  ): Promise<Result> {
    await this.flushed;
    const { priority, ticket } = this.futures.get(ordinal) ?? {};
    if (!priority || !ticket) return { error: toReport(cancelledError("The job")) };
    const { queue, scheduler } = this.server;
    const wait = new Promise<Result>((resolve) => {
      const check = (): void => {
        const result = readJsonRecord<Result>(queue.store, resultKey(this.parent.parent, ticket.id));
        if (result?.items ?? result?.error) resolve(result);
      };
      const awaited = { ...ticket, priority, check };
      this.awaited.add(awaited);
      scheduler.awaited.add(awaited);
      scheduler.attend(awaited);
    });
    return waitFor(taskName(ticket.id), wait).finally(() => this.stopWaiting());
  }

  /** Spawns that have been neither released nor committed are dropped. */
  async close(): Promise<void> {
    this.stopWaiting();
    await this.flushed;
    await this.stage.close();
  }

  private stopWaiting(): void {
    for (const awaited of this.awaited) this.server.scheduler.awaited.delete(awaited);
    this.awaited.clear();
  }

  private addToStage(lines: readonly SpawnLine[]): void {
    for (const line of lines) {
      const ordinal = this.stagedCount++;
      const ticket = this.earlier?.claim(line);
      if (!ticket) this.stage.add(line);
      const { result, priority } = specOf(line);
      if (!result) continue;
      const future = { priority, ticket };
      this.futures.set(ordinal, future);
      if (ticket) continue;
      const waiting = this.staged.get(queueOf(line));
      if (waiting) waiting.push(future);
      else this.staged.set(queueOf(line), [future]);
    }
  }

  /** Spawns that a rollback discards come last, so only a run that failed at its very end has any here. */
  private release(edit: QueueEdit, lines: readonly SpawnLine[]): void {
    const { parent } = this;
    const kept = lines.filter((line) => !specOf(line).discardOnRollback);
    for (const group of edit.add(kept, parent)) {
      const { firstId } = group.header;
      const ids = idsWithResults(group);
      const futures = this.staged.get(queueOf(group.lines[0]))?.splice(0, ids.length);
      futures?.forEach((future, index) => (future.ticket = { id: ids[index], firstId }));
      edit.write(ledgerEntries(parent.parent, group));
    }
    if (!parent.hasLedger) parent.onLedger?.(edit);
    parent.hasLedger = true;
  }
}
