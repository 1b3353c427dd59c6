/** Ends the wait of the party that was chosen to break a cycle. */
export class Deadlock extends Error {}

interface Wait {
  readonly blockers: () => readonly string[];
  readonly isForLock: boolean;
  readonly abort: (reason: Deadlock) => void;
}

/** Who waits for whom, be it for a lock or for a task's result. A party waits for one thing at a time. */
export class Waits {
  private readonly waits = new Map<string, Wait>();
  private readonly ages = new Map<string, number>();
  private arrivals = 0;

  /** Of the parties in a cycle the latest to arrive gives way, so each wins in the end. */
  arrive(party: string): void {
    this.ages.set(party, this.arrivals++);
  }

  leave(party: string): void {
    this.ages.delete(party);
    this.waits.delete(party);
  }

  /** Settles as `awaited` does, unless it rejects with a `Deadlock` first. */
  async waitFor<Value>(
    party: string,
    blockers: () => readonly string[],
    awaited: Promise<Value>,
    isForLock: boolean = false,
  ): Promise<Value> {
    let wait: Wait | undefined;
    try {
      return await new Promise<Value>((resolve, abort) => {
        awaited.then(resolve, abort);
        this.waits.set(party, (wait = { blockers, isForLock, abort }));
        for (let cycle; (cycle = this.pathTo(party, party, new Set()));) this.breakUp(cycle);
      });
    } finally {
      if (this.waits.get(party) === wait) this.waits.delete(party);
    }
  }

  /** Parties, starting with `from`, of which each waits for the next, and the last for the goal. */
  private pathTo(goal: string, from: string, seen: Set<string>): string[] | undefined {
    if (seen.has(from)) return undefined;
    seen.add(from);
    for (const blocker of this.waits.get(from)?.blockers() ?? []) {
      const rest = blocker === goal ? [] : this.pathTo(goal, blocker, seen);
      if (rest) return [from, ...rest];
    }
    return undefined;
  }

  /** Only one whose lock is wanted can help: a task that starts again is waited for all the same. */
  private breakUp(cycle: readonly string[]): void {
    const holders = cycle.filter((_, index) => this.waits.get(cycle.at(index - 1) as string)?.isForLock);
    const ageOf = (party: string): number => this.ages.get(party) ?? 0;
    const [victim = cycle[0]] = holders.sort((a, b) => ageOf(b) - ageOf(a));
    this.waits.get(victim)?.abort(new Deadlock());
    this.waits.delete(victim);
  }
}
