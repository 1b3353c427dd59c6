// A small file system in memory, which is really filled.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Random } from "./random.ts";
import type { Rounds } from "./rounds.ts";
import { KILLED } from "./user.ts";

const PAGE = 4096;
const MAX_STEPS = 40;

/** Returns the reason if it cannot. */
export function mountDisk(folder: string): string | undefined {
  mkdirSync(folder, { recursive: true });
  const { error, status, stderr } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=48m", "tmpfs", folder], {
    encoding: "utf8",
  });
  return status === 0 ? undefined : `a tmpfs cannot be mounted: ${error?.message ?? stderr}`;
}

export function unmountDisk(folder: string): void {
  // Evaluators outlive a host that is killed by a moment.
  execFileSync("umount", ["--lazy", folder]);
}

/** One round, in which the disk has a few pages left at most. Returns whether a call failed for it. */
export async function fullDiskRound(rounds: Rounds, disk: string, choices: Random): Promise<boolean> {
  const filler = join(disk, "filler");
  const killsHost = choices.below(3) === 0;
  let hasFailed = false;
  await rounds.run(["COPPICE-WRITE", "COPPICE-IO", KILLED], async (work) => {
    // Otherwise the store has room within its file.
    await rounds.site.compact(rounds.host);
    await work.progress(choices.below(4));
    fill(filler, statfsSync(disk).bavail - choices.below(3) * choices.below(20));
    await work.progress(MAX_STEPS);
    hasFailed = work.hasFailed;
    if (killsHost) await rounds.host.kill();
    // The other lanes meet the full disk too.
    await delay(300);
    rmSync(filler);
  });
  if (hasFailed)
    rounds.site.tally.add(`rounds on a full disk${killsHost ? ", with a kill of the host" : ""}`);
  return hasFailed;
}

function fill(file: string, pages: number): void {
  try {
    writeFileSync(file, Buffer.alloc(pages * PAGE));
  } catch (error) {
    assert.equal((error as NodeJS.ErrnoException).code, "ENOSPC");
  }
}
