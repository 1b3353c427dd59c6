import { closedError } from "../pool/pool.ts";
import type { TaskQueue } from "./queue.ts";
import { PRIORITIES, type Priority, type Task } from "./task.ts";

const SLOTS = 16;
/** The rate is an average that forgets at this pace. */
const RATE_SECONDS = 5;

export interface PriorityStatus {
  readonly queued: number;
  readonly running: number;
  readonly done: number;
  readonly failed: number;
  /** Tasks finished per second, over the last few seconds. */
  readonly rate: number;
}

export type TaskStatus = Readonly<Record<Priority, PriorityStatus>>;

/** Someone's wish to have the tasks of certain jobs run. */
export class Demand {
  readonly jobPrefix: string;
  /** Up to these ids, each task that is wanted has been started. */
  readonly cursors: Record<Priority, number>;
  readonly waiters: { resolve: () => void; reject: (error: unknown) => void }[] = [];

  /** No task that is wanted has an id of `afterId` or less. */
  constructor(jobPrefix: string, afterId: number) {
    this.jobPrefix = jobPrefix;
    this.cursors = { higher: afterId, normal: afterId };
  }

  covers(job: string): boolean {
    return job.startsWith(this.jobPrefix);
  }
}

class Lane {
  readonly running = new Map<number, Task>();
  private recent = 0;
  private recentAt = 0;

  get rate(): number {
    return (this.recent * Math.exp((this.recentAt - performance.now()) / 1000 / RATE_SECONDS)) / RATE_SECONDS;
  }

  finish(task: Task): void {
    this.running.delete(task.id);
    this.recent = this.rate * RATE_SECONDS + 1;
    this.recentAt = performance.now();
  }
}

/** Starts the queued tasks that are in demand, in queue order, as slots come free. */
export class Scheduler {
  private readonly queue: TaskQueue;
  private readonly run: (task: Task) => Promise<void>;
  private readonly demands = new Set<Demand>();
  private readonly lanes: Record<Priority, Lane> = { higher: new Lane(), normal: new Lane() };
  private halted: Error | undefined;

  /** `run` resolves when the task has left the queue. If it cannot bring that about, the scheduler halts. */
  constructor(queue: TaskQueue, run: (task: Task) => Promise<void>) {
    this.queue = queue;
    this.run = run;
  }

  add(demand: Demand): void {
    this.demands.add(demand);
    this.dispatch();
  }

  /** Tasks that have started go on. */
  remove(demand: Demand): void {
    this.demands.delete(demand);
    for (const { reject } of demand.waiters.splice(0)) reject(this.halted ?? closedError());
  }

  /** Whether no task that it wants is queued or running. */
  isMet(demand: Demand): boolean {
    if (this.halted) return true;
    const running = PRIORITIES.flatMap((priority) => [...this.lanes[priority].running.values()]);
    if (running.some((task) => demand.covers(task.job))) return false;
    return PRIORITIES.every((priority) => !this.peek(demand, priority));
  }

  whenMet(demand: Demand): Promise<void> {
    return new Promise((resolve, reject) => {
      demand.waiters.push({ resolve, reject });
      this.dispatch();
    });
  }

  /** Call it when tasks have been queued. */
  dispatch(): void {
    try {
      if (!this.halted) for (const priority of PRIORITIES) this.fillSlots(priority);
      for (const demand of this.demands) {
        if (demand.waiters.length > 0 && this.isMet(demand)) this.wake(demand);
      }
    } catch (error) {
      this.halt(error as Error);
    }
  }

  /** Starts no more tasks, and fails whoever waits for some. */
  halt(reason: Error): void {
    this.halted ??= reason;
    for (const demand of this.demands) this.wake(demand);
  }

  status(): TaskStatus {
    const statusOf = (priority: Priority): PriorityStatus => {
      const { unfinished, done, failed } = this.queue.counts(priority);
      const lane = this.lanes[priority];
      // A task holds its slot for a moment after it is counted as finished.
      const running = Math.min(lane.running.size, unfinished);
      return { queued: unfinished - running, running, done, failed, rate: Math.round(lane.rate * 10) / 10 };
    };
    return { higher: statusOf("higher"), normal: statusOf("normal") };
  }

  private wake(demand: Demand): void {
    for (const { resolve, reject } of demand.waiters.splice(0)) {
      if (this.halted) reject(this.halted);
      else resolve();
    }
  }

  private fillSlots(priority: Priority): void {
    const lane = this.lanes[priority];
    while (lane.running.size < SLOTS) {
      const task = this.takeFirst(priority);
      if (!task) return;
      lane.running.set(task.id, task);
      this.run(task).then(
        () => {
          lane.finish(task);
          this.dispatch();
        },
        (error: Error) => this.halt(error),
      );
    }
  }

  private takeFirst(priority: Priority): Task | undefined {
    let first: { task: Task; demand: Demand } | undefined;
    for (const demand of this.demands) {
      const task = this.peek(demand, priority);
      if (task && (!first || task.id < first.task.id)) first = { task, demand };
    }
    if (first) first.demand.cursors[priority] = first.task.id;
    return first?.task;
  }

  private peek(demand: Demand, priority: Priority): Task | undefined {
    const { running } = this.lanes[priority];
    const wanted = (id: number, job: string): boolean => demand.covers(job) && !running.has(id);
    const task = this.queue.next(priority, demand.cursors[priority], wanted);
    demand.cursors[priority] = task ? task.id - 1 : this.queue.mark.tasks;
    return task;
  }
}
