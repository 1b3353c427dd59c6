// How coppice behaves when it has too much to do.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { coppiceCommand } from "../coppice.ts";
import { QUERIES } from "../engine.ts";
import { contentOf, kidUri, kidXml } from "./rates.ts";
import { send, type Side, startCoppice } from "./sides.ts";

const CONNECTIONS = 256;

/** Writes from many connections, kills the server while they go on, and looks for every write that was acknowledged. */
export async function overload(server: Side, folder: string, seconds: number): Promise<void> {
  const statuses = new Map<number, number>();
  const acknowledged: number[] = [];
  let [sent, isKilled] = [0, false];
  const writeOn = async () => {
    while (!isKilled) {
      const number = sent++;
      const response = await send(server, server.write(`/overload/${number}.xml`, kidXml(number)));
      statuses.set(response.status, (statuses.get(response.status) ?? 0) + 1);
      if (response.ok) acknowledged.push(number);
      await response.arrayBuffer();
    }
  };
  const clients = Array.from({ length: CONNECTIONS }, () =>
    writeOn().catch((error: unknown) => {
      if (!isKilled) throw error;
    }),
  );
  setTimeout(() => ((isKilled = true), void server.stop("SIGKILL")), seconds * 1000);
  await Promise.all(clients);

  const again = await startCoppice(folder);
  const listing = again.query('string-join(xdmp:directory("/overload/")/kid/name, ",")');
  const response = await send(again, { ...listing, path: `${listing.path}?database=Written` });
  const stored = new Set(contentOf(await response.text()).split(","));
  await again.stop();
  const lost = acknowledged.filter((number) => !stored.has(`Kid ${number}`)).length;
  const counts = [...statuses].map(([status, count]) => `${count} × ${status}`).join(", ");
  console.log(
    `${CONNECTIONS} connections for ${seconds} s, then SIGKILL: ${counts}; ${lost} acknowledged writes lost`,
  );
  if (lost > 0) process.exitCode = 1;
}

export async function readsDuringSanta(server: Side, folder: string, kids: number): Promise<void> {
  const timeReads = async (goesOn: (count: number) => boolean) => {
    const times: number[] = [];
    while (goesOn(times.length)) {
      const start = performance.now();
      await (await send(server, server.read(kidUri(times.length, kids)))).arrayBuffer();
      times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    const at = (share: number) => times[Math.floor(share * (times.length - 1))].toFixed(1);
    return `median ${at(0.5)} ms, 99% ${at(0.99)} ms, slowest ${at(1)} ms of ${times.length}`;
  };
  console.log(`A read, idle: ${await timeReads((count) => count < 2000)}`);
  const [node, ...args] = coppiceCommand(folder, "run", path.join(QUERIES, "santa/coppice.xqy"));
  const santa = spawn(node, args, { stdio: "ignore" });
  const ended = once(santa, "close");
  console.log(`A read during the Santa job: ${await timeReads(() => santa.exitCode === null)}`);
  if ((await ended)[0] !== 0) throw new Error("The Santa job failed");
}
