import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Session } from "../host/session.ts";
import { parseJob, type Plan, planOf } from "../mrsql/job.ts";
import { type RunContext, runPlan } from "../mrsql/run.ts";
import { type LimitOptions, limitsFrom } from "./module-options.ts";
import { ProgressBar } from "./progress-bar.ts";
import { counted, print, printJson, say } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

/** Cut short, JSON lacks its closing bracket. JSON Lines would look complete, so it gets this, which is no JSON. */
const UNFINISHED_LINE = "[incomplete\n";

interface MrsqlFlags extends DataOptions, LimitOptions {
  readonly jsonl?: boolean;
}

export async function mrsql(file: string, flags: MrsqlFlags): Promise<void> {
  const limits = limitsFrom(flags);
  const name = file === "-" ? "<stdin>" : file;
  const job = parseJob(file === "-" ? await buffer(process.stdin) : readFileSync(file), name);
  const plan = planOf(job, { name, folder: resolve(dirname(file)) });
  const bar = new ProgressBar();
  const work = async (session: Session): Promise<void> => {
    const context = { session, limits, signal: session.signal, ...reporters(bar) };
    try {
      if (!plan.into)
        return await printOutput(flags.jsonl ? { ...plan, format: "jsonl" } : plan, context, bar);
      const { runInto } = await import("../mrsql/into.ts");
      await printJson(await runInto(plan, plan.into, context).finally(() => bar.clear()));
    } finally {
      bar.clear();
    }
  };
  await withSession(flags, "none", work, "The job is incomplete. Run it again from the start.");
}

function reporters(bar: ProgressBar): Pick<RunContext, "onProgress" | "onLog"> {
  return {
    onProgress(rows) {
      if (bar.isVisible) bar.drawText(`${counted(rows, "row")} in ${process.uptime().toFixed(1)} s`);
    },
    onLog(text) {
      bar.clear();
      say(text);
    },
  };
}

async function printOutput(plan: Plan, context: RunContext, bar: ProgressBar): Promise<void> {
  const readerGone = new Error();
  let hasPrinted = false;
  try {
    await runPlan(plan, context, async (bytes) => {
      if (process.stdout.isTTY) bar.clear();
      hasPrinted = true;
      if (!(await print(bytes))) throw readerGone;
    });
  } catch (error) {
    if (error === readerGone) return;
    if (hasPrinted) await print(plan.format === "jsonl" ? UNFINISHED_LINE : "\n");
    throw error;
  }
}
