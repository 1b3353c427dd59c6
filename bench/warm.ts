import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Committer } from "../src/database/committer.ts";
import { DatabaseReader } from "../src/database/reader.ts";
import { Transaction } from "../src/database/transaction.ts";
import { itemText } from "../src/formats/serialize/item-text.ts";
import { compileIndexPath } from "../src/functions/index-paths.ts";
import { builtins } from "../src/functions/index.ts";
import type * as Library from "../src/index.ts";
import { openStore } from "../src/store/lmdb-store.ts";
import { compile, type Services } from "../src/xquery/index.ts";
import { type BaseX, withTimesAsStrings } from "./basex.ts";
import { type Engine, QUERIES } from "./engine.ts";
import { measure, median } from "./measure.ts";
import { printRow } from "./table.ts";

const WARM_UP_ROUNDS = 2;
const ROUNDS = WARM_UP_ROUNDS + 5;
const ROUND_MILLISECONDS = 250;

interface Timing {
  readonly milliseconds: number;
  readonly answer: string;
}

/** Runs a query `count` times in each of several rounds, in one process, and gives each round's mean. */
type Rounds = (count: number, rounds: number) => Promise<{ means: number[]; answer: string }>;

/** Lengthens the rounds until they are long enough for a compiler to settle. */
async function warm(run: Rounds): Promise<Timing> {
  for (let count = 1; ;) {
    const { means, answer } = await run(count, ROUNDS);
    const milliseconds = median(means.slice(WARM_UP_ROUNDS));
    if (count * milliseconds >= ROUND_MILLISECONDS) return { milliseconds, answer };
    count = Math.ceil((2 * ROUND_MILLISECONDS) / milliseconds);
  }
}

function roundsOf(evaluate: () => string | Promise<string>): Rounds {
  return async (count, rounds) => {
    const means: number[] = [];
    let answer = "";
    while (means.length < rounds) {
      const start = performance.now();
      for (let run = 0; run < count; run++) answer = await evaluate();
      means.push((performance.now() - start) / count);
    }
    return { means, answer };
  };
}

/** What an evaluator does for a request: it takes a snapshot, runs the compiled query and writes the result. */
async function inProcess(folder: string, queries: readonly string[]): Promise<Timing[]> {
  const store = openStore(folder);
  store.claim(store.owner(), "bench");
  const committer = new Committer(store);
  const pin = committer.pin();
  const reader = new DatabaseReader(store, (selector) => compileIndexPath(selector, builtins));
  const timings: Timing[] = [];
  for (const query of queries) {
    const [statement] = compile(query, { functions: builtins }).statements;
    const evaluate = () => {
      const documents = new Transaction(() => reader.snapshot(pin.snapshot, "Documents"), { update: false });
      let text = "";
      statement.run(
        { documents, services: {} as Services, now: Date.now() },
        {},
        (item) => (text += itemText(item)),
      );
      return text;
    };
    timings.push(await warm(roundsOf(evaluate)));
  }
  pin.release();
  await committer.collectGarbage();
  await store.close();
  return timings;
}

/** The same with the round trip to the evaluator's process. */
async function throughLibrary(folder: string, queries: readonly string[]): Promise<Timing[]> {
  const { open } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof Library;
  const db = await open(folder);
  const timings: Timing[] = [];
  for (const query of queries)
    timings.push(await warm(roundsOf(async () => (await db.xquery(query)).join(""))));
  await db.close();
  return timings;
}

function inBaseX(basex: BaseX, query: string): Promise<Timing> {
  return warm(async (count, rounds) => {
    const { output } = await measure(basex.repeat(query, count, rounds));
    const means = Array.from(output.matchAll(/^- Total: ([\d.]+) ms/gm), ([, time]) => Number(time));
    return { means, answer: output.split(/^Query:$/m, 1)[0].trim() };
  });
}

/** Times the weather queries in two databases that hold the reports. */
export async function warmQueries(coppice: Engine, basex: BaseX): Promise<void> {
  const files = readdirSync(path.join(QUERIES, "weather"));
  const queries = files.map((file) => readFileSync(path.join(QUERIES, "weather", file), "utf8"));
  const calls = await throughLibrary(coppice.folder, queries);
  const ours = await inProcess(coppice.folder, queries);
  const ratios: number[][] = [];
  console.log("\nweather queries, warm, in milliseconds");
  printRow("", "coppice", "as a call", "BaseX", "at its best", "ratio", "to its best", "answers");
  for (const [index, query] of queries.entries()) {
    const written = await inBaseX(basex, query);
    const tuned =
      withTimesAsStrings(query) === query ? written : await inBaseX(basex, withTimesAsStrings(query));
    const best = tuned.milliseconds < written.milliseconds ? tuned : written;
    const agree = [calls[index], written, tuned].every(({ answer }) => answer === ours[index].answer);
    if (!agree) process.exitCode = 1;
    ratios.push([written, best].map(({ milliseconds }) => milliseconds / ours[index].milliseconds));
    printRow(
      path.parse(files[index]).name,
      ...[ours[index], calls[index], written, best].map(({ milliseconds }) => milliseconds.toFixed(2)),
      ...ratios[index].map((ratio) => `${ratio.toFixed(1)}×`),
      agree ? "agree" : "DIFFER",
    );
  }
  const mean = (column: number) =>
    ratios.reduce((product, row) => product * row[column], 1) ** (1 / ratios.length);
  printRow("geometric mean", "", "", "", "", ...[0, 1].map((column) => `${mean(column).toFixed(1)}×`));
}
