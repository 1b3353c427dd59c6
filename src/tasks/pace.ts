import { nameOf } from "../xquery/runnable.ts";
import type { Spec } from "./spawn.ts";
import type { Task } from "./task.ts";

/** No task of a batch starts after this. */
export const BATCH_MILLISECONDS = 40;
/** Batches are sized to take this long, so that few meet their deadline. */
const AIM_MILLISECONDS = BATCH_MILLISECONDS / 4;
const MAX_BATCH = 1024;
const GROWTH = 4;
const MAX_MODULES = 1024;

/**
 * How many tasks of each module may go in a batch, by what their latest runs took. The number is
 * below zero for a module that has spoilt a batch, and each short run alone adds one.
 */
export class Pace {
  private readonly sizes = new Map<string, number>();

  batchSize({ spec, header }: Task): number {
    if (header.progress || spec.result || spec.forEach || spec.timeLimit !== undefined) return 1;
    return Math.max(1, this.sizeOf(spec));
  }

  ranAlone({ spec }: Task, milliseconds: number): void {
    const size = this.sizeOf(spec);
    this.set(spec, milliseconds < AIM_MILLISECONDS / 2 ? Math.min(size + 1, MAX_BATCH) : Math.min(size, 0));
  }

  ranTogether(tasks: readonly Task[], milliseconds: number): void {
    const fitting = Math.floor((tasks.length * AIM_MILLISECONDS) / milliseconds);
    for (const spec of specsOf(tasks)) {
      const size = this.sizeOf(spec);
      if (size > 0) this.set(spec, Math.min(fitting, Math.max(size, tasks.length * GROWTH), MAX_BATCH));
    }
  }

  /** Their modules must do that many short runs alone before they are batched again. */
  distrust(tasks: readonly Task[], runs: number): void {
    for (const spec of specsOf(tasks)) this.set(spec, -runs);
  }

  private sizeOf({ module }: Spec): number {
    return this.sizes.get(nameOf(module)) ?? 0;
  }

  private set({ module }: Spec, size: number): void {
    if (this.sizes.size > MAX_MODULES) this.sizes.clear();
    this.sizes.set(nameOf(module), size);
  }
}

function specsOf(tasks: readonly Task[]): Set<Spec> {
  return new Set(tasks.map((task) => task.spec));
}
