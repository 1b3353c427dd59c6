// Flips one byte in a copy of a store, and sees what `check` and a read of everything make of it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storeFile } from "../../src/store/folder.ts";
import { type Places, placesIn } from "./places.ts";
import type { Random } from "./random.ts";
import { unlessStalled } from "./rounds.ts";
import { command, type Site } from "./site.ts";
import { codeOf, User } from "./user.ts";
import { load, update } from "./workload.ts";

const STEPS = 12;
const CORRUPT = "COPPICE-CORRUPT";
const RIGHT = "the right answer";
const REPORTS = "reports it";
const CHECK_ENDINGS: Record<string, string> = { 0: "passes", 1: REPORTS };
const WEIGHTS: Record<keyof Places, number> = { stand: 5, log: 1, record: 1, structure: 3 };

export async function flipBytes(site: Site, count: number): Promise<void> {
  await fill(site);
  const sound = readFileSync(storeFile(site.data));
  const places = await placesIn(site.data, sound);
  for (let flip = 0; flip < count; flip++) {
    const random = site.random.for(`flip ${flip}`);
    const kind = random.weighted(WEIGHTS);
    const damaged = Buffer.from(sound);
    const offsets = choose(places[kind], random);
    const mask = 1 + random.below(255);
    for (const offset of offsets) damaged[offset] ^= mask;
    const { check, read } = await unlessStalled(() => tryOut(site, damaged));
    const outcome = `${kind}: check ${check}, a read gives ${read}`;
    site.tally.add(outcome);
    const where = `flip ${flip}, of bytes ${offsets} with ${mask}: ${outcome}`;
    if (kind !== "structure") assert(check === REPORTS && [RIGHT, CORRUPT].includes(read), where);
    else if (read !== RIGHT) console.log(where);
  }
}

/** Leaves merged and unmerged stands, columns, and tasks in the queue. */
async function fill(site: Site): Promise<void> {
  const user = new User(site.data);
  try {
    await user.call("pauseTasks");
    await site.toggleIndex(user);
    for (const lane of site.lanes) {
      const random = site.random.for(lane.name);
      await load(lane, random, user, site.scratch);
      for (let step = 0; step < STEPS; step++) await update(lane, random, user);
    }
    await user.call("close");
  } finally {
    await user.kill();
  }
}

function choose(spans: Places[keyof Places], random: Random): number[] {
  const { starts, length } = random.pick(spans);
  const offset = random.below(length);
  return starts.map((start) => start + offset);
}

async function tryOut(site: Site, store: Buffer): Promise<{ check: string; read: string }> {
  const data = join(site.scratch, "damaged");
  rmSync(data, { recursive: true, force: true, maxRetries: 3 });
  mkdirSync(data);
  writeFileSync(storeFile(data), store);
  const user = new User(data);
  try {
    // The user is then the host, and the command needs no evaluator of its own.
    await user.call("taskStatus").catch(() => {});
    const { status } = await command(data, "check");
    const read = await user
      .call("resumeTasks")
      .then(() => site.verify(user))
      .then(
        () => RIGHT,
        (error) => (error instanceof assert.AssertionError ? "A WRONG ANSWER" : codeOf(error)),
      );
    return { check: CHECK_ENDINGS[status] ?? `ends with ${status}`, read };
  } finally {
    await user.kill();
  }
}
