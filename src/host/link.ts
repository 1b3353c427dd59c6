import { setTimeout as delay } from "node:timers/promises";
import type { CoppiceError } from "../model/errors.ts";
import type { Pool } from "../pool/pool.ts";
import type { QueueMark } from "../tasks/queue.ts";
import { type Connection, ConnectionLost, type Listener, type TaskScope } from "./connection.ts";
import { type DataFolder, noFolderError } from "./data-folder.ts";

const REJOIN_MILLISECONDS = 15;
const RETRY_MILLISECONDS = 1000;
/** On a full disk, a task or a merge may break each new host before it answers. */
const MAX_FAILED_WRITES = 3;

interface LinkOptions {
  readonly session: string;
  readonly runTasks: TaskScope;
  readonly folder: DataFolder;
  readonly blobs: string | undefined;
  readonly pool: Pool;
  readonly listener: Listener;
  /** Aborts when the session closes. */
  readonly signal: AbortSignal;
}

/** A session's connection to whichever process owns the folder. It is made on first use, and again when the owner changes. */
export class Link {
  /** Where the queue stood when it first joined. */
  began: QueueMark | undefined;
  connection: Connection | undefined;
  private readonly options: LinkOptions;
  private joining: Promise<Connection> | undefined;
  private mayCreate = false;

  constructor(options: LinkOptions) {
    this.options = options;
  }

  get hasJoined(): boolean {
    return this.began !== undefined;
  }

  async open(create: boolean): Promise<void> {
    const { folder } = this.options;
    if (create) await this.allowCreating();
    else if (!this.joining && !folder.exists) throw noFolderError(folder.path);
    await this.connect();
  }

  /** Of a cluster, only joining tells. */
  async findsData(): Promise<boolean> {
    if (!this.joining && !this.options.folder.exists) return false;
    try {
      await this.connect();
      return true;
    } catch (error) {
      if ((error as CoppiceError).code === "COPPICE-NODATA") return false;
      throw error;
    }
  }

  async allowCreating(): Promise<void> {
    this.options.folder.create();
    this.mayCreate = true;
    // A join that is under way may still find no data.
    await this.joining?.catch(() => {});
  }

  /** Puts a question to the owner, and to each later one until it is answered. */
  async ask<Value>(question: (owner: Connection) => Promise<Value>): Promise<Value> {
    for (let failedWrites = 0; ;) {
      const connection = await this.connect();
      try {
        this.options.signal.throwIfAborted();
        return await question(connection);
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        this.forget(connection);
        const cause = error.cause as { code?: string } | undefined;
        if (cause?.code === "COPPICE-WRITE" && ++failedWrites === MAX_FAILED_WRITES) throw cause;
      }
    }
  }

  /** Call it once the signal has aborted. */
  async close(orderly: boolean): Promise<void> {
    const connection = await this.joining?.catch(() => undefined);
    await connection?.close(orderly);
  }

  private async connect(): Promise<Connection> {
    this.options.signal.throwIfAborted();
    return (this.joining ??= this.joinWhenPossible().catch((error: unknown) => {
      this.joining = undefined;
      throw error;
    }));
  }

  private async joinWhenPossible(): Promise<Connection> {
    const { join } = await import("./hand-over/join.ts");
    const { session, runTasks, folder, blobs, pool, listener, signal } = this.options;
    for (;;) {
      signal.throwIfAborted();
      try {
        const isReturning = this.hasJoined;
        const opening = { session, create: this.mayCreate && !isReturning, isReturning, blobs, signal };
        const connection = await join({ folder, opening, pool, listener, onLost: this.rejoin });
        this.began = await connection.greet({ session, runTasks, since: this.began });
        return (this.connection = connection);
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        await delay(REJOIN_MILLISECONDS);
      }
    }
  }

  private forget(connection: Connection): void {
    if (this.connection === connection) this.connection = this.joining = undefined;
  }

  /** At once, because the session's tasks run only while it is connected. The next request reports a failure. */
  private readonly rejoin = (lost: Connection): void => {
    this.forget(lost);
    if (!this.hasJoined || this.options.signal.aborted) return;
    this.connect().catch(() => setTimeout(() => this.rejoin(lost), RETRY_MILLISECONDS).unref());
  };
}
