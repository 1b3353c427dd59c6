import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { generateAuction } from "./generate/auction.ts";
import { generateKids } from "./generate/kids.ts";
import { createRandom } from "./generate/random.ts";
import { generateWeather } from "./generate/weather.ts";

export const CACHE = path.resolve(
  process.env.COPPICE_BENCH_CACHE ?? path.join(import.meta.dirname, "../.cache/bench"),
);

const GENERATORS = { auction: generateAuction, kids: generateKids, weather: generateWeather };
const SEED = 1;

/** A folder that `fill` makes on first use. One that was left half full is made again. */
export function cachedFolder(name: string, fill: (folder: string) => void): string {
  const folder = path.join(CACHE, name);
  if (existsSync(folder)) return folder;
  console.error(`Preparing ${folder}`);
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  fill(partial);
  renameSync(partial, folder);
  return folder;
}

/** The same arguments always give the same bytes. */
export function generated(kind: keyof typeof GENERATORS, size: number): string {
  return cachedFolder(`${kind}-${size}`, (folder) => GENERATORS[kind](folder, size, createRandom(SEED)));
}
