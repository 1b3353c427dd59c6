import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import type { BaseX } from "./basex.ts";
import { generated } from "./cache.ts";
import { BATCH_SIZE, type Engine, QUERIES } from "./engine.ts";
import { type Command, measure, type Measurement, median } from "./measure.ts";
import { warmQueries } from "./warm.ts";
import { wordSearches } from "./word-search.ts";

/** One line of the report: the same work, done by each engine. Only `timed` is timed. */
export interface Contest {
  readonly name: string;
  /** Multiplies the number of runs, for work that is short. */
  readonly repeat?: number;
  readonly beforeAll?: (engine: Engine) => Promise<void>;
  readonly beforeEach?: (engine: Engine) => void | Promise<void>;
  /** Reports more about the databases that the contest leaves. */
  readonly afterAll?: (coppice: Engine, basex: BaseX) => void | Promise<void>;
  readonly timed: (engine: Engine) => Command;
  /** A query over the database that gives the answer. Without it, the answer is the command's output. */
  readonly check?: string;
  /** For a command that times its own work: reads the time and the answer from its output. */
  readonly ownTiming?: (output: string) => Pick<Measurement, "seconds" | "output">;
  readonly remark?: (ourRuns: readonly Measurement[]) => string;
}

const KANJIDIC = process.env.KANJIDIC ?? "/usr/share/edict/kanjidic2.xml.gz";

const readQuery = (file: string) => readFileSync(path.join(QUERIES, file), "utf8");
const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

async function loadAfresh(engine: Engine, input: string): Promise<void> {
  remove(engine.folder);
  await measure(engine.load(input));
}

function load(name: string, input: string, check: string, splitAt?: string): Contest {
  return {
    name,
    beforeEach: ({ folder }) => remove(folder),
    timed: (engine) => engine.load(input, splitAt),
    check,
  };
}

function queries(folder: string, name = folder): Contest[] {
  return readdirSync(path.join(QUERIES, folder)).map((file) => ({
    name: `${name} ${path.parse(file).name}`,
    timed: (engine) => engine.search(readQuery(`${folder}/${file}`)),
  }));
}

/** Each batch logs as it starts, so the time between two log lines is a whole batch with its commit. */
function batchCosts(runs: readonly Measurement[]): string {
  const fullBatch = new RegExp(`^(.*) Info: ${BATCH_SIZE} kids$`, "gm");
  const starts = runs.map(({ log }) => Array.from(log.matchAll(fullBatch), (line) => Date.parse(line[1])));
  const last = starts[0].length - 1;
  const span = Math.min(10, Math.floor(last / 3));
  if (span < 1) return "too few batches to compare";
  const cost = (first: number) => median(starts.map((times) => (times[first + span] - times[first]) / span));
  // The very first batches are left out: they also pay for compiling.
  const [early, late] = [cost(span), cost(last - span)];
  return `a batch takes ${early.toFixed(1)} ms early, ${late.toFixed(1)} ms at the end: ${(late / early).toFixed(2)}×`;
}

function santa(kids: number, extension: "xqy" | "sjs" = "xqy"): Contest {
  let niceKids = 0;
  return {
    name: `santa ${kids}${extension === "sjs" ? ", JavaScript" : ""}`,
    async beforeAll(engine) {
      await loadAfresh(engine, generated("kids", kids));
      niceKids = Number((await measure(engine.search("count(collection()/kid[nice])"))).output);
      remove(`${engine.folder}-loaded`);
      cpSync(engine.folder, `${engine.folder}-loaded`, { recursive: true });
    },
    beforeEach({ folder }) {
      remove(folder);
      cpSync(`${folder}-loaded`, folder, { recursive: true });
    },
    timed: (engine) => engine.giveToys(niceKids, extension),
    check: readQuery("santa/check.xq"),
    remark: batchCosts,
  };
}

function kanjidicFile(): string {
  if (existsSync(KANJIDIC)) return KANJIDIC;
  throw new Error(`${KANJIDIC} is missing: install kanjidic-xml, or set KANJIDIC.`);
}

function kanjidic(name: string, splitAt?: string): Contest[] {
  const check = "count(collection()//character//*)";
  return [load(`${name} load`, kanjidicFile(), check, splitAt), ...queries("kanjidic", name)];
}

async function startWithWeatherIndexes(engine: Engine): Promise<void> {
  remove(engine.folder);
  if (engine.configure) await measure(engine.configure(path.join(QUERIES, "weather-database.json")));
}

function printDiskUse(...engines: Engine[]): void {
  const [ours, theirs] = engines.map(({ folder }) => {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
    return files.reduce((bytes, file) => bytes + statSync(path.join(folder, file)).blocks * 512, 0) / 1e6;
  });
  console.log(`  on disk: coppice ${ours.toFixed(0)} MB, BaseX ${theirs.toFixed(0)} MB`);
}

const CENSUS = "string-join((count(collection()), count(collection()//*), count(collection()//@*)), ' ')";

/** `scaled` gives the number of files to use in place of the full one. */
export const WORKLOADS: Record<string, (scaled: (size: number) => number) => Contest[]> = {
  startup: () => [
    { name: "startup, plain JVM", repeat: 5, timed: (engine) => engine.start(true) },
    { name: "startup, tuned JVM", repeat: 5, timed: (engine) => engine.start(false) },
  ],
  "load-kids": (scaled) => [
    load(`load-kids ${scaled(1_000_000)}`, generated("kids", scaled(1_000_000)), CENSUS),
  ],
  "load-weather": (scaled) => [
    {
      ...load(`load-weather ${scaled(432)}`, generated("weather", scaled(432)), CENSUS),
      beforeEach: startWithWeatherIndexes,
      afterAll: printDiskUse,
    },
  ],
  santa: (scaled) => [santa(scaled(100_000)), santa(scaled(100_000), "sjs"), santa(scaled(1_000_000))],
  kanjidic: () => [...kanjidic("kanjidic"), ...kanjidic("kanjidic split", "character")],
  "word-search": () => wordSearches(kanjidicFile()),
  "weather-queries"(scaled) {
    const contests = queries("weather");
    const beforeAll = async (engine: Engine) => {
      await startWithWeatherIndexes(engine);
      await measure(engine.load(generated("weather", scaled(432))));
    };
    return contests
      .with(0, { ...contests[0], beforeAll })
      .with(-1, { ...contests[contests.length - 1], afterAll: warmQueries });
  },
};
