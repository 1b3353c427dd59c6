import { setTimeout as delay } from "node:timers/promises";
import type { Configuration } from "../../database/config/configuration.ts";
import type { DatabaseStatus } from "../../database/status.ts";
import type { CoppiceError } from "../../model/errors.ts";
import type { QueueMark } from "../../tasks/queue.ts";
import type { TaskStatus } from "../../tasks/status.ts";
import type { CompactReport } from "../compact.ts";
import {
  type Answer,
  ConnectionLost,
  type Listener,
  type Submission,
  type TaskFailures,
} from "../connection.ts";
import type { Host } from "../host.ts";
import type { TaskCommand } from "../tasks/manage.ts";
import { Visit } from "../visit.ts";
import type { Reception } from "./reception.ts";

const POLL_MILLISECONDS = 20;

/** The connection of the session that has claimed the folder. Closing it gives the folder up. */
export class Owner extends Visit {
  private readonly reception: Reception;
  private readonly hurry = new AbortController();
  private closing: Promise<void> | undefined;

  constructor(host: Host, listener: Listener, reception: Reception, needsReceipts: boolean) {
    super(host, listener, needsReceipts);
    this.reception = reception;
    reception.serve(host);
    host.store.broken.addEventListener("abort", () => {
      reception.dismiss();
      // Those who were waiting for a failed write hear of it first.
      setImmediate(() => void this.close(false).catch(() => {}));
    });
  }

  override submit(submission: Submission): Promise<Answer> {
    return this.whileOwning(() => super.submit(submission));
  }

  override waitForTasks(since: QueueMark): Promise<TaskFailures> {
    return this.whileOwning(() => super.waitForTasks(since));
  }

  override taskStatus(): Promise<TaskStatus> {
    return this.whileOwning(() => super.taskStatus());
  }

  override configuration(): Promise<Configuration> {
    return this.whileOwning(() => super.configuration());
  }

  override databaseStatuses(): Promise<DatabaseStatus[]> {
    return this.whileOwning(() => super.databaseStatuses());
  }

  override compact(): Promise<CompactReport> {
    return this.whileOwning(() => super.compact());
  }

  override manageTasks(command: TaskCommand): Promise<unknown> {
    return this.whileOwning(() => super.manageTasks(command));
  }

  /** A close that is not orderly also cuts short an earlier one's wait for guests and merges. */
  override close(orderly: boolean = true): Promise<void> {
    if (!orderly) this.hurry.abort();
    return (this.closing ??= this.giveUp().catch(unlessUnavailable));
  }

  /** When the store has broken, what wrote nothing is asked again of the next owner, which may be this session. */
  private async whileOwning<Value>(ask: () => Promise<Value>): Promise<Value> {
    const { broken } = this.host.store;
    try {
      if (!broken.aborted) return await ask();
    } catch (error) {
      if (!broken.aborted || (error as CoppiceError).code === "COPPICE-WRITE") throw error;
      if ((broken.reason as CoppiceError).code === "COPPICE-UNAVAILABLE") throw broken.reason;
    }
    await this.close(false);
    throw new ConnectionLost(undefined, { cause: broken.reason });
  }

  private async giveUp(): Promise<void> {
    try {
      await super.close();
      while (!this.hurry.signal.aborted && this.reception.isBusy) await delay(POLL_MILLISECONDS);
    } finally {
      this.reception.dismiss();
      await this.host.close(this.hurry.signal).finally(() => this.reception.close());
    }
  }
}

/** Closing only tidies up, and another host will do that. */
function unlessUnavailable(error: CoppiceError): void {
  if (error.code !== "COPPICE-UNAVAILABLE") throw error;
}
