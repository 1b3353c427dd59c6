// Loaded into the soak's server, which then writes how many megabytes its objects take to a file in its current folder.
import { renameSync, writeFileSync } from "node:fs";
import { setInterval } from "node:timers";

function report() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  writeFileSync("heap.new", String((heapUsed + external) / 2 ** 20));
  renameSync("heap.new", "heap");
}

report();
setInterval(report, 10_000).unref();
