import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

export type Command = readonly string[];

export interface Measurement {
  readonly seconds: number;
  /** The most anonymous resident memory seen in the process and its descendants together; 0 without /proc. */
  readonly peakMegabytes: number;
  readonly output: string;
  readonly log: string;
}

const SAMPLE_MILLISECONDS = 50;

function anonymousKilobytes(pid: string): number {
  try {
    const own = Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children.reduce((sum, child) => sum + anonymousKilobytes(child), own);
  } catch {
    return 0;
  }
}

/** Runs a whole command, from the start of its process to the end. */
export async function measure([program, ...args]: Command): Promise<Measurement> {
  const start = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  let peak = 0;
  const sample = () => (peak = Math.max(peak, anonymousKilobytes(String(child.pid))));
  const sampler = setInterval(sample, SAMPLE_MILLISECONDS).unref();
  const [output, log, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  const seconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  if (status !== 0)
    throw new Error(`${program} ${args.join(" ").slice(0, 500)} failed:\n${log.slice(-2000)}`);
  return { seconds, peakMegabytes: peak / 1024, output: output.trim(), log };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
