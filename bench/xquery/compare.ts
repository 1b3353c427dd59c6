import path from "node:path";
import { median } from "../measure.ts";
import { printRow } from "../table.ts";
import { coppiceSide, describePeers, peerSide, type Query, type Run, type Side } from "./sides.ts";

const WARM_UP = { runs: 2, milliseconds: 800 };
const WARM_UP_AFTER_START = { runs: 2, milliseconds: Infinity };
const MEASURED = { runs: 3, milliseconds: 300 };
/** A phase that has taken this long ends, however few its runs. Compilers settle within one such run. */
const LONG_MILLISECONDS = 2000;

export type Timing = Run | undefined;

async function repeat(side: Side, query: Query, atLeast: typeof MEASURED): Promise<Run[] | undefined> {
  const runs: Run[] = [];
  const start = performance.now();
  for (;;) {
    const run = await side.run(query);
    if (run === undefined) return undefined;
    runs.push(run);
    const spent = performance.now() - start;
    if (spent > LONG_MILLISECONDS || (spent > atLeast.milliseconds && runs.length >= atLeast.runs))
      return runs;
  }
}

async function warm(side: Side, query: Query, rounds: number, hasJustStarted: boolean): Promise<Timing> {
  const runs: Run[] = [];
  if (!(await repeat(side, query, hasJustStarted ? WARM_UP_AFTER_START : WARM_UP))) return undefined;
  for (let round = 0; round < rounds; round++) {
    const more = await repeat(side, query, MEASURED);
    if (!more) return undefined;
    runs.push(...more);
  }
  return { milliseconds: median(runs.map((run) => run.milliseconds)), answer: runs[0].answer };
}

/** Closes the side, so that it takes neither memory nor processor from the next. */
export async function timeAll(side: Side, queries: readonly Query[], rounds: number): Promise<Timing[]> {
  const timings: Timing[] = [];
  try {
    for (const query of queries) timings.push(await warm(side, query, rounds, timings.at(-1) === undefined));
  } finally {
    await side.close();
  }
  return timings;
}

export function formatTime(timing: Timing): string {
  return timing?.milliseconds.toFixed(timing.milliseconds < 100 ? 2 : 0) ?? "no answer";
}

export function verdict(timings: readonly Timing[]): string {
  const answers = timings.flatMap((timing) => timing?.answer ?? []);
  if (answers.length < 2) return "alone";
  if (new Set(answers).size === 1) return "agree";
  process.exitCode = 1;
  return "DIFFER";
}

/** Times the queries on each side in turn, prints a table, and returns coppice's timings. */
export async function compare(
  title: string,
  queries: readonly Query[],
  { scratch, runs }: { scratch: string; runs: number },
  document?: string,
): Promise<Timing[]> {
  console.log(`\n${title}, warm, in milliseconds; ${describePeers()}`);
  const folder = (name: string) => path.join(scratch, `${title} ${name}`);
  const ours = await timeAll(await coppiceSide(folder("coppice"), document), queries, runs);
  const basex = await timeAll(peerSide("BaseX", folder("basex"), document), queries, runs);
  const saxon = await timeAll(peerSide("Saxon", folder("saxon"), document), queries, runs);
  printRow("", "coppice", "BaseX", "Saxon", "to the best", "answers");
  const ratios = queries.flatMap(({ name }, index) => {
    const timings = [ours[index], basex[index], saxon[index]];
    const [own, ...peers] = timings.map((timing) => timing?.milliseconds ?? Infinity);
    const ratio = Math.min(...peers) / own;
    const remark = peers.every((time) => time < own) ? "slower than both" : "";
    printRow(name, ...timings.map(formatTime), formatRatio(ratio), verdict(timings), ` ${remark}`);
    return Number.isFinite(ratio) ? ratio : [];
  });
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  printRow(`geometric mean of ${ratios.length}`, "", "", "", formatRatio(mean));
  return ours;
}

function formatRatio(ratio: number): string {
  return Number.isFinite(ratio) ? `${ratio.toFixed(2)}×` : "";
}
