import { busyError } from "./body.ts";

/** Counts the requests, and refuses those for which there is no room. */
export class Traffic {
  /** Those under way, apart from urgent ones. */
  active = 0;
  readonly countsByStatus = new Map<number, number>();
  private readonly maxActive: number;

  constructor(maxActive: number) {
    this.maxActive = maxActive;
  }

  async admit<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.active >= this.maxActive) throw busyError("requests");
    this.active++;
    try {
      return await work();
    } finally {
      this.active--;
    }
  }

  count(status: number): void {
    this.countsByStatus.set(status, (this.countsByStatus.get(status) ?? 0) + 1);
  }
}
