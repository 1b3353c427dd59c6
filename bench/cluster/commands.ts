import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { generated } from "../cache.ts";
import { coppice } from "../coppice.ts";
import { QUERIES } from "../engine.ts";
import { measure, median } from "../measure.ts";
import { printRow } from "../table.ts";
import { KINDS, type Place, type Places } from "./places.ts";

const CHECK = readFileSync(path.join(QUERIES, "santa/check.xq"), "utf8");

interface Run {
  readonly place: Place;
  readonly load: number;
  readonly santa: number;
  readonly answer: string;
  readonly costs: string;
}

/** Loads the kids and runs Santa, as whole commands. Returns a place of each kind that has the result. */
export async function compareCommands(places: Places, kids: number, rounds: number): Promise<Place[]> {
  const input = generated("kids", kids);
  // So that the first side does not read the files from disk for the others.
  await measure(coppice(places.create("folder").data).load(input));
  const runs = KINDS.map((): Run[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, kind] of KINDS.entries())
      runs[index].push(await runOnce(places, places.create(kind), input, kids));
  if (new Set(runs.flat().map(({ answer }) => answer)).size > 1) throw new Error("The answers differ");
  printRow(`\n${kids} kids, seconds`.padEnd(33), ...KINDS, "speed", "with S3");
  for (const name of ["load", "santa"] as const) {
    const seconds = runs.map((side) => median(side.map((run) => run[name])));
    const speeds = seconds.slice(1).map((time) => `${(seconds[0] / time).toFixed(2)}×`);
    printRow(name, ...seconds.map((time) => time.toFixed(2)), ...speeds);
  }
  for (const index of [1, 2]) console.log(`  ${KINDS[index]}: ${runs[index][0].costs}`);
  return runs.map(([{ place }]) => place);
}

async function runOnce(places: Places, place: Place, input: string, kids: number): Promise<Run> {
  const engine = coppice(place.data);
  const timed = async (command: readonly string[]) => {
    spawnSync("sync");
    const before = await places.walBytes();
    const { seconds } = await measure([...command, ...(place.blobs ? ["--blobs", place.blobs] : [])]);
    return { seconds, wal: (await places.walBytes()) - before, stored: await storedBytes(places, place) };
  };
  const load = await timed(engine.load(input));
  const santa = await timed(engine.giveToys(kids, "xqy"));
  const perKid = (bytes: number) => (bytes / kids).toFixed(0);
  const describe = ({ wal, stored }: typeof load) =>
    `${perKid(stored[0])} in rows, ${perKid(stored[1])} in objects, ${perKid(wal)} of WAL`;
  return {
    place,
    load: load.seconds,
    santa: santa.seconds,
    answer: (await measure(engine.search(CHECK))).output,
    costs: `bytes a kid after the load: ${describe(load)}; after Santa: ${describe(santa)}`,
  };
}

async function storedBytes(places: Places, { name, data }: Place): Promise<number[]> {
  if (!data.startsWith(places.postgres)) return [0, 0];
  const [rows] = await places.ask(`select sum(length(bytes)) from ${name}.blobs`);
  return [rows, (await places.objects.list(name)).reduce((sum, size) => sum + size, 0)];
}
