import type { Database } from "../../src/index.ts";
import { median } from "../measure.ts";
import { printRow } from "../table.ts";
import { open, type Place, type Places } from "./places.ts";

const WARM_QUERIES = {
  "a count from the index": "count(/kid[nice][toy])",
  "a document by its URI": 'string(doc("/toys.xml")/toys/toy[7])',
  "ten search results": 'cts:search(/kid, cts:word-query("Greta"))[1 to 10]/toy/name()',
};
const WARM_UP_CALLS = 500;
const CALLS = 1000;

/** The two take turns, call by call. */
export async function compareWarmQueries(folder: Place, cluster: Place): Promise<void> {
  const sides = [await open(folder.data), await open(cluster.data)];
  printRow("\nwarm queries, median ms".padEnd(33), "folder", "PostgreSQL", "longer by");
  for (const [name, query] of Object.entries(WARM_QUERIES)) {
    const times: number[][] = [[], []];
    const answers = new Set<string>();
    for (let call = 0; call < WARM_UP_CALLS + CALLS; call++) {
      for (const [index, db] of sides.entries()) {
        const start = performance.now();
        answers.add(String(await db.xquery(query)));
        times[index].push(performance.now() - start);
      }
    }
    if (answers.size > 1) throw new Error(`The answers to ${query} differ`);
    const [local, remote] = times.map((side) => median(side.slice(WARM_UP_CALLS)));
    printRow(name, ...[local, remote, remote - local].map((time) => time.toFixed(2)));
  }
  for (const db of sides) await db.close();
}

/** Commits of one small document, by one caller and by many. */
export async function printCommitCosts(places: Places, count: number): Promise<void> {
  printRow("\nsmall commits".padEnd(33), "folder /s", "PostgreSQL/s", "turns each", "WAL bytes");
  for (const callers of [1, 16]) {
    const place = places.create("PostgreSQL");
    const [folder, cluster] = [await open(places.create("folder").data), await open(place.data)];
    const rates = [await commitRate(folder, count, callers)];
    const wal = await places.walBytes();
    rates.push(await commitRate(cluster, count, callers));
    const [turns] = await places.ask(`select max(version) from ${place.name}.writes`);
    const costs = [(turns / count).toFixed(2), (((await places.walBytes()) - wal) / count).toFixed(0)];
    printRow(`${callers} at a time`, ...rates.map((rate) => rate.toFixed(0)), ...costs);
    await Promise.all([folder.close(), cluster.close()]);
  }
}

async function commitRate(db: Database, count: number, callers: number): Promise<number> {
  let left = count;
  const caller = async () => {
    while (left > 0) await db.insert(`/${left--}.xml`, "<kid><name>Ines</name><nice/></kid>");
  };
  const start = performance.now();
  await Promise.all(Array.from({ length: callers }, caller));
  return count / ((performance.now() - start) / 1000);
}
