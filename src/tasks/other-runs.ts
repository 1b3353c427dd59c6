import type { Leases } from "../store/hosts.ts";
import { nameOf } from "../xquery/runnable.ts";
import type { Run } from "./lane.ts";
import type { TaskQueue } from "./queue.ts";
import type { Priority } from "./spawn.ts";

/** A task that has a slot, or the first of a batch that shares one. */
export interface RunInfo {
  readonly id: number;
  readonly priority: Priority;
  readonly job: string;
  readonly module: string;
  readonly database: string;
  readonly tasks: number;
  /** In ISO 8601. */
  readonly startedAt: string;
}

/** While a host holds it, no other starts these tasks. */
export interface RunLease {
  readonly info: RunInfo;
  readonly ids: readonly number[];
  readonly jobs: readonly string[];
  /** No group of theirs comes before this one. */
  readonly firstId: number;
}

export function runInfo({ tasks, startedAt }: Run): RunInfo {
  const [{ id, header, spec }] = tasks;
  const { priority, job } = header;
  const first = { id, priority, job, module: nameOf(spec.module), database: spec.database };
  return { ...first, tasks: tasks.length, startedAt: new Date(startedAt).toISOString() };
}

/** Shows this host's runs to the others, and keeps the queue told of theirs. */
export class OtherRuns {
  private readonly leases: Leases<RunLease>;
  private started = 0;

  /** A run also ends when its host is evicted. Its unfinished tasks are then free again. */
  constructor(queue: TaskQueue, onEnd: (lease: RunLease) => void) {
    this.leases = queue.hosts.leases<RunLease>("run", (now, before) => {
      if (now) queue.countElsewhere(now.ids, 1);
      if (!before) return;
      queue.countElsewhere(before.ids, -1);
      onEnd(before);
    });
  }

  get all(): RunLease[] {
    return [...this.leases.others.values()];
  }

  /** Call it in the turn that took the tasks. Returns the function to call when the run has ended. */
  show(run: Run): () => void {
    const { tasks } = run;
    const name = ++this.started;
    this.leases.hold(name, () => ({
      info: runInfo(run),
      ids: tasks.map(({ id }) => id),
      jobs: [...new Set(tasks.map(({ header }) => header.job))],
      firstId: Math.min(...tasks.map(({ header }) => header.firstId)),
    }));
    return () => this.leases.release(name);
  }
}
