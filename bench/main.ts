import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Argument, Command } from "commander";
import { basex } from "./basex.ts";
import { CACHE } from "./cache.ts";
import { coppice } from "./coppice.ts";
import type { Engine } from "./engine.ts";
import { measure, type Measurement, median } from "./measure.ts";
import { pipeline } from "./pipeline.ts";
import { retention } from "./retention.ts";
import { compareTasks } from "./tasks/compare.ts";
import { type Contest, WORKLOADS } from "./workloads.ts";

interface Run extends Measurement {
  readonly answer: string;
}

async function runOnce(contest: Contest, engine: Engine): Promise<Run> {
  contest.beforeEach?.(engine);
  // Neither side should pay for writes that the other left unsynced.
  spawnSync("sync");
  const whole = await measure(contest.timed(engine));
  const run = { ...whole, ...contest.ownTiming?.(whole.output) };
  const { output } = contest.check ? await measure(engine.search(contest.check)) : run;
  return { ...run, answer: output };
}

/** The engines take turns, so that a slow spell of the machine falls on both. */
async function compete(contest: Contest, engines: readonly Engine[], rounds: number): Promise<Run[][]> {
  for (const engine of engines) await contest.beforeAll?.(engine);
  const runs = engines.map((): Run[] => []);
  for (let round = 0; round < rounds * (contest.repeat ?? 1); round++) {
    for (const [index, engine] of engines.entries()) runs[index].push(await runOnce(contest, engine));
  }
  return runs;
}

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(12)).join(""));
}

function report(contest: Contest, sides: Run[][]): void {
  const seconds = sides.map((runs) => median(runs.map((run) => run.seconds)));
  const memory = sides.map((runs) => Math.max(...runs.map((run) => run.peakMegabytes)).toFixed(0));
  const answers = sides.map((runs) => [...new Set(runs.map((run) => run.answer))]);
  const agree = new Set(answers.flat()).size === 1;
  const ratio = `${(seconds[1] / seconds[0]).toFixed(2)}×`;
  printRow(
    contest.name,
    ...seconds.map((time) => time.toFixed(3)),
    ratio,
    ...memory,
    agree ? "agree" : "DIFFER",
  );
  if (contest.remark) console.log(`  ${contest.remark(sides[0])}`);
  if (!agree) {
    console.log(`  coppice: ${answers[0].join(" | ")}\n  BaseX:   ${answers[1].join(" | ")}`);
    process.exitCode = 1;
  }
}

async function runContests(
  names: string[],
  scratch: string,
  runs: number,
  scaled: (size: number) => number,
): Promise<void> {
  const engines = [coppice(path.join(scratch, "coppice")), basex(path.join(scratch, "basex"))];
  console.log(`coppice on Node ${process.versions.node} and ${engines[1].name}`);
  console.log(
    `${os.availableParallelism()} cores, ${os.cpus()[0].model}; whole commands, medians of ${runs}\n`,
  );
  printRow("", "coppice s", "BaseX s", "ratio", "coppice MB", "BaseX MB", "answers");
  for (const name of names) {
    for (const contest of WORKLOADS[name](scaled)) {
      report(contest, await compete(contest, engines, runs));
    }
  }
}

async function main(names: string[], { runs, scale }: { runs: number; scale: number }): Promise<void> {
  const scaled = (size: number) => Math.ceil(size * scale);
  const contests = names.length > 0 ? names.filter((name) => name in WORKLOADS) : Object.keys(WORKLOADS);
  // Databases go beside the data, as the system's temporary folder may be in memory.
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(path.join(CACHE, "run-"));
  try {
    if (contests.length > 0) await runContests(contests, scratch, runs, scaled);
    if (names.length === 0 || names.includes("pipeline")) await pipeline(scratch, scaled, runs);
    if (names.length === 0 || names.includes("tasks")) await compareTasks(scratch, runs, scaled);
    if (names.includes("retention")) await retention(scratch, scaled);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

await new Command("npm run bench --")
  .description(
    "Gives coppice and its peers the same work, checks that their answers agree, and prints the ratios.",
  )
  .addArgument(
    new Argument("[names...]", "all but retention, if none is named").choices([
      ...Object.keys(WORKLOADS),
      "pipeline",
      "tasks",
      "retention",
    ]),
  )
  .option("--runs <count>", "runs to take the median of", Number, 3)
  .option("--scale <fraction>", "use this share of the kids and weather files, for a quick run", Number, 1)
  .action(main)
  .parseAsync();
