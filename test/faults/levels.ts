// Samples what a server uses, and judges whether that is level.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { childrenOf, megabytesOf, openFilesOf } from "./processes.ts";

/** The last third of a run may lie this far above the one before, which is what a collector's rhythm can do. */
const TOLERANCE = 1.1;

interface Gauge {
  /** Besides the tolerance, for figures that are small. */
  readonly slack: number;
  read(server: number, folder: string): number;
}

const sum = (figures: number[]) => figures.reduce((total, figure) => total + figure, 0);
const family = (pid: number) => [pid, ...childrenOf(pid)];

const GAUGES: Record<string, Gauge> = {
  "MB of the server's live objects": {
    slack: 0,
    read: (_, folder) => Number(readFileSync(join(folder, "heap"), "utf8")),
  },
  // V8's space for new objects swings between 2 and 32 MB.
  "MB of the server": { slack: 30, read: megabytesOf },
  "MB of its largest evaluator": {
    slack: 0,
    read: (pid) => Math.max(0, ...childrenOf(pid).map(megabytesOf)),
  },
  "MB of all its processes": { slack: 30, read: (pid) => sum(family(pid).map(megabytesOf)) },
  "files open in the server": { slack: 3, read: openFilesOf },
  "files open in all": { slack: 25, read: (pid) => sum(family(pid).map(openFilesOf)) },
  "MB of data, logs and backup": { slack: 0.5, read: (_, folder) => bytesIn(folder) / 2 ** 20 },
};

export class Levels {
  private readonly samples: number[][] = [];

  sample(server: number, folder: string): void {
    this.samples.push(Object.values(GAUGES).map(({ read }) => read(server, folder)));
  }

  /** The median of each third of the run. The first is for warming up. */
  judge(): { gauge: string; thirds: number[]; isLevel: boolean }[] {
    const size = Math.floor(this.samples.length / 3);
    return Object.entries(GAUGES).map(([gauge, { slack }], index) => {
      const figures = this.samples.map((sample) => sample[index]);
      const thirds = [0, 1, 2].map((third) => median(figures.slice(third * size, (third + 1) * size)));
      return { gauge, thirds, isLevel: thirds[2] <= thirds[1] * TOLERANCE + slack };
    });
  }
}

function median(figures: number[]): number {
  return figures.sort((a, b) => a - b)[figures.length >> 1];
}

function bytesIn(folder: string): number {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return sum(
    names.map((name) => (statSync(join(folder, name), { throwIfNoEntry: false })?.blocks ?? 0) * 512),
  );
}
