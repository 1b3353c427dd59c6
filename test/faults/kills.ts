import { once } from "node:events";
import { watch } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { storeFile } from "../../src/store/folder.ts";
import { childrenOf, evaluatorsOf, isComputing } from "./processes.ts";
import type { Random } from "./random.ts";
import type { Rounds, Work } from "./rounds.ts";
import { KILLED } from "./user.ts";

interface Kill {
  readonly weight: number;
  readonly expected: readonly string[];
  strike(rounds: Rounds, work: Work, random: Random): Promise<void>;
}

const KILLS: Record<string, Kill> = {
  "an evaluator": { weight: 24, expected: ["COPPICE-CRASH"], strike: killEvaluator },
  // Its guest takes over, and none of the guest's calls may fail.
  "the host": { weight: 4, expected: [KILLED], strike: (rounds) => rounds.host.kill() },
  "the host as it writes": {
    weight: 8,
    expected: [KILLED],
    async strike({ host, site }) {
      const watcher = watch(storeFile(site.data));
      await once(watcher, "change");
      await host.kill().finally(() => watcher.close());
    },
  },
  "the host and its guest at once": { weight: 2, expected: [KILLED], strike: (rounds) => rounds.stop() },
  "the host, and its guest as it takes over": {
    weight: 2,
    expected: [KILLED],
    async strike(rounds, _, random) {
      await rounds.host.kill();
      await delay(random.below(80));
      await rounds.stop();
    },
  },
};

const WEIGHTS = Object.fromEntries(Object.entries(KILLS).map(([name, { weight }]) => [name, weight]));

/** One round, with SIGKILL at a seeded moment of the work. */
export async function killRound(rounds: Rounds, choices: Random): Promise<void> {
  const name = choices.weighted(WEIGHTS);
  await rounds.run(KILLS[name].expected, async (work, random) => {
    await work.progress(1 + random.below(10));
    await delay(random.below(20));
    await KILLS[name].strike(rounds, work, random);
  });
  rounds.site.tally.add(`kills of ${name}`);
}

async function killEvaluator(rounds: Rounds, work: Work, random: Random): Promise<void> {
  while (!work.hasFailed) {
    const busy = evaluatorsOf(rounds.host.pid).filter(isComputing);
    const victim = busy.length > 0 && random.pick(busy);
    if (victim && kill(victim)) return untilCollected(rounds.host.pid, victim);
    await delay(1);
  }
}

/** Until then the host may give it a request, which would fail after the round. */
async function untilCollected(host: number, evaluator: number): Promise<void> {
  while (childrenOf(host).includes(evaluator)) await delay(1);
}

/** False if it has just ended by itself. */
function kill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
