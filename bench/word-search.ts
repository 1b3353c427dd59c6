// Word search beside BaseX's full-text index. The queries time themselves, once they are warm.
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { type Engine, QUERIES } from "./engine.ts";
import { measure } from "./measure.ts";
import type { Contest } from "./workloads.ts";

const WARM_UP_ROUNDS = 10;
const TIMED_ROUNDS = 10;

const read = (name: string) => readFileSync(path.join(QUERIES, "words", name), "utf8");

const CLOCKS = {
  coppice: "xdmp:elapsed-time() div xs:dayTimeDuration('PT1S')",
  basex: "prof:current-ns() div 1e9",
};

const LITERALS = "/literal ! string-to-codepoints(.)";
const inBasex = (text: string, options = "") => `ft:search("bench", ${text}${options})/ancestor::character`;

/** For each of some strings, a number about the characters whose entries have it. */
const SEARCHES = [
  {
    name: "count",
    over: "$words",
    coppice: "count(cts:search(collection(), cts:word-query($text)))",
    basex: `count(${inBasex("$text")})`,
  },
  {
    name: "fetch",
    over: "$words",
    coppice: `sum(cts:search(/character, cts:word-query($text), cts:unordered())${LITERALS})`,
    basex: `sum(${inBasex("$text")}${LITERALS})`,
  },
  {
    name: "phrase",
    over: "$phrases",
    coppice: "count(cts:search(collection(), cts:word-query($text)))",
    basex: `count(${inBasex("$text", ", { 'mode': 'phrase' }")})`,
  },
  {
    name: "prefix",
    over: "$prefixes",
    coppice: "count(cts:search(collection(), cts:word-query($text || '*', 'wildcarded')))",
    basex: `count(${inBasex("$text || '.*'", ", { 'wildcards': true() }")})`,
  },
];

/** Each round starts at another string, so that neither side can reuse the last. */
function timedRounds(search: (typeof SEARCHES)[number], side: keyof typeof CLOCKS): string {
  return `${read("vocabulary.xq")}
    declare function local:rounds($count) {
      sum(for $round in 1 to $count
          for $text in (subsequence(${search.over}, $round + 1), subsequence(${search.over}, 1, $round))
          return ${search[side]})
    };
    for $step in (${WARM_UP_ROUNDS}, 0, ${TIMED_ROUNDS}, 0)
    return if ($step = 0) then "at " || ${CLOCKS[side]} else local:rounds($step)`;
}

async function prepare(engine: Engine, corpus: string): Promise<void> {
  rmSync(engine.folder, { recursive: true, force: true });
  await measure(engine.load(corpus, "character"));
  if (engine.indexWords) return void (await measure(engine.indexWords()));
  const { output } = await measure(engine.search(read("vocabulary.xq") + read("scan.xq")));
  if (output !== "") throw new Error(`A search and a scan disagree about these words: ${output}`);
}

export function wordSearches(corpus: string): Contest[] {
  return SEARCHES.map((search, index) => ({
    name: `word-search ${search.name}, warm`,
    beforeAll: index === 0 ? (engine) => prepare(engine, corpus) : undefined,
    timed: (engine) => engine.search(timedRounds(search, engine.indexWords ? "basex" : "coppice")),
    ownTiming(output) {
      const [, start, answer, end] = output.split("\n").map((line) => line.replace("at ", ""));
      return { seconds: Number(end) - Number(start), output: answer };
    },
  }));
}
