import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Database } from "../../src/index.ts";
import { median } from "../measure.ts";
import { printRow } from "../table.ts";
import { rateOf } from "../tasks/compare.ts";
import { open, type Places } from "./places.ts";

const WAIT_MILLISECONDS = 500;

/** Tasks that only wait, on one host and on three. A further process queues them, and runs none. */
export async function compareHosts(places: Places, count: number, runs: number): Promise<void> {
  const rates: number[] = [];
  for (const hostCount of [1, 3]) {
    const { data } = places.create("PostgreSQL");
    const db = await open(data, { runTasks: "none" });
    const stops = await Promise.all(Array.from({ length: hostCount }, () => startHost(data)));
    // A first run starts an evaluator for each slot.
    await waitingRate(db, count);
    const measured = [];
    while (measured.length < runs) measured.push(await waitingRate(db, count));
    rates.push(median(measured));
    await Promise.all([db.close(), ...stops.map((stop) => stop())]);
  }
  printRow("\ntasks a second".padEnd(33), "one host", "three hosts", "ratio");
  printRatio(`${count} that wait ${WAIT_MILLISECONDS} ms`, rates, rates[1] / rates[0]);
}

export async function compareEmptyTasks(places: Places, count: number, runs: number): Promise<void> {
  const rates: number[][] = [[], []];
  for (let round = 0; round < runs; round++) {
    rates[0].push(await rateOf("bulk", count, places.create("PostgreSQL").data, "empty.xqy"));
    rates[1].push(await rateOf("bulk", count, places.postgres));
  }
  const medians = rates.map(median);
  printRow("\ntasks a second".padEnd(33), "coppice", "graphile", "ratio");
  printRatio(`${count} empty, spawn to done`, medians, medians[0] / medians[1]);
}

function printRatio(name: string, rates: readonly number[], ratio: number): void {
  printRow(name, ...rates.map((rate) => rate.toFixed(0)), `${ratio.toFixed(2)}×`);
}

async function startHost(data: string): Promise<() => Promise<unknown>> {
  const script = path.join(import.meta.dirname, "host.ts");
  const host = spawn(process.execPath, [...process.execArgv, script, data], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(host.stdout, "data");
  return () => (host.stdin.end(), once(host, "exit"));
}

async function waitingRate(db: Database, count: number): Promise<number> {
  const status = async () => (await db.taskStatus()).normal;
  const target = (await status()).done + count;
  const start = performance.now();
  await db.xquery(`(1 to ${count}) ! xdmp:spawn-function(function () { xdmp:sleep(${WAIT_MILLISECONDS}) })`);
  for (let now; (now = await status()).done < target; await delay(10))
    if (now.failed > 0) throw new Error("A task has failed");
  return count / ((performance.now() - start) / 1000);
}
