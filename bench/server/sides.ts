// The two servers, and how each is asked for the same things.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { freePort } from "../../test/support/sql-servers.ts";
import { findJava } from "../basex.ts";
import { cachedFolder } from "../cache.ts";
import { coppiceCommand } from "../coppice.ts";
import { maven } from "../maven.ts";

export const PASSWORD = crypto.randomUUID();
export const AUTHORIZATION = `Basic ${btoa(`admin:${PASSWORD}`)}`;

export interface Sent {
  readonly method: string;
  readonly path: string;
  readonly type?: string;
  readonly body?: string;
}

export interface Side {
  readonly name: string;
  readonly port: number;
  read(uri: string): Sent;
  /** The query finds a document with `DOC(...)`, and may declare `$uri`. */
  query(text: string, uri?: string): Sent;
  /** Into a database of its own, which starts empty. */
  write(uri: string, xml: string): Sent;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

export async function send(
  { port }: Pick<Side, "port">,
  { method, path, type, body }: Sent,
): Promise<Response> {
  const headers = { Authorization: AUTHORIZATION, ...(type && { "Content-Type": type }) };
  return fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body });
}

export async function startCoppice(
  folder: string,
  ...flags: string[]
): Promise<Side & { readonly pid: number }> {
  const port = await freePort();
  const [node, ...args] = coppiceCommand(folder, "serve", "--port", String(port), ...flags);
  const env = { ...process.env, COPPICE_ADMIN_PASSWORD: PASSWORD };
  const child = spawn(node, args, { env, stdio: "ignore" });
  return {
    name: "coppice",
    port,
    pid: child.pid ?? NaN,
    stop: await started(child, port),
    read: (uri) => ({ method: "GET", path: `/v1/documents?uri=${uri}` }),
    query: (text, uri) => ({
      method: "POST",
      path: "/v1/eval",
      type: "application/x-www-form-urlencoded",
      body: String(
        new URLSearchParams({ xquery: text.replaceAll("DOC(", "doc("), vars: JSON.stringify({ uri }) }),
      ),
    }),
    write: (uri, body) => ({
      method: "PUT",
      path: `/v1/documents?database=Written&uri=${uri}`,
      type: "application/xml",
      body,
    }),
  };
}

export async function startBasex(folder: string, kids: string): Promise<Side> {
  const java = findJava();
  const own = (name: string) => path.join(import.meta.dirname, name);
  for (const name of ["jetty.xml", "web.xml"]) cpSync(own(name), path.join(folder, "webapp/WEB-INF", name));
  const jars = cachedFolder("basex-http-11.8", (target) =>
    maven("dependency:copy-dependencies", `-DoutputDirectory=${target}`, "--file", own("pom.xml")),
  );
  const flags = [
    "-Xmx8g",
    "-XX:+UseParallelGC",
    `-Dorg.basex.path=${folder}${path.sep}`,
    "-Dorg.basex.INTPARSE=true",
  ];
  flags.push("-cp", path.join(jars, "*"));
  const setup = [`ALTER PASSWORD admin ${PASSWORD}`, `CREATE DB kids ${kids}`, "CREATE DB written"];
  execFileSync(java.program, [...flags, "org.basex.BaseX", ...setup.flatMap((command) => ["-c", command])], {
    stdio: "pipe",
  });
  const [port, databasePort] = [await freePort(), await freePort()];
  // Loopback only, with no log and no port to stop it.
  const ports = ["-n127.0.0.1", `-p${databasePort}`, `-h${port}`, "-s0"];
  const args = ["-Dorg.basex.SERVERHOST=127.0.0.1", ...flags, "org.basex.BaseXHTTP", "-z", ...ports];
  const stop = await started(spawn(java.program, args, { stdio: "ignore" }), port);
  // That port opens after the other.
  await delay(2000);
  for (const database of ["kids", "written"])
    await keepOpen(database, databasePort).catch((error: unknown) =>
      stop().then(() => Promise.reject(error)),
    );
  return {
    name: `BaseX 11.8 on Java ${java.version}`,
    port,
    stop,
    // Several times faster than its own /rest/kids/PATH.
    read: (uri) => ({ method: "GET", path: `/rest?query=db:get(%22kids%22,%22${uri}%22)` }),
    query(text, uri) {
      const parameters = new URLSearchParams({
        query: text.replaceAll("DOC(", 'db:get("kids", '),
        ...(uri && { uri }),
      });
      return { method: "GET", path: `/rest?${String(parameters)}` };
    },
    write: (uri, body) => ({ method: "PUT", path: `/rest/written${uri}`, type: "application/xml", body }),
  };
}

async function started(child: ChildProcess, port: number): Promise<Side["stop"]> {
  const closed = once(child, "close");
  const isUp = () =>
    send({ port }, { method: "GET", path: "/v1/ping" }).then(
      ({ status }) => status !== 401,
      () => false,
    );
  while (!(await isUp())) {
    if (child.exitCode !== null)
      throw new Error(`${child.spawnargs.join(" ")} ended with status ${child.exitCode}`);
    await delay(100);
  }
  return (signal) => (child.kill(signal), closed);
}

/** Otherwise BaseX opens the database anew whenever no other request has it open. */
async function keepOpen(database: string, port: number): Promise<void> {
  const socket = connect(port, "127.0.0.1")
    .on("error", () => {})
    .unref();
  const [realm, nonce] = String(await once(socket, "data"))
    .slice(0, -1)
    .split(":");
  socket.write(`admin\0${hash("md5", hash("md5", `admin:${realm}:${PASSWORD}`) + nonce)}\0`);
  await once(socket, "data");
  socket.write(`OPEN ${database}\0`);
  if (!String(await once(socket, "data")).includes("opened"))
    throw new Error(`BaseX did not open ${database}`);
}
