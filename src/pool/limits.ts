import { readFileSync } from "node:fs";
import { CoppiceError } from "../model/errors.ts";
import { DEFAULT_MEMORY_MEGABYTES } from "./launch.ts";

export interface Limits {
  readonly seconds: number;
  readonly megabytes: number;
  /** For the tasks that it spawns, and theirs. By default the task server's configuration decides. */
  readonly taskSeconds?: number;
}

export const DEFAULT_LIMITS: Limits = { seconds: 600, megabytes: DEFAULT_MEMORY_MEGABYTES };

/** For our own work, whose length depends on the amount of data. */
export const NO_TIME_LIMIT: Limits = { ...DEFAULT_LIMITS, seconds: Infinity };

/** An evaluator needs about this much to start. */
const MIN_MEGABYTES = 64;

/** Checks the limits that a user has given, and fills in the others. */
export function limitsOf(given: { readonly timeLimit?: number; readonly memoryLimit?: number }): Limits {
  const { timeLimit: seconds = DEFAULT_LIMITS.seconds, memoryLimit: megabytes = DEFAULT_LIMITS.megabytes } =
    given;
  if (!Number.isFinite(seconds) || seconds <= 0) {
    throw new CoppiceError("XDMP-ARG", "The time limit must be a positive number of seconds");
  }
  if (!Number.isSafeInteger(megabytes) || megabytes < MIN_MEGABYTES) {
    throw new CoppiceError(
      "XDMP-ARG",
      `The memory limit must be a whole number of megabytes, from ${MIN_MEGABYTES}`,
    );
  }
  return { seconds, megabytes, taskSeconds: given.timeLimit };
}

export function timeLimitError({ seconds }: Limits): CoppiceError {
  return new CoppiceError("XDMP-EXTIME", `The time limit of ${seconds} s was exceeded`);
}

export function unreadError({ seconds }: Limits): CoppiceError {
  return new CoppiceError("XDMP-EXTIME", `Nothing of the output was read for the time limit of ${seconds} s`);
}

export function memoryLimitError({ megabytes }: Limits): CoppiceError {
  return new CoppiceError("XDMP-MEMORY", `The memory limit of ${megabytes} MB was exceeded`);
}

/** Heap, buffers and stack, but not the mapped store. Only Linux tells; elsewhere this is 0. */
export function anonymousMegabytes(pid: number | undefined): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "latin1");
    return Number(/RssAnon:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
