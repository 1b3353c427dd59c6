import { hostname } from "node:os";
import type { Lane } from "./lane.ts";
import type { OtherRuns } from "./other-runs.ts";
import type { TaskQueue } from "./queue.ts";
import type { Priority } from "./spawn.ts";

export interface PriorityStatus {
  /** With those that wait for a delay to pass. */
  readonly queued: number;
  readonly running: number;
  readonly done: number;
  readonly failed: number;
  /** Tasks finished per second, over the last few seconds. */
  readonly rate: number;
}

interface HostStatus {
  /** Its machine's name and the id of its process. */
  readonly name: string;
  readonly running: number;
  readonly rate: number;
}

export interface TaskStatus extends Readonly<Record<Priority, PriorityStatus>> {
  readonly paused: boolean;
  /** This one first. The figures of the others are up to a second old. */
  readonly hosts: readonly HostStatus[];
}

interface Report extends Record<Priority, number> {
  readonly name: string;
  readonly running: number;
}

const rounded = (rate: number): number => Math.round(rate * 10) / 10;

/** Returns the function that counts the tasks of all hosts. */
export function statusOf(
  queue: TaskQueue,
  lanes: Record<Priority, Lane>,
  otherRuns: OtherRuns,
): () => TaskStatus {
  const name = `${hostname()}:${process.pid}`;
  const { higher, normal } = lanes;
  const own = (): Report => ({
    name,
    running: higher.running + normal.running,
    higher: higher.rate,
    normal: normal.rate,
  });
  const others = queue.hosts.reports("tasks", own);
  return () => {
    const reports = [own(), ...others().filter((report) => report !== undefined)];
    const ofPriority = (priority: Priority): PriorityStatus => {
      const { unfinished, done, failed } = queue.totals[priority];
      const runs =
        lanes[priority].running + otherRuns.all.filter(({ info }) => info.priority === priority).length;
      // A lease outlasts its task by a moment.
      const running = Math.min(runs, unfinished);
      const rate = rounded(reports.reduce((sum, report) => sum + report[priority], 0));
      return { queued: unfinished - running, running, done, failed, rate };
    };
    return {
      higher: ofPriority("higher"),
      normal: ofPriority("normal"),
      paused: queue.totals.paused ?? false,
      hosts: reports.map((each) => ({
        name: each.name,
        running: each.running,
        rate: rounded(each.higher + each.normal),
      })),
    };
  };
}
