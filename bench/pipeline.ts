// The watcher, beside a plain load of the same files, and beside XML Calabash doing the edits alone.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findJava } from "./basex.ts";
import { cachedFolder, generated } from "./cache.ts";
import { coppiceCommand } from "./coppice.ts";
import { maven } from "./maven.ts";
import { type Command, measure, type Measurement, median } from "./measure.ts";

const own = (name: string) => path.join(import.meta.dirname, "calabash", name);

function calabash(input: string, threads: number): Command {
  const java = findJava().program;
  const folder = cachedFolder("calabash-1", (target) => {
    maven("dependency:copy-dependencies", `-DoutputDirectory=${target}`, "--file", own("pom.xml"));
    execFileSync(`${java}c`, [
      "-proc:none",
      "-cp",
      path.join(target, "*"),
      "-d",
      target,
      own("RunEach.java"),
    ]);
  });
  const classPath = [folder, path.join(folder, "*")].join(path.delimiter);
  return [java, "-XX:+UseSerialGC", "-cp", classPath, "RunEach", own("clean.xpl"), input, String(threads)];
}

export async function pipeline(
  scratch: string,
  scaled: (size: number) => number,
  runs: number,
): Promise<void> {
  const input = generated("weather", scaled(432));
  const place = (name: string) => path.join(scratch, "pipeline", name);
  const cores = os.availableParallelism();
  const sides = new Map([
    [
      "coppice watch",
      coppiceCommand(
        place("watched"),
        "watch",
        place("in"),
        "--pipeline",
        own("clean-and-store.xpl"),
        "--archive",
        place("done"),
        "--once",
      ),
    ],
    ["coppice load", coppiceCommand(place("loaded"), "load", input)],
    ["Calabash, 1 thread", calabash(input, 1)],
    [`Calabash, ${cores} threads`, calabash(input, cores)],
  ]);
  const results = Array.from(sides, (): Measurement[] => []);
  for (let round = 0; round < runs; round++) {
    rmSync(place(""), { recursive: true, force: true });
    cpSync(input, place("in"), { recursive: true, preserveTimestamps: true, dereference: true });
    for (const [index, command] of [...sides.values()].entries()) {
      spawnSync("sync");
      results[index].push(await measure(command));
    }
  }

  console.log(
    `\npipeline, ${scaled(432)} files: seconds, times those of the watcher, and MB; medians of ${runs}`,
  );
  const seconds = results.map((each) => median(each.map((run) => run.seconds)));
  for (const [index, name] of [...sides.keys()].entries()) {
    const memory = Math.max(...results[index].map((run) => run.peakMegabytes));
    const cells = [
      seconds[index].toFixed(3),
      `${(seconds[index] / seconds[0]).toFixed(2)}×`,
      memory.toFixed(0),
    ];
    console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(12)).join(""));
  }
  const ours = await measure(
    coppiceCommand(place("watched"), "run", "-e", "count(collection('weather')/*/*)"),
  );
  const answers = new Set([ours, ...results.slice(2).flat()].map(({ output }) => output));
  console.log(
    `reports kept: ${[...answers].join(" | ")}; the answers ${answers.size === 1 ? "agree" : "DIFFER"}`,
  );
  if (answers.size > 1) process.exitCode = 1;
}
