import { setTimeout as delay } from "node:timers/promises";
import type { Session } from "../host/session.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Limits } from "../pool/limits.ts";
import { Pool } from "../pool/pool.ts";
import type { Driver } from "./driver.ts";
import { evaluate } from "./evaluate.ts";
import type { Plan } from "./job.ts";
import type { JobCalls, Progress, Shape } from "./protocol.ts";
import { RowQueue } from "./row-queue.ts";
import { sqlRows, xqueryRows } from "./sources.ts";

/** How long a source that was stopped gets to hang up. */
const HANG_UP_MILLISECONDS = 1000;
const LIMIT_CODES = ["XDMP-EXTIME", "XDMP-MEMORY"];

export interface RunContext {
  /** Touched only by a job with `xquery` or `into`. */
  readonly session: Session;
  readonly limits: Limits;
  readonly drivers?: Readonly<Record<string, Driver>>;
  readonly signal?: AbortSignal;
  /** Gets the number of rows mapped so far, ten times a second. */
  readonly onProgress?: (rows: number) => void;
  /** Gets what the functions pass to `console.log`. */
  readonly onLog?: (text: string) => void;
}

/** Fetches and maps at the same time. The first failure of either ends both. */
export async function runPlan(plan: Plan, context: RunContext, output: JobCalls["output"]): Promise<Shape> {
  const { session, limits, drivers, onProgress, onLog } = context;
  const { source: from, functions, decimals, timezone, format } = plan;
  const evaluators = { pool: new Pool(), limits };
  const ending = new AbortController();
  const signal = context.signal ? AbortSignal.any([context.signal, ending.signal]) : ending.signal;
  const queue = new RowQueue(signal);
  let fetching: Promise<void> | undefined;
  let progress: Progress | undefined;
  const calls: Partial<JobCalls> = {
    take: () => queue.take(),
    output,
    log: onLog,
    progress(latest) {
      progress = latest;
      onProgress?.(latest.rows);
    },
  };
  try {
    const { source, postgres } =
      "sql" in from ? await sqlRows(from, evaluators, session, drivers) : xqueryRows(from, session, limits);
    signal.throwIfAborted();
    const request = {
      kind: "mapReduce",
      input: { functions, decimals, timezone, format, postgres },
    } as const;
    const mapping = evaluate(evaluators, request, calls, signal).catch((error: unknown) => {
      if (error instanceof CoppiceError && LIMIT_CODES.includes(error.code))
        error.message += ` ${stageOf(progress)}`;
      throw error;
    });
    fetching = source?.((chunk) => queue.send(chunk), signal).then(() => queue.end());
    return (await Promise.all([mapping, fetching]))[0];
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    ending.abort();
    const hungUp = Promise.race([fetching, delay(HANG_UP_MILLISECONDS, undefined, { ref: false })]);
    await Promise.allSettled([evaluators.pool.close(), hungUp]);
  }
}

function stageOf(progress: Progress | undefined): string {
  if (!progress) return "before the first row came";
  return progress.isMapped
    ? "after every row was mapped"
    : `while mapping row ${progress.rows + 1} or a later one`;
}
