import type { Task } from "./task.ts";

/** The rate is an average that forgets at this pace. */
const RATE_SECONDS = 5;

/** A task, or a batch, that has been started. */
export interface Run {
  readonly tasks: readonly Task[];
  /** One that is borrowing has the slot of the statement that waits for it. */
  readonly kind: "alone" | "batch" | "borrowing";
  readonly startedAt: number;
}

/** What is running at one priority. */
export class Lane {
  readonly runs = new Set<Run>();
  batches = 0;
  /** Resolves, once the latest batch has been accepted, to whether it and those before it were done in full. */
  turn = Promise.resolve(true);
  /** A batch was cut short. Those after it are void, and no more start until they have ended. */
  isCut = false;
  private recent = 0;
  private recentAt = 0;

  get slotsInUse(): number {
    let slots = 0;
    for (const run of this.runs) if (run.kind !== "borrowing") slots++;
    return slots;
  }

  get running(): number {
    return [...this.runs].filter(({ tasks }) => tasks.some((task) => task.isTaken)).length;
  }

  get rate(): number {
    return (this.recent * Math.exp((this.recentAt - performance.now()) / 1000 / RATE_SECONDS)) / RATE_SECONDS;
  }

  countEnded(tasks: number): void {
    this.recent = this.rate * RATE_SECONDS + tasks;
    this.recentAt = performance.now();
  }
}
