import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { programPath, startPostgres } from "../../test/support/sql-servers.ts";
import { CLI } from "../coppice.ts";
import { type Command, measure, type Measurement, median } from "../measure.ts";
import { printRow } from "../table.ts";
import { JOBS, QUERY } from "./jobs.ts";

/** With more rows than this, whatever keeps them all would run out of memory. */
const MAX_KEPT_ROWS = 4_000_000;

const seconds = (runs: Measurement[]) => median(runs.map((run) => run.seconds));
const megabytes = (runs: Measurement[]) => Math.max(...runs.map((run) => run.peakMegabytes)).toFixed(0);

/** No string in the output has a line break of its own. */
const digest = (file: string) =>
  createHash("sha256").update(readFileSync(file, "latin1").replaceAll("\n", "")).digest("hex");

/** Output goes to a file, as reading it would take a core from the side that is timed. */
const toFile = (file: string, command: Command) => ["sh", "-c", 'exec "$@" >"$0"', file, ...command];

interface Side {
  readonly name: string;
  readonly command: Command;
  /** Whether its output must be coppice's. */
  readonly runsTheJob?: boolean;
}

async function compete(job: string, sides: readonly Side[], scratch: string, rounds: number): Promise<void> {
  const outputOf = (index: number) => path.join(scratch, `output-${index}`);
  const runs = sides.map((): Measurement[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, { command }] of sides.entries())
      runs[index].push(await measure(toFile(outputOf(index), command)));
  }
  for (const [index, { name, runsTheJob }] of sides.entries()) {
    const differs = runsTheJob && digest(outputOf(index)) !== digest(outputOf(0));
    if (differs) process.exitCode = 1;
    const ratio = `${(seconds(runs[index]) / seconds(runs[0])).toFixed(2)}×`;
    const verdict = differs ? "DIFFER" : runsTheJob ? "agree" : "";
    printRow(`${job}, ${name}`, seconds(runs[index]).toFixed(3), ratio, megabytes(runs[index]), verdict);
  }
}

/** Runs each job in coppice and as a script, beside psql copying the same rows out. */
export async function mrsqlContest(scratch: string, rows: number, rounds: number): Promise<void> {
  const server = await startPostgres();
  const psql = [programPath("psql"), server.url, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"];
  const jobFile = path.join(scratch, "job.json");
  const script = [process.execPath, path.join(import.meta.dirname, "plain.js"), jobFile];
  const sides: Side[] = [
    { name: "coppice", command: [process.execPath, CLI, "mrsql", jobFile] },
    { name: "plain script", command: script, runsTheJob: true },
    { name: "tuned script", command: [...script, "--tuned"], runsTheJob: true },
    { name: "psql copy", command: [...psql, "--command", `copy (${QUERY}) to stdout`] },
  ];
  const able = sides.filter(({ runsTheJob }) => !runsTheJob || rows <= MAX_KEPT_ROWS);
  try {
    await measure([...psql, `--set=rows=${rows}`, "--file", path.join(import.meta.dirname, "stocks.sql")]);
    printRow(`mrsql, ${rows} rows`, "s", "ratio", "MB", "answers");
    for (const [name, job] of Object.entries(JOBS)) {
      if (name === "collate" && rows > MAX_KEPT_ROWS) continue;
      writeFileSync(jobFile, JSON.stringify({ driver: server.url, query: QUERY, ...job }));
      await compete(name, able, scratch, rounds);
    }
  } finally {
    await server.stop();
  }
}
