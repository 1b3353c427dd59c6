import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { Session } from "../host/session.ts";
import { asCoppiceError } from "../pool/error-report.ts";
import { limitsOf } from "../pool/limits.ts";
import { jobError } from "./errors.ts";
import { exactJson } from "./exact-json.ts";
import { runInto } from "./into.ts";
import { type Job, parseJob, type Plan, planOf } from "./job.ts";
import { type RunContext, runPlan } from "./run.ts";

export interface MrsqlOptions extends Pick<RunContext, "drivers" | "signal" | "onProgress" | "onLog"> {
  /** The data folder, for a job with `xquery` or `into`. */
  readonly data?: string;
  /** `Documents` by default. */
  readonly database?: string;
  /** In seconds. 600 by default. */
  readonly timeLimit?: number;
  /** In megabytes. 2048 by default. */
  readonly memoryLimit?: number;
  /** Gets each line of JSON Lines output as a value, and nothing is collected. The job waits for a promise. */
  readonly onResult?: (result: unknown) => unknown;
}

export async function runJob(job: Job | string, options: MrsqlOptions): Promise<unknown> {
  const { data, database = "Documents", onResult } = options;
  const plan = await planFor(job).catch((error: unknown) => Promise.reject(asCoppiceError(error)));
  if (!data && (plan.into || "code" in plan.source)) {
    throw jobError('A job with "xquery" or "into" needs the option `data`, the data folder');
  }
  const session = new Session({ folder: data ?? ".", database, runTasks: "none" });
  const context = { ...options, session, limits: limitsOf(options) };
  try {
    if (plan.into) return await runInto(plan, plan.into, context);
    if (onResult) return await stream(plan, context, onResult);
    const pieces: Buffer[] = [];
    await runPlan({ ...plan, format: "json" }, context, (bytes) => Promise.resolve(void pieces.push(bytes)));
    return exactJson.parse(Buffer.concat(pieces).toString());
  } finally {
    await session.close();
  }
}

async function planFor(job: Job | string): Promise<Plan> {
  if (typeof job !== "string") return planOf(job, { name: "job", folder: resolve() });
  return planOf(parseJob(await readFile(job), job), { name: job, folder: resolve(dirname(job)) });
}

async function stream(
  plan: Plan,
  context: RunContext,
  onResult: (result: unknown) => unknown,
): Promise<void> {
  await runPlan({ ...plan, format: "jsonl" }, context, async (bytes) => {
    for (const line of bytes.toString().slice(0, -1).split("\n")) await onResult(exactJson.parse(line));
  });
}
