// Faults in a data folder, under mixed work that is checked against a model. CONTRIBUTING.md says how to run it.
import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { failedCallRound, whyCallsCannotFail } from "./failed-calls.ts";
import { flipBytes } from "./flipped-bytes.ts";
import { fullDiskRound, mountDisk, unmountDisk } from "./full-disk.ts";
import { killRound } from "./kills.ts";
import { Random } from "./random.ts";
import { Rounds } from "./rounds.ts";
import { Site } from "./site.ts";

/** A fault may miss, as when the store has room in its file on a full disk. */
const MAX_MISSES = 20;

const options = new Command("npm run faults --")
  .option("--seed <number>", "chooses the work and the faults", Number, 1)
  .option("--kills <count>", "of the host or an evaluator", Number, 0)
  .option("--failed-calls <count>", "rounds with failed writes or syncs; needs strace", Number, 0)
  .option("--full-disks <count>", "rounds on a full disk; needs the right to mount a tmpfs", Number, 0)
  .option("--flips <count>", "flipped bytes in the store", Number, 0)
  .parse()
  .opts<Record<"seed" | "kills" | "failedCalls" | "fullDisks" | "flips", number>>();

const root = realpathSync(mkdtempSync(join(tmpdir(), "coppice-faults-")));
const random = new Random(options.seed);

/** Repeats a round on a new site, until its fault has struck so many times. */
async function repeat(
  name: string,
  count: number,
  round: (rounds: Rounds, choices: Random) => Promise<boolean | void>,
  disk?: string,
): Promise<void> {
  if (count === 0) return;
  const rounds = new Rounds(new Site(join(root, name), random.for(name), disk));
  const choices = random.for(`${name} faults`);
  try {
    for (let struck = 0, misses = 0; struck < count;) {
      misses = (await round(rounds, choices)) === false ? misses + 1 : 0;
      assert(misses < MAX_MISSES, `${name}: the fault does not strike`);
      if (misses === 0 && ++struck % 20 === 0) console.log(`${name}: ${struck} of ${count}`);
    }
    await rounds.checkAll();
  } finally {
    await rounds.stop();
    report(name, rounds.site);
  }
}

function report(name: string, { tally }: Site): void {
  console.log(`${name}, seed ${options.seed}:\n${tally}`);
}

function isPossible(name: string, obstacle: string | undefined): boolean {
  if (obstacle) console.log(`${name}: NOT RUN, because ${obstacle}`);
  return !obstacle;
}

console.log(`Working in ${root}, which is kept if something fails`);
await repeat("kills", options.kills, killRound);
if (options.failedCalls > 0 && isPossible("failed-calls", whyCallsCannotFail()))
  await repeat("failed-calls", options.failedCalls, failedCallRound);
const disk = join(root, "disk");
if (options.fullDisks > 0 && isPossible("full-disks", mountDisk(disk))) {
  const round = (rounds: Rounds, choices: Random) => fullDiskRound(rounds, disk, choices);
  await repeat("full-disks", options.fullDisks, round, disk).finally(() => unmountDisk(disk));
}
if (options.flips > 0) {
  const site = new Site(join(root, "flips"), random.for("flips"));
  await flipBytes(site, options.flips).finally(() => report("flips", site));
}
rmSync(root, { recursive: true, maxRetries: 3 });
