import { serverProperties } from "../../database/config/configuration.ts";
import type { ServerProperties } from "../../database/config/server-properties.ts";
import type { Limits } from "../../pool/limits.ts";
import { closedError } from "../../pool/pool.ts";
import { Delays } from "../../tasks/delays.ts";
import { TaskQueue } from "../../tasks/queue.ts";
import { type Runner, Scheduler } from "../../tasks/scheduler.ts";
import { recoverStages } from "../../tasks/stage.ts";
import type { Task } from "../../tasks/task.ts";
import { nameOf } from "../../xquery/runnable.ts";
import type { RequestState, ServerState } from "../../xquery/task-services.ts";
import type { Host } from "../host.ts";
import type { StatementInput } from "../requests.ts";
import type { Work } from "../work.ts";
import type { TaskCalls } from "./calls.ts";
import { runBatch } from "./run-batch.ts";
import { runTask } from "./run-task.ts";
import { Schedules } from "./schedules.ts";
import { type Parent, Spawner } from "./spawner.ts";

/** A run may fill this share of the queue's free room unasked, so that runs side by side cannot overfill it. */
const ROOM_SHARE = 1 / 64;
/** The ids below it are those of tasks. */
const FIRST_REQUEST_ID = 2 ** 50;

/** A run of a request that is under way in an evaluator. */
interface RunningRequest {
  readonly state: RequestState;
  readonly spawner: Spawner;
  readonly cancel: () => unknown;
  readonly calls: Omit<TaskCalls, "batchStarted">;
}

/** A host's queue, and all that works it off. */
export class TaskServer implements Runner {
  readonly queue: TaskQueue;
  readonly scheduler: Scheduler;
  readonly schedules: Schedules;
  properties: ServerProperties;
  private readonly host: Host;
  private readonly delays: Delays;
  private readonly requests = new Set<RunningRequest>();
  private recovery = Promise.resolve();
  private lastRequestId = FIRST_REQUEST_ID;
  private readonly runs = new Map<AbortController, readonly Task[]>();

  constructor(host: Host) {
    const { store, committer } = host;
    this.host = host;
    this.properties = serverProperties(committer.configuration);
    this.queue = new TaskQueue(store, committer);
    this.scheduler = new Scheduler(this.queue, this);
    this.delays = new Delays(this.queue, (error) => this.scheduler.halt(error));
    this.schedules = new Schedules(this, (message) => host.report(message));
    this.queue.onNews = (news) => {
      for (const each of news) this.delays.notice(each);
      this.scheduler.notice(news);
      this.schedules.notice();
    };
    this.queue.onCancelled = (cancelled) => this.stop((task) => task === cancelled);
    store.hosts.onLeave(() => this.recoverOthers());
    committer.onConfigured(() => {
      this.properties = serverProperties(committer.configuration);
      this.schedules.check();
      this.scheduler.dispatch();
    });
  }

  get threads(): number {
    return this.properties.threads;
  }

  /** How many spawns a run may make before it asks for `room`. */
  get firstRoom(): number {
    return Math.floor((this.properties["queue-size"] - this.queue.unfinished) * ROOM_SHARE);
  }

  private get room(): number {
    const { higher, normal } = this.scheduler.status();
    let free = this.properties["queue-size"] - higher.queued - normal.queued;
    for (const { spawner } of this.requests) free -= spawner.heldCount;
    return Math.ceil(free * ROOM_SHARE);
  }

  private get state(): ServerState {
    const { higher, normal } = this.scheduler.status();
    return {
      threads: this.threads,
      queued: higher.queued + normal.queued,
      queueLimit: this.properties["queue-size"],
      rate: higher.rate + normal.rate,
      requests: Array.from(this.requests, ({ state }) => state),
    };
  }

  parentOf({ job, name, request, taskId, hasLedger, onLedger }: Work): Parent {
    return {
      job,
      limits: request.limits,
      parent: name,
      hasLedger,
      onLedger,
      id: taskId ?? ++this.lastRequestId,
    };
  }

  /** Call it before each run of a request, and `leave` after. */
  enter({ request, job, name, taskId, cancel }: Work, parent: Parent): RunningRequest {
    const { kind, input, database, limits } = request;
    const module = kind === "statement" ? nameOfStatement(input as StatementInput) : kind;
    const isTask = taskId !== undefined;
    const state = {
      id: parent.id,
      job,
      isTask,
      module,
      database,
      startedAt: Date.now(),
      timeLimit: limits.seconds,
    };
    const spawner = new Spawner(this, parent);
    const calls: RunningRequest["calls"] = {
      posted: (lines) => spawner.receive(lines),
      flushSpawns: (how) => spawner.flush(how).then(() => this.room),
      awaitResult: (ordinal) =>
        spawner.result(ordinal, (task, wait) => this.host.waits.waitFor(name, wait, task)),
      ownRequest: () => state,
      // The caller expects to see the tasks that it has spawned.
      serverState: () => spawner.flushed.then(() => this.state),
      cancelRequest: async (id) =>
        void (await [...this.requests].find((each) => each.state.id === id)?.cancel()),
    };
    const running = { state, spawner, cancel, calls };
    this.requests.add(running);
    return running;
  }

  leave(running: RunningRequest): Promise<void> {
    this.requests.delete(running);
    return running.spawner.close();
  }

  limitsOf({ spec, header: { limits } }: Task): Limits {
    return {
      ...limits,
      seconds: spec.timeLimit ?? limits.taskSeconds ?? this.properties["default-time-limit"],
    };
  }

  runAlone(task: Task): Promise<void> {
    return this.stoppable([task], (signal) => runTask(this.host, task, signal));
  }

  runBatch(tasks: readonly Task[], turn: Promise<boolean>, pass: (whole: boolean) => void): Promise<void> {
    return this.stoppable(tasks, (signal) => runBatch(this.host, tasks, { turn, pass, signal }));
  }

  /** Ends the runs that have such a task. Their tasks stay queued. */
  stop(matches: (task: Task) => boolean): void {
    for (const [controller, tasks] of this.runs) if (tasks.some(matches)) controller.abort(closedError());
  }

  close(): void {
    this.scheduler.halt(closedError());
    this.delays.stop();
    this.schedules.stop();
    this.stop(() => true);
  }

  /** One recovery at a time, since a commit does not see those that share its write. */
  private recoverOthers(): void {
    const earlier = this.recovery;
    this.recovery = this.scheduler
      .holding(() => earlier.then(() => recoverStages(this.queue, true)))
      .catch((error: Error) => this.scheduler.halt(error));
  }

  /** Settles what earlier hosts left. Call it before any request runs. */
  recover(): Promise<void> {
    return (this.recovery = recoverStages(this.queue, false));
  }

  private async stoppable(
    tasks: readonly Task[],
    run: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const controller = new AbortController();
    this.runs.set(controller, tasks);
    try {
      await run(controller.signal);
    } catch (error) {
      if (error !== controller.signal.reason) throw error;
    } finally {
      this.runs.delete(controller);
    }
  }
}

function nameOfStatement({ module }: StatementInput): string {
  return "operation" in module ? module.operation : nameOf(module);
}
