import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { cachedFolder } from "./cache.ts";
import { BATCH_SIZE, type Engine, QUERIES } from "./engine.ts";
import { fetchJar } from "./maven.ts";
import type { Command } from "./measure.ts";

export const VERSION = "13.0";
const OLDEST_JAVA = 21;
const FIRST_JAVA_WITH_AOT_CACHE = 25;
const SYSTEM_JVMS = "/usr/lib/jvm";

// The quickest of the settings tried; docs/benchmarks.md has the others.
export const JVM_FLAGS = ["-Xmx8g", "-XX:+UseSerialGC"];
const LOAD_SETTINGS = ["SET INTPARSE true", "SET UPDINDEX false"];

const commands = (...texts: string[]) => texts.flatMap((text) => ["-c", text]);

function describeJava(program: string) {
  const version = /version "([\d.]+)/.exec(String(spawnSync(program, ["-version"]).stderr))?.[1] ?? "0";
  return { program, version, major: parseInt(version) };
}

/** The one in JAVA_HOME or on PATH, or if those are too old, the newest that is installed. */
export function findJava() {
  const inHome = (home: string) => path.join(home, "bin/java");
  const chosen = [...(process.env.JAVA_HOME ? [inHome(process.env.JAVA_HOME)] : []), "java"].map(
    describeJava,
  );
  const installed = (existsSync(SYSTEM_JVMS) ? readdirSync(SYSTEM_JVMS) : [])
    .map((name) => describeJava(inHome(path.join(SYSTEM_JVMS, name))))
    .sort((a, b) => b.major - a.major);
  const java = [...chosen, ...installed].find(({ major }) => major >= OLDEST_JAVA);
  if (!java) throw new Error(`BaseX ${VERSION} needs Java ${OLDEST_JAVA} or later: set JAVA_HOME.`);
  return java;
}

export const basexJar = () => fetchJar("org.basex", "basex", VERSION);

/** BaseX's index serves a range of strings, but not one of xs:dateTime. The answers are the same. */
export function withTimesAsStrings(query: string): string {
  return query.replaceAll(/external := xs:dateTime\((".*?")\)/g, "external := $1");
}

export interface BaseX extends Engine {
  /** Evaluates a query `count` times in each round, and prints each round's answer and mean time. */
  repeat(query: string, count: number, rounds: number): Command;
}

export function basex(folder: string): BaseX {
  const java = findJava();
  const main = [`-Dorg.basex.path=${folder}${path.sep}`, "-cp", basexJar(), "org.basex.BaseX"];

  /** Classes loaded and linked ahead of time cut the JVM's start to a third. */
  const trainCache = (target: string) => {
    const training = commands(
      ...LOAD_SETTINGS,
      "CREATE DB training <a b='1'/>",
      "XQUERY 1 + sum(/a/@b)",
      "DROP DB training",
    );
    execFileSync(java.program, [...JVM_FLAGS, `-XX:AOTCacheOutput=${target}/cache`, ...main, ...training], {
      stdio: "pipe",
    });
  };
  const cache =
    java.major >= FIRST_JAVA_WITH_AOT_CACHE
      ? [`-XX:AOTCache=${cachedFolder(`basex-${VERSION}-java-${java.version}`, trainCache)}/cache`]
      : [];
  const command = (...args: string[]) => [java.program, ...JVM_FLAGS, ...cache, ...main, ...args];

  return {
    name: `BaseX ${VERSION} on Java ${java.version}`,
    folder,
    // It cannot split a file as it loads.
    load: (input) => command(...commands(...LOAD_SETTINGS, `CREATE DB bench ${input}`)),
    // A split leaves the header out, so it goes here too.
    indexWords: () =>
      command(
        ...commands("OPEN bench", "XQUERY delete node //header", "OPTIMIZE ALL", "CREATE INDEX FULLTEXT"),
      ),
    search: (query) => command(...commands("OPEN bench"), "-q", withTimesAsStrings(query)),
    repeat: (query, count, rounds) =>
      command(
        ...commands("OPEN bench"),
        "-V",
        `-r${count}`,
        ...Array.from({ length: rounds }, () => ["-q", query]).flat(),
      ),
    giveToys(niceKids) {
      const batches = Array(Math.ceil(niceKids / BATCH_SIZE)).fill(path.join(QUERIES, "santa/basex.xq"));
      return command(...commands("SET AUTOFLUSH false", "OPEN bench"), ...batches);
    },
    start: (plain) => (plain ? [java.program, ...main, "1+1"] : command("1+1")),
  };
}
