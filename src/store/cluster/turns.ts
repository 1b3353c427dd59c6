import { setImmediate as nextTick } from "node:timers/promises";
import { evictedError, type Journal } from "./journal.ts";
import type { Client, Postgres, Statement } from "./postgres.ts";

/** What was decided in a turn. It is sent again if the connection is lost before it has committed. */
export interface Outgoing {
  readonly statements: readonly Statement[];
  readonly onCommit: () => void;
}

interface Writer {
  /** Whether it has something to write. */
  isWaiting(): boolean;
  /** Called at the end of each turn. */
  takeOutgoing(): Outgoing | undefined;
  fail(error: Error): void;
}

/** One host's turns at writing, each a transaction, and its hearing of the others' writes in between. */
export class Turns {
  hasTurn = false;
  private readonly postgres: Postgres;
  private readonly journal: Journal;
  private readonly host: string;
  private readonly writer: Writer;
  private readonly actions = new Set<() => void>();
  private running: Promise<void> | undefined;
  /** From the start of a turn until its write has settled, the host's memory is ahead of the journal. */
  private settling: Promise<void> | undefined;
  private settle = (): void => {};
  private lastPoll = Promise.resolve();
  private nextPoll: Promise<void> | undefined;
  private hasStopped = false;

  constructor(postgres: Postgres, journal: Journal, host: string, writer: Writer) {
    this.postgres = postgres;
    this.journal = journal;
    this.host = host;
    this.writer = writer;
  }

  onTurn(action: () => void): void {
    if (this.hasTurn) return action();
    this.actions.add(action);
    void this.request();
  }

  /** Resolves when nothing is left to write, or writing has failed. */
  request(): Promise<void> {
    return (this.running ??= this.takeTurns());
  }

  /** Callers share a poll that has not begun yet. */
  catchUp(): Promise<void> {
    this.nextPoll ??= this.lastPoll.then(() => {
      this.nextPoll = undefined;
      return (this.lastPoll = this.poll().catch((error: Error) => this.writer.fail(error)));
    });
    return this.nextPoll;
  }

  /** From now on actions are called at once, and find that they cannot write. */
  stop(): void {
    this.hasStopped = this.hasTurn = true;
    this.act();
  }

  /** Also during a turn, which a host that was paused may have lost without knowing. */
  private async poll(): Promise<void> {
    const writes = await this.journal.poll();
    while (this.settling && this.journal.newIn(writes).length > 0) await this.settling;
    if (!this.hasStopped) this.journal.absorb(writes);
  }

  private async takeTurns(): Promise<void> {
    try {
      await Promise.resolve();
      while (!this.hasStopped && (this.actions.size > 0 || this.writer.isWaiting())) await this.takeTurn();
    } catch (error) {
      this.writer.fail(error as Error);
    } finally {
      this.running = undefined;
      this.settle();
    }
  }

  private async takeTurn(): Promise<void> {
    let outgoing: Outgoing | undefined;
    await this.postgres.persist(() =>
      this.postgres.using(async (client) => {
        const writes = await this.journal.lock(client);
        if (this.hasStopped) throw evictedError(this.postgres.name);
        if (!outgoing) {
          this.settle();
          this.journal.absorb(writes);
          outgoing = await this.decide();
          return commit(client, outgoing);
        }
        // The answer to the commit was lost. With the lock held, the journal shows what became of it.
        const [next] = this.journal.newIn(writes);
        if (next && next.host !== this.host) throw evictedError(this.postgres.name);
        return commit(client, next ? undefined : outgoing);
      }),
    );
    if (outgoing && !this.hasStopped) {
      this.journal.passOwn();
      outgoing.onCommit();
    }
    // Whoever waited for the write takes note of it before any later one is heard.
    await nextTick();
    this.settle();
  }

  private async decide(): Promise<Outgoing | undefined> {
    this.settling = new Promise((resolve) => {
      this.settle = () => {
        this.settling = undefined;
        resolve();
      };
    });
    try {
      this.hasTurn = true;
      this.act();
      // Decisions that follow from these share the turn.
      await nextTick();
      return this.hasStopped ? undefined : this.writer.takeOutgoing();
    } catch (error) {
      this.writer.fail(error as Error);
      throw error;
    } finally {
      this.hasTurn = this.hasStopped;
    }
  }

  private act(): void {
    for (const action of this.actions) {
      this.actions.delete(action);
      action();
    }
  }
}

/** The statements travel together. If one fails, the commit rolls back. */
async function commit(client: Client, outgoing: Outgoing | undefined): Promise<void> {
  await Promise.all([...(outgoing?.statements ?? []), { text: "commit" }].map((each) => client.query(each)));
}
