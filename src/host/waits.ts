import type { Committer } from "../database/committer.ts";
import { MAX_TIMER_MILLISECONDS } from "../pool/evaluator-process.ts";
import type { Leases } from "../store/hosts.ts";

/** Ends the wait of the party that was chosen to break a cycle. */
export class Deadlock extends Error {}

/** How long a wait lasts before the other hosts are told. Most are over sooner. */
const UNTOLD_MILLISECONDS = 5;

interface Wait {
  readonly party: string;
  /** When the party arrived, in milliseconds since 1970. */
  readonly since: number;
  /** The name of the task whose result it waits for. Without one, it waits for a lock. */
  readonly task?: string;
}

/** Who waits for whom on any host, be it for a lock or for a task's result. A party waits for one thing at a time. */
export class Waits {
  private readonly waits = new Map<string, Wait>();
  private readonly aborts = new Map<Wait, (reason: unknown) => void>();
  private readonly arrivals = new Map<string, number>();
  private readonly committer: Committer;
  private readonly leases: Leases<Wait>;
  private told = 0;

  constructor(committer: Committer) {
    this.committer = committer;
    this.leases = committer.hosts.leases<Wait>("wait", (now, before) => {
      if (before) this.end(before);
      if (now) this.begin(now);
    });
  }

  /** Of the parties in a cycle the latest to arrive gives way, so each wins in the end. */
  arrive(party: string): void {
    this.arrivals.set(party, performance.timeOrigin + performance.now());
  }

  leave(party: string): void {
    this.arrivals.delete(party);
    if (this.waits.has(party)) this.cancel(party, new Deadlock());
  }

  /** Fails the party's wait, if it has one on this host. */
  cancel(party: string, reason: unknown): void {
    const wait = this.waits.get(party);
    const abort = wait && this.aborts.get(wait);
    if (!wait || !abort) return;
    abort(reason);
    this.end(wait);
  }

  /** Settles as `awaited` does, unless it rejects with a `Deadlock` first. */
  async waitFor<Value>(party: string, awaited: Promise<Value>, task?: string): Promise<Value> {
    const wait = { party, task, since: this.arrivals.get(party) ?? 0 };
    const name = ++this.told;
    let timer = setTimeout(() => {
      this.leases.hold(name, () => wait);
      // Nothing else may keep the process alive while it waits for another host.
      timer = setTimeout(() => {}, MAX_TIMER_MILLISECONDS);
    }, UNTOLD_MILLISECONDS);
    try {
      return await new Promise<Value>((resolve, abort) => {
        awaited.then(resolve, abort);
        this.aborts.set(wait, abort);
        this.begin(wait);
      });
    } finally {
      clearTimeout(timer);
      this.leases.release(name);
      this.end(wait);
    }
  }

  private begin(wait: Wait): void {
    this.waits.set(wait.party, wait);
    if (this.leadsTo(wait, wait, () => true, new Set())) this.breakCycles();
  }

  /**
   * Each host ends the waits of its own parties that are the latest holder of a wanted lock in some cycle.
   * Only such a holder can help: a task that starts again is waited for all the same.
   */
  private breakCycles(): void {
    for (const wait of [...this.aborts.keys()].sort(latestFirst)) {
      const allows = (from: Wait, to: Wait): boolean =>
        to === wait ? from.task === undefined : from.task !== undefined || latestFirst(wait, to) < 0;
      if (this.leadsTo(wait, wait, allows, new Set())) this.cancel(wait.party, new Deadlock());
    }
  }

  private end(wait: Wait): void {
    this.aborts.delete(wait);
    if (this.waits.get(wait.party) === wait) this.waits.delete(wait.party);
  }

  /** Whether `from` waits for the goal's party, through any others, by steps that are allowed. */
  private leadsTo(
    goal: Wait,
    from: Wait,
    allows: (from: Wait, to: Wait) => boolean,
    seen: Set<Wait>,
  ): boolean {
    seen.add(from);
    return (from.task === undefined ? this.committer.blockers(from.party) : [from.task]).some((party) => {
      const next = this.waits.get(party);
      if (!next || !allows(from, next)) return false;
      return next === goal || (!seen.has(next) && this.leadsTo(goal, next, allows, seen));
    });
  }
}

function latestFirst(a: Wait, b: Wait): number {
  return b.since - a.since || (a.party < b.party ? 1 : -1);
}
