import { availableParallelism } from "node:os";
import { CoppiceError } from "../model/errors.ts";
import { type Assignment, EvaluatorProcess } from "./evaluator-process.ts";
import { discardSpare } from "./launch.ts";

/**
 * Urgent work goes ahead of normal work. Background work never waits, and has evaluators of its
 * own, so that it does not take one whose caches are warm from a chain of requests.
 */
export type Urgency = "urgent" | "normal" | "background";

export const CORES = availableParallelism();
/** The parts of a bulk job to have under way: an evaluator is free while its commit is synced. */
export const PARTS_AT_ONCE = CORES + 1;
/** Most of so many sleep, or wait for one another. */
const MAX_EVALUATORS = 600;
const MAX_COMPUTING = 64;
/** A request that has run for this long no longer keeps others from starting. */
const LONG_MILLISECONDS = 400;
/** Urgent work waits this long for an evaluator that is doing normal work. */
const PATIENCE_MILLISECONDS = 25;
/** Longer than the usual gaps within a job. */
const IDLE_MILLISECONDS = 5000;
/** V8 seldom gives memory back, so an evaluator that has grown past this is replaced. */
const BLOATED_MEGABYTES = 512;

/** How a request is to be fitted in among others. */
export interface Standing {
  readonly urgency: Urgency;
  /** Names the parts of one job that only compute. More evaluators than cores would only be more to warm up. */
  readonly team?: string;
}

interface Waiter extends Standing {
  readonly megabytes: number;
  readonly since: number;
  readonly resolve: (evaluator: EvaluatorProcess) => void;
  readonly reject: (reason: unknown) => void;
}

interface Idle {
  readonly evaluator: EvaluatorProcess;
  readonly background: boolean;
  readonly retirement: NodeJS.Timeout;
}

/** Evaluator processes, started on demand: about one for each core, and more while those are held up. */
export class Pool {
  private readonly all = new Set<EvaluatorProcess>();
  private readonly inForeground = new Map<EvaluatorProcess, Standing & { since: number }>();
  /** The most recently used is last. */
  private readonly idle: Idle[] = [];
  private readonly waiters: Waiter[] = [];
  private patience: NodeJS.Timeout | undefined;
  private closed = false;

  /** Lends an evaluator for one request, which is made only when that evaluator is ready for it. */
  async run(standing: Standing, assignment: Assignment, makeRequest: () => unknown): Promise<unknown> {
    if (this.closed) throw closedError();
    const evaluator = await this.acquire(assignment.limits.megabytes, standing);
    try {
      return await evaluator.run(assignment, makeRequest());
    } finally {
      this.release(evaluator, standing.urgency === "background");
    }
  }

  /** Ends every evaluator, and fails the requests that are running or waiting. */
  async close(): Promise<void> {
    this.closed = true;
    discardSpare();
    clearTimeout(this.patience);
    for (const waiter of this.waiters.splice(0)) waiter.reject(closedError());
    for (const { retirement } of this.idle.splice(0)) clearTimeout(retirement);
    for (const evaluator of this.all) evaluator.kill(closedError());
    await Promise.all([...this.all].map((evaluator) => evaluator.exited));
  }

  private acquire(megabytes: number, { urgency, team }: Standing): Promise<EvaluatorProcess> {
    if (urgency === "background")
      return Promise.resolve(this.takeIdle(megabytes, true) ?? this.start(megabytes));
    return new Promise((resolve, reject) => {
      const place = urgency === "urgent" ? this.waiters.findIndex((other) => other.urgency === "normal") : -1;
      this.waiters.splice(place < 0 ? this.waiters.length : place, 0, {
        megabytes,
        urgency,
        team,
        since: performance.now(),
        resolve,
        reject,
      });
      this.dispatch();
    });
  }

  private release(evaluator: EvaluatorProcess, background: boolean): void {
    this.inForeground.delete(evaluator);
    if (evaluator.usedMegabytes > BLOATED_MEGABYTES) evaluator.kill();
    if (evaluator.alive) {
      const retirement = setTimeout(() => evaluator.kill(), IDLE_MILLISECONDS).unref();
      this.idle.push({ evaluator, background, retirement });
    }
    this.dispatch();
  }

  private dispatch(): void {
    for (;;) {
      const index = this.waiters.findIndex(({ team }) => team === undefined || this.hasRoom(team));
      if (index < 0) break;
      const waiter = this.waiters[index];
      const evaluator =
        this.takeIdle(waiter.megabytes, false) ?? (this.mayStart(waiter) && this.start(waiter.megabytes));
      if (!evaluator) break;
      this.waiters.splice(index, 1);
      this.inForeground.set(evaluator, {
        urgency: waiter.urgency,
        team: waiter.team,
        since: performance.now(),
      });
      waiter.resolve(evaluator);
    }
    if (this.waiters.length > 0 && this.isGridlocked) this.waiters.shift()?.reject(gridlockError());
    if (this.waiters.length === 0) return;
    this.patience ??= setTimeout(() => {
      this.patience = undefined;
      this.dispatch();
    }, PATIENCE_MILLISECONDS);
  }

  private get isGridlocked(): boolean {
    return this.all.size >= MAX_EVALUATORS && [...this.all].every(({ state }) => state === "waiting");
  }

  private hasRoom(team: string): boolean {
    let computing = 0;
    for (const [{ isResting }, lent] of this.inForeground) if (lent.team === team && !isResting) computing++;
    return computing < CORES;
  }

  /** Each long request lets one more start beside it, so their number doubles until all that wait have started. */
  private mayStart({ urgency, since }: Waiter): boolean {
    const now = performance.now();
    const overtakes = urgency === "urgent" && now - since >= PATIENCE_MILLISECONDS;
    let [computing, short, long] = [0, 0, 0];
    for (const [{ isResting, readyAt }, lent] of this.inForeground) {
      if (isResting) continue;
      computing++;
      if (now - Math.max(lent.since, readyAt) >= LONG_MILLISECONDS) long++;
      else if (!overtakes || lent.urgency === "urgent") short++;
    }
    return this.all.size < MAX_EVALUATORS && computing < MAX_COMPUTING && short < Math.max(CORES, long);
  }

  private takeIdle(megabytes: number, background: boolean): EvaluatorProcess | undefined {
    const index = this.idle.findLastIndex(
      (idle) =>
        idle.background === background && idle.evaluator.alive && idle.evaluator.megabytes === megabytes,
    );
    return index < 0 ? undefined : this.removeIdle(index);
  }

  private removeIdle(index: number): EvaluatorProcess {
    const [{ evaluator, retirement }] = this.idle.splice(index, 1);
    clearTimeout(retirement);
    return evaluator;
  }

  private start(megabytes: number): EvaluatorProcess {
    const evaluator = new EvaluatorProcess(megabytes, () => this.dispatch());
    this.all.add(evaluator);
    void evaluator.exited.then(() => {
      this.all.delete(evaluator);
      const index = this.idle.findIndex((idle) => idle.evaluator === evaluator);
      if (index >= 0) this.removeIdle(index);
    });
    return evaluator;
  }
}

function gridlockError(): CoppiceError {
  return new CoppiceError(
    "XDMP-MAXTASKS",
    `${MAX_EVALUATORS} requests are waiting for others, and no more can start`,
  );
}

export function closedError(): CoppiceError {
  return new CoppiceError("COPPICE-CLOSED", "The database was closed");
}
