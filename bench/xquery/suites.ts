import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { generated } from "../cache.ts";
import { QUERIES } from "../engine.ts";
import { printRow } from "../table.ts";
import { compare, formatTime, timeAll, type Timing } from "./compare.ts";
import { printCompileTimes } from "./compiling.ts";
import { coppiceSide, type Query } from "./sides.ts";

interface Settings {
  readonly scratch: string;
  readonly runs: number;
  readonly scaled: (size: number) => number;
}

const XMARK_MEGABYTES = 100;
const XMARK_JOINS = ["Q8", "Q9", "Q10", "Q11", "Q12"];

/** Each has the default of its $n, scaled. */
function queriesIn(folder: string, scaled: Settings["scaled"]): (Query & { n: number })[] {
  return readdirSync(path.join(QUERIES, folder)).map((file) => {
    const text = readFileSync(path.join(QUERIES, folder, file), "utf8");
    return { name: path.parse(file).name, text, n: scaled(Number(/external := (\d+)/.exec(text)?.[1])) };
  });
}

function xmarkQueries(): Query[] {
  if (!process.env.QT3) throw new Error("The XMark queries are in the W3C's suite: set QT3 to its folder.");
  const all = readFileSync(path.join(process.env.QT3, "app/XMark/XMark-All.xq"), "utf8");
  // Without a version, coppice alone would compare strings by Unicode's collation, as MarkLogic does.
  const prolog = `xquery version "3.1"; ${all.slice(0, all.indexOf("<XMark-result-All>"))}`;
  const queries = all.matchAll(/<XMark-result-(Q\d+)>.*?<\/XMark-result-\1>/gs);
  return Array.from(queries, ([body, name]) => ({ name, text: prolog + body }));
}

function printGrowth(rows: readonly (readonly [name: string, small: Timing, large: Timing])[]): void {
  printRow("\ncoppice on ten times as much", "a tenth", "whole", "growth");
  for (const [name, small, large] of rows) {
    const growth = small && large ? `${(large.milliseconds / small.milliseconds).toFixed(1)}×` : "";
    printRow(name, formatTime(small), formatTime(large), growth);
  }
}

export async function compute(settings: Settings): Promise<void> {
  await compare("compute", queriesIn("compute", settings.scaled), settings);
  await printCompileTimes(path.join(settings.scratch, "compiling"));
}

export async function programs(settings: Settings): Promise<void> {
  const whole = queriesIn("programs", settings.scaled);
  const sized = whole.flatMap((query) =>
    [Math.ceil(query.n / 10), query.n].map((n) => ({ ...query, name: `${query.name} ${n}`, n })),
  );
  const ours = await compare("programs", sized, settings);
  printGrowth(whole.map(({ name }, index) => [name, ours[2 * index], ours[2 * index + 1]]));
}

export async function xmark(settings: Settings): Promise<void> {
  const queries = xmarkQueries();
  const megabytes = settings.scaled(XMARK_MEGABYTES);
  const document = (size: number) => path.join(generated("auction", size), "auction.xml");
  const ours = await compare(`XMark, ${megabytes} MB`, queries, settings, document(megabytes));
  const joins = queries.filter(({ name }) => XMARK_JOINS.includes(name));
  const side = await coppiceSide(path.join(settings.scratch, "xmark tenth"), document(megabytes / 10));
  const small = await timeAll(side, joins, settings.runs);
  printGrowth(joins.map((query, index) => [query.name, small[index], ours[queries.indexOf(query)]]));
}
