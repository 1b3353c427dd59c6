import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import type * as Library from "../src/index.ts";
import { coppiceCommand } from "./coppice.ts";
import { QUERIES } from "./engine.ts";
import { createRandom } from "./generate/random.ts";
import { FILES_PER_DAY, weatherWriter } from "./generate/weather.ts";
import { measure, median } from "./measure.ts";

const DAYS = 30;
const WARM_UPS = 10;
const TIMED_RUNS = 21;
const HOUR = 3_600_000;

function printRow(...cells: (string | number)[]): void {
  console.log(cells.map((cell) => String(cell).padStart(14)).join(""));
}

/** Loads weather reports a day at a time, and then deletes the oldest day for each one that it adds. */
export async function retention(scratch: string, scaled: (size: number) => number): Promise<void> {
  const [data, incoming] = ["retention", "incoming"].map((name) => path.join(scratch, name));
  const run = (...args: string[]) => measure(coppiceCommand(data, ...args));
  const writeNext = weatherWriter(createRandom(1));
  const kept = scaled(DAYS);
  const timings: Map<string, Timing>[] = [];
  await run("config", "apply", path.join(QUERIES, "weather-database.json"));

  console.log(`\nretention: ${kept} days of ${FILES_PER_DAY} files, by coppice alone`);
  printRow("day", "load s", "memory MB", "delete s", "disk MB");
  for (let day = 1; day <= kept + Math.max(6, kept / 2); day++) {
    mkdirSync(incoming);
    const ends = Array.from({ length: FILES_PER_DAY }, () => writeNext(incoming));
    const load = await run("load", incoming, "--uri-prefix", `/${day}/`);
    rmSync(incoming, { recursive: true });
    const deletion =
      day > kept ? await run("run", "-e", `xdmp:directory-delete("/${day - kept}/")`) : undefined;
    const disk = statSync(path.join(data, "store.mdb")).blocks * 512;
    printRow(
      day,
      load.seconds.toFixed(2),
      load.peakMegabytes.toFixed(0),
      deletion?.seconds.toFixed(2) ?? "",
      (disk / 1e6).toFixed(0),
    );
    if (day === 1 || day === kept)
      timings.push(await timeQueries(data, new Date(Number(ends.at(-1)) - HOUR)));
  }
  reportQueries(timings[0], timings[timings.length - 1], kept);
}

interface Timing {
  readonly milliseconds: number;
  readonly reports: string[];
}

/** Each query asks for the reports since `start`, through the library, so that its evaluator is warm. */
async function timeQueries(data: string, start: Date): Promise<Map<string, Timing>> {
  const { open } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof Library;
  const db = await open(data);
  const timings = new Map<string, Timing>();
  try {
    for (const file of readdirSync(path.join(QUERIES, "retention"))) {
      const times: number[] = [];
      let reports: string[] = [];
      for (let round = 0; round < WARM_UPS + TIMED_RUNS; round++) {
        const began = performance.now();
        reports = await db.run<string>(path.join(QUERIES, "retention", file), { start });
        times.push(performance.now() - began);
      }
      timings.set(path.parse(file).name, { milliseconds: median(times.slice(WARM_UPS)), reports });
    }
  } finally {
    await db.close();
  }
  return timings;
}

function reportQueries(first: Map<string, Timing>, last: Map<string, Timing>, days: number): void {
  printRow("", "1 day ms", `${days} days ms`, "ratio", "reports", "answers");
  for (const [name, { milliseconds, reports }] of last) {
    const early = first.get(name)?.milliseconds ?? NaN;
    const byXPath = last.get(name.replace("cts", "xpath"))?.reports;
    const agree = String(reports.toSorted()) === String(byXPath?.toSorted());
    if (!agree) process.exitCode = 1;
    printRow(
      name,
      early.toFixed(1),
      milliseconds.toFixed(1),
      `${(milliseconds / early).toFixed(2)}×`,
      reports.length,
      agree ? "agree" : "DIFFER",
    );
  }
}
