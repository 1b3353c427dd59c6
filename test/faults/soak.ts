// Mixed work through a server, at a fixed rate. Its memory, open files and disk use must stay level.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Command } from "commander";
import { TestServer } from "../support/server.ts";
import { Levels } from "./levels.ts";
import { Random } from "./random.ts";
import { type Activity, ServerWork } from "./server-work.ts";
import { Site } from "./site.ts";
import { MODULES, User } from "./user.ts";
import { load, update } from "./workload.ts";

const { minutes, seed } = new Command("npm run soak --")
  .option("--minutes <number>", "how long it works", Number, 30)
  .option("--seed <number>", "chooses the work", Number, 1)
  .parse()
  .opts<Record<"minutes" | "seed", number>>();

const NODE_OPTIONS = `--expose-gc --import ${new URL("report-heap.js", import.meta.url)}`;
const server = new TestServer({ args: ["--root", MODULES], env: { NODE_OPTIONS } });
await server.create();
const site = new Site(join(server.path, "scratch"), new Random(seed), server.path);
const guest = new User(site.data);
const work = new ServerWork(server);
const levels = new Levels();
const end = Date.now() + minutes * 60_000;

const lanes = site.lanes.map((lane): [string, Activity] => {
  const random = site.random.for(lane.name);
  const run = (round: number) =>
    round % 20 === 0 ? load(lane, random, guest, site.scratch) : update(lane, random, work);
  return ["updates and loads", { period: 1, run }];
});
const activities = Object.entries<Activity>({
  ...work.activities(),
  "rounds of upkeep": {
    period: 10,
    run: (round) => (round % 3 === 0 ? site.toggleIndex(guest) : site.backUp(guest)),
  },
  samples: { period: 2, run: async () => levels.sample(server.child?.pid as number, server.path) },
});

async function repeat([name, { period, run }]: [string, Activity]): Promise<void> {
  for (let round = 0; Date.now() < end; round++) {
    await Promise.all([run(round), delay(period * 1000)]);
    site.tally.add(name);
  }
}

try {
  await Promise.all([...lanes, ...activities].map(repeat));
  await site.verify(guest);
  await site.check();
  // An earlier one may hold a job that was about to be cancelled.
  await site.backUp(guest);
  await site.verifyBackup();
} finally {
  await guest.kill();
  await server.remove();
  console.log(`${site.tally}\n\nThe median of each third of ${minutes} minutes:`);
  for (const { gauge, thirds, isLevel } of levels.judge()) {
    const figures = thirds.map((figure) => figure?.toFixed(1).padStart(8)).join("");
    console.log(`${figures}  ${gauge}: ${isLevel ? "level" : "GROWS"}`);
    if (!isLevel) process.exitCode = 1;
  }
}
