// One job, which adds an element to every kid: as CoRB runs it over XDBC, and as `coppice for-each` does.
import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { findJava } from "../basex.ts";
import { generated } from "../cache.ts";
import { coppiceCommand } from "../coppice.ts";
import { fetchJar } from "../maven.ts";
import { type Command, measure, median } from "../measure.ts";
import { PASSWORD, startCoppice } from "../server/sides.ts";
import { printRow } from "../table.ts";

const KIDS = 'cts:element-query(xs:QName("kid"), cts:true-query())';
const ANSWER =
  'count(/kid/gift), xdmp:md5(string-join(for $kid in /kid order by base-uri($kid) return $kid/gift, "|"))';

/** The last is CoRB's default batch size: a request for each document. */
const SETTINGS = [
  { threads: 2, batchSize: 5000 },
  { threads: 4, batchSize: 1000 },
  { threads: 8, batchSize: 200 },
  { threads: 64, batchSize: 1 },
];

interface Side {
  readonly name: string;
  readonly command: (folder: string, port: number) => Command;
}

const own = (name: string): string => path.join(import.meta.dirname, name);

const forEach: Side = {
  name: "coppice for-each",
  command: (folder) => coppiceCommand(folder, "for-each", own("each.xqy"), "--query", KIDS),
};

function corb(jar: string, threads: number, batchSize: number): Side {
  const jars = [jar, fetchJar("com.marklogic", "marklogic-xcc", "12.0.1")];
  return {
    name: `CoRB, ${threads} threads, ${batchSize} a batch`,
    command(_, port) {
      const options = {
        "XCC-HOSTNAME": "127.0.0.1",
        "XCC-PORT": port,
        "XCC-USERNAME": "admin",
        "XCC-PASSWORD": PASSWORD,
        "URIS-MODULE": `${own("uris.xqy")}|ADHOC`,
        "PROCESS-MODULE": `${own("process.xqy")}|ADHOC`,
        "THREAD-COUNT": threads,
        "BATCH-SIZE": batchSize,
      };
      const flags = Object.entries(options).map(([name, value]) => `-D${name}=${value}`);
      // A run this short is faster without the optimizing compiler, which competes with the server for the cores.
      const tuning = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
      return [
        findJava().program,
        ...tuning,
        ...flags,
        "-cp",
        jars.join(path.delimiter),
        "com.marklogic.developer.corb.Manager",
      ];
    },
  };
}

/** Each run has a copy of the loaded folder, and a server that is up before the clock starts. */
async function runOnce(side: Side, loaded: string): Promise<{ seconds: number; answer: string }> {
  const folder = `${loaded}-copy`;
  cpSync(loaded, folder, { recursive: true });
  const server = await startCoppice(folder);
  try {
    const { seconds } = await measure(side.command(folder, server.port));
    return { seconds, answer: (await measure(coppiceCommand(folder, "run", "-e", ANSWER))).output };
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}

export async function corbContest(scratch: string, kids: number, runs: number): Promise<void> {
  const jar = process.env.CORB_JAR;
  if (!jar) throw new Error("Set CORB_JAR to the path of CoRB's jar");
  const loaded = path.join(scratch, "corb");
  await measure(coppiceCommand(loaded, "load", generated("kids", kids)));
  const sides = [forEach, ...SETTINGS.map(({ threads, batchSize }) => corb(jar, threads, batchSize))];
  printRow(`${kids} documents`, "seconds", "ratio", "answers");
  let first: { seconds: number; answer: string } | undefined;
  for (const side of sides) {
    const results = [];
    for (let run = 0; run < runs; run++) results.push(await runOnce(side, loaded));
    const seconds = median(results.map((result) => result.seconds));
    const { answer: expected, seconds: base } = (first ??= { seconds, answer: results[0].answer });
    const agree = results.every(({ answer }) => answer === expected && parseInt(answer) === kids);
    printRow(side.name, seconds.toFixed(2), `${(seconds / base).toFixed(2)}×`, agree ? "agree" : "DIFFER");
    if (!agree) process.exitCode = 1;
  }
}
