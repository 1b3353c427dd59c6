import { shareElement } from "../../index/sorted.ts";
import type { Term } from "../../index/terms.ts";
import type { Hosts, Leases } from "../../store/hosts.ts";

/** Documents, by their URI terms in ascending order. A lock shares those read, but not those written. */
export interface Claim {
  readonly database: string;
  readonly reads: Float64Array;
  readonly writes: Float64Array;
}

interface Asked {
  readonly claim: Claim;
  readonly party: string;
}

interface Leased extends Asked {
  readonly isHeld: boolean;
}

/** While it is held, no other party may commit a write to its documents. */
export interface Lock extends Asked {
  readonly granted: Promise<void>;
  /** Also withdraws a lock that is still waiting. */
  release(): void;
}

/** The locks on each document of one database. */
type Holders = Map<Term, Asked[]>;

/**
 * A lock's documents are granted all at once, in the order asked for. A party never waits for itself.
 * Each host grants its own, in its turn, and shows them to the others as leases.
 */
export class Locks {
  private readonly tables = new Map<string, Record<"reads" | "writes", Holders>>();
  private readonly held = new Map<string, Set<Asked>>();
  /** With the function that grants it, if it is this host's. */
  private readonly waiting = new Map<Asked, (() => void) | undefined>();
  private readonly hosts: Hosts;
  private readonly leases: Leases<Leased>;
  private requests = 0;

  constructor(hosts: Hosts) {
    this.hosts = hosts;
    this.leases = hosts.leases<Leased>("lock", (now, before) => {
      if (now?.isHeld) this.hold(now);
      else if (now) this.waiting.set(now, undefined);
      if (before) this.remove(before);
    });
  }

  request({ database, reads, writes }: Claim, party: string): Lock {
    const name = ++this.requests;
    const claim = { database, reads, writes };
    const show = (isHeld: boolean): void => this.leases.hold(name, () => ({ claim, party, isHeld }));
    let wake = (): void => {};
    const lock: Lock = {
      claim,
      party,
      granted: new Promise((resolve) => (wake = resolve)),
      release: () => {
        this.leases.release(name);
        this.remove(lock);
      },
    };
    const grant = (): void => {
      this.hold(lock);
      show(true);
      wake();
    };
    show(false);
    this.waiting.set(lock, grant);
    this.grantIfFree(lock, grant);
    return lock;
  }

  /** The parties whose locks this one waits for, on any host. */
  blockers(party: string): string[] {
    const waits = [...this.waiting.keys()].filter((lock) => lock.party === party);
    return [...new Set(waits.flatMap((lock) => [...this.blockersOf(lock)]))];
  }

  /** Whether another party has locked one of the documents that the claim writes. */
  blocks({ database, writes }: Claim, party: string | undefined): boolean {
    const table = this.tableOf(database);
    return [table.writes, table.reads].some((holders) => !othersIn(holders, writes, party).next().done);
  }

  private *blockersOf(lock: Asked): Generator<string> {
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

  private readonly grantAll = (): void => {
    for (const [lock, grant] of this.waiting) if (grant) this.grantIfFree(lock, grant);
  };

  private grantIfFree(lock: Asked, grant: () => void): void {
    if (!this.blockersOf(lock).next().done) return;
    if (this.hosts.hasTurn) grant();
    else this.hosts.onTurn(this.grantAll);
  }

  private hold(lock: Asked): void {
    this.waiting.delete(lock);
    this.held.set(lock.party, (this.held.get(lock.party) ?? new Set<Asked>()).add(lock));
    this.changeHolders(lock, (locks) => [...locks, lock]);
  }

  private remove(lock: Asked): void {
    const own = this.held.get(lock.party);
    if (own?.delete(lock)) this.changeHolders(lock, (locks) => locks.filter((other) => other !== lock));
    if (own?.size === 0) this.held.delete(lock.party);
    this.waiting.delete(lock);
    this.grantAll();
  }

  private changeHolders({ claim }: Asked, change: (locks: Asked[]) => Asked[]): void {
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
