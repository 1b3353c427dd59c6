import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

export type Command = readonly string[];

/** What a process and its descendants used together. Without /proc, only the seconds are known. */
export interface Usage {
  readonly seconds: number;
  readonly processorSeconds: number;
  /** The most anonymous resident memory seen. */
  readonly peakMegabytes: number;
}

export interface Measurement extends Usage {
  readonly output: string;
  readonly log: string;
}

/** Makes the answer of an output, which may be too long to keep. */
export type Reader = (output: AsyncIterable<Uint8Array>) => Promise<string>;

const SAMPLE_MILLISECONDS = 50;
const TICKS_PER_SECOND = 100;
/** A process that hangs uses no processor time, so it may last only this many times its limit. */
const PATIENCE = 10;

function family(pid: number): { pid: number; kilobytes: number; ticks: number }[] {
  try {
    const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const kilobytes = Number(/RssAnon:\s*(\d+)/.exec(read("status"))?.[1] ?? 0);
    const [user, system] = read("stat").split(") ")[1].split(" ").slice(11, 13).map(Number);
    const children = read(`task/${pid}/children`).split(" ").filter(Boolean).map(Number);
    return [{ pid, kilobytes, ticks: user + system }, ...children.flatMap(family)];
  } catch {
    return [];
  }
}

/** Watches a process of ours while it does some work. It is killed at the limit of processor time. */
export async function usageOf<Result>(
  pid: number,
  work: () => Promise<Result>,
  limitSeconds = Infinity,
): Promise<Usage & { result: Result }> {
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const ticks = new Map<number, number>();
  let peak = 0;
  let isOverdue = false;
  const sample = () => {
    const members = family(pid);
    for (const member of members) ticks.set(member.pid, member.ticks);
    peak = Math.max(peak, sum(members.map((member) => member.kilobytes)));
    const used = sum([...ticks.values()]) / TICKS_PER_SECOND;
    isOverdue ||= Math.max(used, elapsed() / PATIENCE) > limitSeconds;
    if (isOverdue && members.length > 0) process.kill(pid, "SIGKILL");
    return used;
  };
  const before = sample();
  const sampler = setInterval(sample, SAMPLE_MILLISECONDS).unref();
  const result = await work().finally(() => {
    clearInterval(sampler);
    if (isOverdue) throw new Error(`It was killed at the limit of ${limitSeconds} s`);
  });
  const seconds = elapsed();
  const processorSeconds = sample() - before;
  return { seconds, processorSeconds, peakMegabytes: peak / 1024, result };
}

/** Runs a whole command, from the start of its process to the end. */
export async function measure(
  [program, ...args]: Command,
  { read = text, limitSeconds }: { read?: Reader; limitSeconds?: number } = {},
): Promise<Measurement> {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const ended = () => Promise.all([read(child.stdout), text(child.stderr), once(child, "exit")]);
  const { result, ...usage } = await usageOf(child.pid ?? NaN, ended, limitSeconds);
  const [output, log, [status]] = result;
  if (status !== 0) {
    const command = `${program} ${args.join(" ").slice(0, 500)}`;
    throw new Error(`${command} failed:\n${log.slice(-2000)}`, { cause: log });
  }
  return { ...usage, output: output.trim(), log };
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
