// The three engines, each kept running so that its queries are warm.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import path from "node:path";
import { createInterface } from "node:readline";
import type * as Library from "../../src/index.ts";
import { basexJar, findJava, JVM_FLAGS, VERSION as BASEX_VERSION } from "../basex.ts";
import { coppice } from "../coppice.ts";
import { fetchJar } from "../maven.ts";
import { measure } from "../measure.ts";

const SAXON_VERSION = "13.1";
const RESOLVER_VERSION = "6.1.0";
const LIMIT_SECONDS = 5;

export interface Query {
  readonly name: string;
  readonly text: string;
  /** The value of the external variable $n. */
  readonly n?: number;
}

export interface Run {
  readonly milliseconds: number;
  /** A digest of the serialized result. */
  readonly answer: string;
}

export interface Side {
  /** Undefined if a peer fails, or takes longer than the limit. */
  run(query: Query): Promise<Run | undefined>;
  close(): void | Promise<void>;
}

export function describePeers(): string {
  return `BaseX ${BASEX_VERSION} and Saxon-HE ${SAXON_VERSION} on Java ${findJava().version}`;
}

/** Through the library, so a time includes the round trip to an evaluator. */
export async function coppiceSide(folder: string, document?: string): Promise<Side> {
  if (document) await measure(coppice(folder).load(document));
  const { open } = (await import(new URL("../../dist/index.js", import.meta.url).href)) as typeof Library;
  const db = await open(folder);
  return {
    async run({ text, n }) {
      const start = performance.now();
      const items = await db.xquery(text, n === undefined ? {} : { n });
      const milliseconds = performance.now() - start;
      return { milliseconds, answer: createHash("sha1").update(items.join("")).digest("hex") };
    },
    close: () => db.close(),
  };
}

/** One that fails or goes over the limit is killed, and started again for the next query. */
export function peerSide(name: "BaseX" | "Saxon", folder: string, document?: string): Side {
  let peer: Awaited<ReturnType<typeof startPeer>> | undefined;
  const close = () => {
    peer?.child.kill("SIGKILL");
    peer = undefined;
  };
  return {
    async run({ name: query, text, n = "" }) {
      const { child, nextLine } = (peer ??= await startPeer(name, folder, document));
      child.stdin.write(`${Buffer.from(text).toString("base64")} ${n}\n`);
      const timer = setTimeout(close, LIMIT_SECONDS * 1000);
      const line = await nextLine();
      clearTimeout(timer);
      if (child.killed || line === undefined) {
        console.log(`${name} ${child.killed ? `took over ${LIMIT_SECONDS} s` : "failed"} on ${query}`);
        close();
        return undefined;
      }
      const [nanoseconds, answer] = line.split(" ");
      return { milliseconds: Number(nanoseconds) / 1e6, answer };
    },
    close,
  };
}

async function startPeer(name: string, folder: string, document?: string) {
  const jars = [
    basexJar(),
    fetchJar("net.sf.saxon", "Saxon-HE", SAXON_VERSION),
    fetchJar("org.xmlresolver", "xmlresolver", RESOLVER_VERSION),
  ];
  const options = [...JVM_FLAGS, "-Xms2g", `-Dorg.basex.path=${folder}`, "-cp", jars.join(path.delimiter)];
  const main = [path.join(import.meta.dirname, "Peer.java"), name, ...(document ? [document] : [])];
  const child = spawn(findJava().program, [...options, ...main], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value as string | undefined;
  if ((await nextLine()) !== "ready") throw new Error(`${name} did not start.`);
  return { child, nextLine };
}
