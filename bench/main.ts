import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Argument, Command } from "commander";
import { basex } from "./basex.ts";
import { CACHE } from "./cache.ts";
import { clusterContest } from "./cluster/contest.ts";
import { coppice } from "./coppice.ts";
import { corbContest } from "./corb/contest.ts";
import type { Engine } from "./engine.ts";
import { measure, type Measurement, median } from "./measure.ts";
import { everyPath } from "./paths/run.ts";
import { pipeline } from "./pipeline.ts";
import { mrsqlContest } from "./mrsql/contest.ts";
import { retention } from "./retention.ts";
import { serverContest } from "./server/contest.ts";
import { compareTasks } from "./tasks/compare.ts";
import { printRow } from "./table.ts";
import { type Contest, WORKLOADS } from "./workloads.ts";
import { compute, programs, xmark } from "./xquery/suites.ts";

interface Run extends Measurement {
  readonly answer: string;
}

async function runOnce(contest: Contest, engine: Engine): Promise<Run> {
  await contest.beforeEach?.(engine);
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

interface Settings {
  readonly scratch: string;
  readonly runs: number;
  /** Gives the size to use in place of the full one. */
  readonly scaled: (size: number) => number;
  /** For `paths`: the shapes, features and interfaces to keep. */
  readonly only: readonly string[];
}

/** Workloads that print tables of their own. */
const OWN_TABLES: Record<string, (settings: Settings) => Promise<void>> = {
  mrsql: ({ scratch, scaled, runs }) => mrsqlContest(scratch, scaled(1_000_000), runs),
  pipeline: ({ scratch, scaled, runs }) => pipeline(scratch, scaled, runs),
  tasks: ({ scratch, scaled, runs }) => compareTasks(scratch, runs, scaled),
  server: ({ scratch, scaled, runs }) => serverContest(scratch, runs, scaled),
  corb: ({ scratch, scaled, runs }) => corbContest(scratch, scaled(100_000), runs),
  compute,
  programs,
  xmark,
  console: async ({ scaled }) => (await import("./console.ts")).consoleUnderLoad(scaled),
  cluster: ({ scratch, scaled, runs }) => clusterContest(scratch, runs, scaled),
  paths: ({ scratch, scaled, only }) => everyPath(scratch, scaled, only),
  retention: ({ scratch, scaled }) => retention(scratch, scaled),
};

const NAMES = [...Object.keys(WORKLOADS), ...Object.keys(OWN_TABLES)];
/** The environment variables without which a workload cannot run. */
const NEEDS: Record<string, string | undefined> = { xmark: "QT3", corb: "CORB_JAR" };

async function againstBasex(names: string[], { scratch, runs, scaled }: Settings): Promise<void> {
  const engines = [coppice(path.join(scratch, "coppice")), basex(path.join(scratch, "basex"))] as const;
  console.log(`${engines[1].name}; whole commands`);
  printRow("", "coppice s", "BaseX s", "ratio", "coppice MB", "BaseX MB", "answers");
  for (const name of names) {
    for (const contest of WORKLOADS[name](scaled)) {
      report(contest, await compete(contest, engines, runs));
      await contest.afterAll?.(...engines);
    }
  }
}

async function main(
  named: string[],
  { runs, scale, only = [] }: { runs: number; scale: number; only?: string[] },
): Promise<void> {
  // Databases go beside the data, as the system's temporary folder may be in memory.
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(path.join(CACHE, "run-"));
  const settings = { scratch, runs, only, scaled: (size: number) => Math.ceil(size * scale) };
  const names =
    named.length > 0
      ? named
      : NAMES.filter((name) => name !== "retention" && (!NEEDS[name] || process.env[NEEDS[name]]));
  try {
    console.log(`coppice on Node ${process.versions.node}`);
    console.log(`${os.availableParallelism()} cores, ${os.cpus()[0].model}; medians of ${runs}\n`);
    const forBasex = names.filter((name) => name in WORKLOADS);
    if (forBasex.length > 0) await againstBasex(forBasex, settings);
    for (const name of names) await OWN_TABLES[name]?.(settings);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

await new Command("npm run bench --")
  .description(
    "Gives coppice and its peers the same work, checks that their answers agree, and prints the ratios.",
  )
  .addArgument(
    new Argument(
      "[names...]",
      "if none is named, all but retention; xmark needs QT3, and corb CORB_JAR",
    ).choices(NAMES),
  )
  .option("--runs <count>", "runs to take the median of", Number, 3)
  .option("--scale <fraction>", "use this share of the data, for a quick run", Number, 1)
  .option("--only <names>", "for paths: shapes, features and interfaces, with commas", (names) =>
    names.split(","),
  )
  .action(main)
  .parseAsync();
