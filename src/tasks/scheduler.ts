import { closedError, PARTS_AT_ONCE } from "../pool/pool.ts";
import type { Demand } from "./demand.ts";
import type { QueueNews } from "./edit.ts";
import { Lane, type Run } from "./lane.ts";
import type { Ticket } from "./ledger.ts";
import { OtherRuns, type RunInfo, runInfo, type RunLease } from "./other-runs.ts";
import { Pace } from "./pace.ts";
import type { TaskQueue } from "./queue.ts";
import { PRIORITIES, type Priority } from "./spawn.ts";
import { jobsPromisedByOthers, PROMISED } from "./stage.ts";
import { statusOf, type TaskStatus } from "./status.ts";
import type { GroupPlace, Task, TaskGroup } from "./task.ts";

const MAX_BATCH_LENGTH = 1024 * 1024;

/** Tasks that are still there when a run ends go back to the queue. If a run fails, the scheduler halts. */
export interface Runner {
  /** The slots of each priority. */
  readonly threads: number;
  runAlone(task: Task): Promise<void>;
  /** Nothing of it counts unless `turn` gives true. It tells `pass` whether every task has been accepted. */
  runBatch(tasks: readonly Task[], turn: Promise<boolean>, pass: (whole: boolean) => void): Promise<void>;
}

/** A statement's wait for a task. */
export interface Awaited extends Ticket {
  readonly priority: Priority;
  /** Called whenever the task may have ended. */
  readonly check: () => void;
}

/** Starts the queued tasks that are in demand, in queue order, as slots come free. */
export class Scheduler {
  readonly pace = new Pace();
  readonly demands = new Set<Demand>();
  /** These start at once, wherever they are in the queue. */
  readonly awaited = new Set<Awaited>();
  readonly status: () => TaskStatus;
  private readonly queue: TaskQueue;
  private readonly otherRuns: OtherRuns;
  private readonly runner: Runner;
  private readonly lanes: Record<Priority, Lane> = { higher: new Lane(), normal: new Lane() };
  private holds = 0;
  private halted: Error | undefined;

  constructor(queue: TaskQueue, runner: Runner) {
    this.queue = queue;
    this.runner = runner;
    this.otherRuns = new OtherRuns(queue, (lease) => this.noticeEnd(lease));
    this.status = statusOf(queue, this.lanes, this.otherRuns);
    queue.hosts.onWrite((records) => {
      if (records.some(({ key }) => key[0] === PROMISED)) queueMicrotask(this.dispatch);
    });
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

  /** Whether no task that it wants is queued, delayed or running. */
  isMet(demand: Demand): boolean {
    if (this.halted) return true;
    if (this.holds > 0 || this.otherRuns.all.some(({ jobs }) => jobs.some(demand.covers))) return false;
    const isWanted = ({ header }: Task | TaskGroup): boolean => demand.covers(header.job);
    for (const priority of PRIORITIES) {
      for (const run of this.lanes[priority].runs) if (run.tasks.some(isWanted)) return false;
    }
    for (const edit of this.queue.pending) if (edit.added.some(isWanted)) return false;
    if (PRIORITIES.some((priority) => demand.firstFree(this.queue, priority))) return false;
    if (jobsPromisedByOthers(this.queue).some(demand.covers)) return false;
    return this.queue.delayed(demand.covers).next().done === true;
  }

  whenMet(demand: Demand): Promise<void> {
    return new Promise((resolve, reject) => {
      demand.waiters.push({ resolve, reject });
      this.dispatch();
    });
  }

  /** Call it when edits are durable. */
  notice(news: readonly QueueNews[]): void {
    for (const demand of this.demands) {
      for (const each of news) {
        demand.count(each);
        for (const place of each.added) demand.notice(place);
      }
    }
    for (const awaited of this.awaited) {
      const holds = ({ firstId, size }: GroupPlace): boolean =>
        awaited.id >= firstId && awaited.id < firstId + size;
      if (news.some(({ reduced }) => reduced.some(holds))) this.attend(awaited);
    }
    this.dispatch();
  }

  /** Starts a task that is waited for, unless it has started, or is delayed. */
  attend(awaited: Awaited): void {
    const { hosts } = this.queue;
    const { priority, firstId, id } = awaited;
    const task = this.halted ? undefined : this.queue.find(priority, firstId, id);
    if (!task) return awaited.check();
    if (task.isRunning) return;
    if (hosts.hasTurn) this.startAlone(task, "borrowing");
    else hosts.onTurn(() => this.awaited.has(awaited) && this.attend(awaited));
  }

  /** Starts nothing while the action lasts. */
  async holding<Value>(action: () => Promise<Value>): Promise<Value> {
    this.holds++;
    try {
      return await action();
    } finally {
      this.holds--;
      this.dispatch();
    }
  }

  readonly dispatch = (): void => {
    try {
      if (!this.halted && !this.queue.totals.paused && this.holds === 0) {
        for (const priority of PRIORITIES) while (this.fillSlot(priority));
      }
      for (const demand of this.demands) {
        if (demand.waiters.length > 0 && this.isMet(demand)) this.wake(demand);
      }
    } catch (error) {
      this.halt(error as Error);
    }
  };

  /** Starts no more tasks, and fails whoever waits for some. */
  halt(reason: Error): void {
    this.halted ??= reason;
    for (const demand of this.demands) this.wake(demand);
  }

  /** Those of every host. */
  listRuns(): RunInfo[] {
    const own = PRIORITIES.flatMap((priority) => Array.from(this.lanes[priority].runs, runInfo));
    return [...own, ...this.otherRuns.all.map(({ info }) => info)];
  }

  private noticeEnd({ info: { priority }, ids, jobs, firstId }: RunLease): void {
    for (const demand of this.demands) for (const job of jobs) demand.notice({ job, priority, firstId });
    for (const awaited of this.awaited) if (ids.includes(awaited.id)) this.attend(awaited);
    this.dispatch();
  }

  private wake(demand: Demand): void {
    for (const { resolve, reject } of demand.waiters.splice(0)) {
      if (this.halted) reject(this.halted);
      else resolve();
    }
  }

  private fillSlot(priority: Priority): boolean {
    const lane = this.lanes[priority];
    const { threads } = this.runner;
    if (lane.isCut || lane.batches === PARTS_AT_ONCE || lane.slotsInUse >= threads) return false;
    const first = this.firstFree(priority)?.peek();
    if (!first) return false;
    if (!this.queue.hosts.hasTurn) return (this.queue.hosts.onTurn(this.dispatch), false);
    // With one thread, each task must see the updates of the one before.
    const batch = threads > 1 ? this.takeBatch(first) : [];
    if (batch.length > 1 || (batch.length === 1 && lane.batches > 0)) this.startBatch(lane, batch);
    // Batches may yet hand tasks back, and those come first.
    else if (lane.batches > 0) return false;
    else this.startAlone(first, "alone");
    return true;
  }

  private firstFree(priority: Priority): TaskGroup | undefined {
    let first: TaskGroup | undefined;
    for (const demand of this.demands) {
      const group = demand.firstFree(this.queue, priority);
      if (group && (!first || group.header.firstId < first.header.firstId)) first = group;
    }
    return first;
  }

  /** The short tasks at the head of the queue. */
  private takeBatch(first: Task): Task[] {
    const { priority, limits } = first.header;
    const batch: Task[] = [];
    let share = 0;
    let length = 0;
    for (let task: Task | undefined = first; task?.header.limits.megabytes === limits.megabytes;) {
      const size = this.pace.batchSize(task);
      if (size === 1) break;
      this.queue.take(task);
      batch.push(task);
      if ((share += 1 / size) >= 1 || (length += task.line.length) > MAX_BATCH_LENGTH) break;
      task = task.group.peek() ?? this.firstFree(priority)?.peek();
    }
    return batch;
  }

  private startAlone(task: Task, kind: Run["kind"]): void {
    this.queue.take(task);
    this.start({ tasks: [task], kind, startedAt: Date.now() }, () => this.runner.runAlone(task));
  }

  private startBatch(lane: Lane, tasks: readonly Task[]): void {
    const turn = lane.batches++ === 0 ? Promise.resolve(true) : lane.turn;
    let pass: (whole: boolean) => void;
    lane.turn = new Promise((resolve) => (pass = resolve));
    this.start({ tasks, kind: "batch", startedAt: Date.now() }, () =>
      this.runner.runBatch(tasks, turn, (whole) => {
        lane.isCut ||= !whole;
        pass(whole);
      }),
    );
  }

  private start(run: Run, work: () => Promise<void>): void {
    const lane = this.lanes[run.tasks[0].header.priority];
    const hide = this.otherRuns.show(run);
    lane.runs.add(run);
    work().then(
      () => {
        hide();
        this.end(lane, run);
      },
      (error: Error) => this.halt(error),
    );
  }

  private end(lane: Lane, run: Run): void {
    const unfinished = run.tasks.filter((task) => task.group.taken.get(task.index) === task);
    lane.runs.delete(run);
    if (run.kind === "batch" && --lane.batches === 0) lane.isCut = false;
    lane.countEnded(run.tasks.length - unfinished.length);
    for (const { group, index } of unfinished) {
      group.giveBack(index);
      this.queue.letGo(group);
      for (const demand of this.demands) demand.notice(group.header);
    }
    this.dispatch();
  }
}
