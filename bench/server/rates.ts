// Requests per second, as wrk measures them.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { median } from "../measure.ts";
import { printRow } from "../table.ts";
import { AUTHORIZATION, send, type Sent, type Side } from "./sides.ts";

/** Each side is given the best of these. */
const CONNECTIONS = [4, 16, 96];
const DISTINCT_REQUESTS = 100_000;
const COMPARED = 20;

type Work = (side: Side, number: number) => Sent;

export function kidUri(number: number, kids: number): string {
  const kid = String((number * 7919) % kids).padStart(7, "0");
  return `/${kid.slice(0, 4)}/kid-${kid}.xml`;
}

export const kidXml = (number: number) => `<kid><name>Kid ${number}</name><nice/></kid>`;

function works(kids: number): Record<string, Work> {
  const greeting = (uri: string) => `for $k in DOC(${uri})/kid return concat($k/name, " is ", name($k/*[2]))`;
  return {
    reads: (side, number) => side.read(kidUri(number, kids)),
    "queries with a variable": (side, number) =>
      side.query(`declare variable $uri external; ${greeting("$uri")}`, kidUri(number, kids)),
    "queries, each of new text": (side, number) => side.query(greeting(`"${kidUri(number, kids)}"`)),
    writes: (side, number) => side.write(`/new/${number}.xml`, kidXml(number)),
  };
}

export async function compareRates(
  sides: readonly Side[],
  scratch: string,
  kids: number,
  runs: number,
  seconds: number,
) {
  printRow("requests a second", "coppice", "BaseX", "ratio", "answers");
  for (const [name, work] of Object.entries(works(kids))) {
    const files = sides.map((side, index) =>
      writeRequests(path.join(scratch, `requests-${index}`), side, work),
    );
    const rates = sides.map((): number[] => []);
    for (let run = -1; run < runs; run++) {
      for (const [index, side] of sides.entries()) {
        const measured = [];
        for (const connections of CONNECTIONS)
          measured.push(await rateOf(side, files[index], connections, seconds));
        // The first run warms it up.
        if (run >= 0) rates[index].push(Math.max(...measured));
      }
    }
    const [ours, theirs] = rates.map(median);
    const answers = await Promise.all(sides.map((side) => answersOf(side, work)));
    if (answers[0] !== answers[1]) process.exitCode = 1;
    const verdict = answers[0] === answers[1] ? "agree" : "DIFFER";
    printRow(name, ours.toFixed(0), theirs.toFixed(0), `${(ours / theirs).toFixed(2)}×`, verdict);
  }
}

function writeRequests(file: string, side: Side, work: Work): string {
  const texts = Array.from({ length: DISTINCT_REQUESTS }, (_, number) => {
    const { method, path, type, body = "" } = work(side, number);
    const content = type ? `Content-Type: ${type}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n` : "";
    return `${method} ${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: ${AUTHORIZATION}\r\n${content}\r\n${body}\0`;
  });
  writeFileSync(file, texts.join(""));
  return file;
}

async function rateOf(
  { name, port }: Side,
  file: string,
  connections: number,
  seconds: number,
): Promise<number> {
  const script = path.join(import.meta.dirname, "replay.lua");
  const args = [
    "-t1",
    `-c${connections}`,
    `-d${seconds}s`,
    "--timeout",
    "30s",
    "-s",
    script,
    `http://127.0.0.1:${port}`,
  ];
  const { stdout } = await promisify(execFile)("wrk", [...args, "--", file]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Requests to ${name} failed:\n${stdout}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1]);
}

/** What a write stored is read back. */
async function answersOf(side: Side, work: Work): Promise<string> {
  const answers = [];
  // wrk takes the first request only to check it.
  for (let number = 1; number <= COMPARED; number++) {
    const sent = work(side, number);
    const response = await send(side, sent.method === "PUT" ? { method: "GET", path: sent.path } : sent);
    answers.push(contentOf(await response.text()));
  }
  return answers.join("\n");
}

/** Without the frame of a part, or an XML declaration. */
export function contentOf(body: string): string {
  return (/\r\n\r\n(.*)\r\n--/s.exec(body)?.[1] ?? body).replace(/<\?xml.*?\?>/, "").trim();
}
