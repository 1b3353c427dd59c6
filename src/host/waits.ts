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
  private readonly aborts = new Map<Wait, (reason: Deadlock) => void>();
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
    const wait = this.waits.get(party);
    this.arrivals.delete(party);
    if (wait) this.abort(wait);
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

  /** Every host finds the cycle, and that of the party which must give way tells it to. */
  private begin(wait: Wait): void {
    const { party } = wait;
    const victims = new Set<string>();
    this.waits.set(party, wait);
    for (let cycle; (cycle = this.pathTo(party, party, new Set(victims)));) {
      const victim = victimOf(cycle);
      victims.add(victim.party);
      this.abort(victim);
    }
  }

  private end(wait: Wait): void {
    this.aborts.delete(wait);
    if (this.waits.get(wait.party) === wait) this.waits.delete(wait.party);
  }

  private abort(wait: Wait): void {
    const abort = this.aborts.get(wait);
    if (!abort) return;
    abort(new Deadlock());
    this.end(wait);
  }

  /** Waits, starting with that of `from`, of which each is for the party of the next, and the last for the goal. */
  private pathTo(goal: string, from: string, seen: Set<string>): Wait[] | undefined {
    const wait = this.waits.get(from);
    if (!wait || seen.has(from)) return undefined;
    seen.add(from);
    for (const blocker of wait.task === undefined ? this.committer.blockers(from) : [wait.task]) {
      const rest = blocker === goal ? [] : this.pathTo(goal, blocker, seen);
      if (rest) return [wait, ...rest];
    }
    return undefined;
  }
}

/** Only one whose lock is wanted can help: a task that starts again is waited for all the same. */
function victimOf(cycle: readonly Wait[]): Wait {
  const holders = cycle.filter((_, index) => cycle.at(index - 1)?.task === undefined);
  const [victim = cycle[0]] = holders.sort((a, b) => b.since - a.since || (a.party < b.party ? 1 : -1));
  return victim;
}
