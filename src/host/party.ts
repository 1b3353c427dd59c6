import { type Claim, claimOf, type Lock } from "../database/commit/locks.ts";
import type { Committer, Pin } from "../database/committer.ts";
import type { SnapshotRef } from "../database/manifest.ts";
import type { PreparedUpdate } from "../database/update-builder.ts";
import type { SpawnLine } from "../tasks/spawn.ts";
import { Deadlock, type Waits } from "./waits.ts";

export interface EvalCommit {
  readonly update: PreparedUpdate;
  /** Its post-commit triggers, which the same commit queues. */
  readonly tasks: readonly SpawnLine[];
}

/**
 * What an evaluator asks about its transactions. They nest: the request's own has depth 0, that of
 * an eval which it calls depth 1, and so on.
 */
export interface TransactionCalls {
  /** The latest, or the one at a position. Nothing if that is not to be had. */
  snapshot(position: number | undefined): Promise<SnapshotRef | undefined>;
  /** Keeps a snapshot that the request is reading, for other requests to ask for. */
  keepSnapshot(lease: { readonly position: number; readonly milliseconds: number }): void;
  lock(request: LockRequest): Promise<void>;
  /** The latest snapshot, and the documents written between it and an earlier position. */
  changes(since: { database: string; position: number }): { snapshot: SnapshotRef; written: Float64Array[] };
  /** Commits an eval's update. False if it conflicts. */
  commit(request: EvalCommit): Promise<boolean>;
  /** Trades the locks of a transaction that must run again for one that covers them and the claim. */
  relock(request: LockRequest): Promise<void>;
  release(depth: number): void;
}

interface LockRequest {
  readonly claim: Claim;
  readonly depth: number;
}

/** The answer to any call whose wait was given up: the transaction at this depth must let go of its locks. */
export interface GiveWay {
  readonly giveWay: number;
}

/** One request, through all its attempts, as a holder of locks. */
export class Party {
  readonly name: string;
  /** How many of its evals have committed, and how many HTTP requests it has made. */
  effects = 0;
  private readonly committer: Committer;
  private readonly waits: Waits;
  /** The outermost transaction's are first. */
  private readonly locks: { readonly lock: Lock; readonly depth: number }[] = [];
  private readonly pins = new Map<number, Pin>();

  constructor(name: string, committer: Committer, waits: Waits) {
    this.name = name;
    this.committer = committer;
    this.waits = waits;
    waits.arrive(name);
  }

  get giveWay(): GiveWay {
    return { giveWay: this.locks.at(0)?.depth ?? 0 };
  }

  /** The attempt's own pin keeps every later snapshot too. */
  calls(commit: (request: EvalCommit) => Promise<boolean>): TransactionCalls {
    const { committer } = this;
    return {
      snapshot: async (position) => {
        if (position !== undefined) return this.pinAt(position);
        await committer.hosts.catchUp();
        return committer.latest;
      },
      keepSnapshot: ({ position, milliseconds }) => {
        const pin = committer.pinAt(position);
        setTimeout(() => pin?.release(), milliseconds).unref();
      },
      lock: (request) => this.lock(request),
      changes: ({ database, position }) => ({
        snapshot: committer.latest,
        written: committer.writtenSince(database, position),
      }),
      commit: async (request) => {
        // The attempt may be killed, and lose its pin, before the commit is checked.
        const pin = committer.pinAt(request.update.position);
        const committed = await commit(request).finally(() => pin?.release());
        if (committed) this.effects++;
        return committed;
      },
      relock: (request) => this.relock(request),
      release: (depth) => void this.release(depth),
    };
  }

  async relock({ claim, depth }: LockRequest): Promise<void> {
    const claims = [claim, ...this.release(depth).filter(({ database }) => database === claim.database)];
    const all = (side: "reads" | "writes"): number[] => claims.flatMap((each) => [...each[side]]);
    const request = { claim: claimOf(claim.database, all("reads"), all("writes")), depth };
    for (;;) {
      try {
        return await this.lock(request);
      } catch (error) {
        if (!(error instanceof Deadlock) || this.giveWay.giveWay < depth) throw error;
        this.release(depth);
      }
    }
  }

  leave(): void {
    this.release(0);
    for (const pin of this.pins.values()) pin.release();
    this.waits.leave(this.name);
  }

  private async lock({ claim, depth }: LockRequest): Promise<void> {
    const lock = this.committer.lock(claim, this.name);
    this.locks.push({ lock, depth });
    await this.waits.waitFor(this.name, lock.granted);
    // The next snapshot has to include what was committed before the lock was granted.
    await this.committer.flushed();
  }

  /** Also the locks of the transactions within that one. Returns what they covered. */
  private release(depth: number): Claim[] {
    const released = this.locks.splice(this.locks.findLastIndex((held) => held.depth < depth) + 1);
    // The last may still be waiting, and must not be granted on the way.
    for (const { lock } of released.reverse()) lock.release();
    return released.flatMap((held) => (held.depth === depth ? held.lock.claim : []));
  }

  private pinAt(position: number): SnapshotRef | undefined {
    const pin = this.pins.get(position) ?? this.committer.pinAt(position);
    if (pin) this.pins.set(position, pin);
    return pin?.snapshot;
  }
}
