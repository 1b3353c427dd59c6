import type { QueueNews } from "./edit.ts";
import { noCounts, type TaskQueue } from "./queue.ts";
import type { Priority } from "./spawn.ts";
import type { GroupPlace, TaskGroup } from "./task.ts";

/** Someone's wish to have the tasks of certain jobs run. */
export class Demand {
  readonly jobPrefix: string;
  readonly waiters: { resolve: () => void; reject: (error: unknown) => void }[] = [];
  /** Of the tasks that it wants. */
  readonly counts = noCounts();
  /** No group before these ids has a task to hand out that is wanted. */
  private readonly cursors: Record<Priority, number>;

  /** No task that is wanted has an id of `afterId` or less. */
  constructor(jobPrefix: string, afterId: number) {
    this.jobPrefix = jobPrefix;
    this.cursors = { higher: afterId + 1, normal: afterId + 1 };
  }

  readonly covers = (job: string): boolean => job.startsWith(this.jobPrefix);

  firstFree(queue: TaskQueue, priority: Priority): TaskGroup | undefined {
    const from = this.cursors[priority];
    const group = from === Infinity ? undefined : queue.firstFree(priority, from, this.covers);
    this.cursors[priority] = group?.header.firstId ?? Infinity;
    return group;
  }

  count(news: QueueNews): void {
    for (const [job, { unfinished, done, failed }] of news.counted) {
      if (!this.covers(job)) continue;
      this.counts.unfinished += unfinished;
      this.counts.done += done;
      this.counts.failed += failed;
    }
  }

  /** The group has tasks to hand out, again or for the first time. */
  notice({ job, priority, firstId }: Pick<GroupPlace, "job" | "priority" | "firstId">): void {
    if (this.covers(job)) this.cursors[priority] = Math.min(this.cursors[priority], firstId);
  }
}
