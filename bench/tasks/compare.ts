import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { startPostgres } from "../../test/support/sql-servers.ts";
import { measure, median } from "../measure.ts";

const CONTESTS = [
  { name: "XQuery tasks, spawn to done", mode: "bulk", count: 100_000, module: "empty.xqy" },
  { name: "JavaScript tasks, spawn to done", mode: "bulk", count: 100_000, module: "empty.sjs" },
  { name: "single spawns, 16 callers", mode: "single", count: 10_000, module: "empty.xqy" },
];

export async function rateOf(...args: (string | number)[]): Promise<number> {
  spawnSync("sync");
  const script = path.join(import.meta.dirname, "run.ts");
  return Number((await measure([process.execPath, ...process.execArgv, script, ...args.map(String)])).output);
}

/** Empty tasks in coppice, and in graphile-worker on a PostgreSQL of its own. */
export async function compareTasks(
  scratch: string,
  runs: number,
  scaled: (size: number) => number,
): Promise<void> {
  const postgres = await startPostgres();
  const folder = path.join(scratch, "tasks");
  const print = (name: string, ...cells: string[]) =>
    console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(18)).join(""));
  print(`\nper second, medians of ${runs}`.padEnd(33), "coppice", "graphile-worker", "ratio");
  try {
    for (const { name, mode, count, module } of CONTESTS) {
      const rates: number[][] = [[], []];
      for (let round = 0; round < runs; round++) {
        rmSync(folder, { recursive: true, force: true });
        rates[0].push(await rateOf(mode, scaled(count), folder, module));
        rates[1].push(await rateOf(mode, scaled(count), postgres.url));
      }
      const [ours, theirs] = rates.map(median);
      print(name, ours.toFixed(0), theirs.toFixed(0), `${(ours / theirs).toFixed(2)}×`);
    }
  } finally {
    await postgres.stop();
  }
}
