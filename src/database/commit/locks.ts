import { shareElement } from "../../index/sorted.ts";
import type { Term } from "../../index/terms.ts";

/** Documents, by their URI terms in ascending order. A lock shares those read, but not those written. */
export interface Claim {
  readonly database: string;
  readonly reads: Float64Array;
  readonly writes: Float64Array;
}

/** While it is held, no other party may commit a write to its documents. */
export interface Lock {
  readonly claim: Claim;
  readonly party: string;
  readonly granted: Promise<void>;
  /** The parties that it waits for. */
  blockers(): string[];
  /** Also withdraws a lock that is still waiting. */
  release(): void;
}

/** The locks on each document of one database. */
type Holders = Map<Term, Lock[]>;

/** A lock's documents are granted all at once, in the order asked for. A party never waits for itself. */
export class Locks {
  private readonly tables = new Map<string, Record<"reads" | "writes", Holders>>();
  private readonly held = new Map<string, Set<Lock>>();
  private readonly waiting = new Map<Lock, () => void>();

  request(claim: Claim, party: string): Lock {
    let wake = (): void => {};
    const lock: Lock = {
      claim,
      party,
      granted: new Promise((resolve) => (wake = resolve)),
      blockers: () => (this.waiting.has(lock) ? [...new Set(this.blockersOf(lock))] : []),
      release: () => this.release(lock),
    };
    this.waiting.set(lock, wake);
    this.grantIfFree(lock, wake);
    return lock;
  }

  /** Whether another party has locked one of the documents that the claim writes. */
  blocks({ database, writes }: Claim, party: string | undefined): boolean {
    const table = this.tableOf(database);
    return [table.writes, table.reads].some((holders) => !othersIn(holders, writes, party).next().done);
  }

  private *blockersOf(lock: Lock): Generator<string> {
    const { claim, party } = lock;
    const table = this.tableOf(claim.database);
    yield* othersIn(table.writes, claim.writes, party);
    yield* othersIn(table.writes, claim.reads, party);
    yield* othersIn(table.reads, claim.writes, party);
    // Those ahead may be waiting for what this party holds.
    if (this.held.has(party)) return;
    for (const other of this.waiting.keys()) {
      if (other === lock) return;
      if (clash(other.claim, claim)) yield other.party;
    }
  }

  private grantIfFree(lock: Lock, wake: () => void): void {
    if (!this.blockersOf(lock).next().done) return;
    this.waiting.delete(lock);
    this.held.set(lock.party, (this.held.get(lock.party) ?? new Set<Lock>()).add(lock));
    this.changeHolders(lock, (locks) => [...locks, lock]);
    wake();
  }

  private release(lock: Lock): void {
    const own = this.held.get(lock.party);
    if (own?.delete(lock)) this.changeHolders(lock, (locks) => locks.filter((other) => other !== lock));
    if (own?.size === 0) this.held.delete(lock.party);
    this.waiting.delete(lock);
    for (const [waiter, wake] of this.waiting) this.grantIfFree(waiter, wake);
  }

  private changeHolders({ claim }: Lock, change: (locks: Lock[]) => Lock[]): void {
    for (const side of ["reads", "writes"] as const) {
      const holders = this.tableOf(claim.database)[side];
      for (const key of claim[side]) {
        const locks = change(holders.get(key) ?? []);
        if (locks.length > 0) holders.set(key, locks);
        else holders.delete(key);
      }
    }
  }

  private tableOf(database: string): Record<"reads" | "writes", Holders> {
    let table = this.tables.get(database);
    if (!table) this.tables.set(database, (table = { reads: new Map(), writes: new Map() }));
    return table;
  }
}

function* othersIn(holders: Holders, keys: Float64Array, party: string | undefined): Generator<string> {
  if (holders.size === 0) return;
  for (const key of keys) {
    for (const lock of holders.get(key) ?? []) if (lock.party !== party) yield lock.party;
  }
}

function clash(a: Claim, b: Claim): boolean {
  return (
    a.database === b.database &&
    (shareElement(a.writes, b.writes) || shareElement(a.writes, b.reads) || shareElement(a.reads, b.writes))
  );
}

export function claimOf(database: string, reads: Iterable<Term>, writes: Iterable<Term>): Claim {
  const sorted = (keys: Iterable<Term>): Float64Array => new Float64Array(new Set(keys)).sort();
  return { database, reads: sorted(reads), writes: sorted(writes) };
}
