import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until, Workspace } from "../support/command.ts";
import { PASSWORD, sharedServer } from "../support/server.ts";
import { inline, NAMESPACES } from "./pipelines.ts";

const server = sharedServer({ users: { loader: ["rest-writer"] } });

const OPTIONS = ["host", "port", "user", "password"];
const CONNECTION = OPTIONS.map((name) => `<p:with-option name="${name}" select="$${name}"/>`).join("");
const pipelineWith = (ports: string, step: string) =>
  `<p:declare-step ${NAMESPACES} version="1.0" exclude-inline-prefixes="#all">${ports}${OPTIONS.map((name) => `<p:option name="${name}"/>`).join("")}${step}</p:declare-step>`;
const STORE = pipelineWith(
  '<p:input port="source"/>',
  `<ml:insert-document collections="logs">${CONNECTION}<p:with-option name="uri" select="concat('/', /log/@id, '.xml')"/></ml:insert-document>`,
);

const as = (user: string, password = PASSWORD) => [
  "host=127.0.0.1",
  `port=${server.port}`,
  `user=${user}`,
  `password=${password}`,
];
const WATCH = ["watch", "in", "--pipeline", "store.xpl", "--archive", "done"];

test("a watcher loads into a server, and carries on when that is restarted", async () => {
  const workspace = new Workspace({ "store.xpl": STORE, "in/1.xml": '<log id="1"/>' });
  const archived = (count: number) =>
    until(() => expect(readdirSync(join(workspace.path, "done"))).toHaveLength(count));
  const watcher = workspace.start(...WATCH, ...as("loader"));
  await archived(1);
  await server.stop("SIGKILL");
  workspace.write("in/2.xml", '<log id="2"/>');
  await watcher.logged("SVC-SOCCONN");
  await server.start();
  await archived(2);
  expect(await server.query('collection("logs") ! xdmp:node-uri(.)')).toEqual(["/1.xml", "/2.xml"]);
  await watcher.kill("SIGTERM");
});

test("a document that differs is replaced only on request, and a wrong password blames no file", async () => {
  const workspace = new Workspace({
    "store.xpl": STORE,
    "in/a.xml": '<log id="a">é</log>',
    "b.xml": '<log id="a"/>',
  });
  const store = async (...args: string[]) =>
    (await workspace.coppice("pipeline", "store.xpl", ...as("loader"), "-i", ...args)).stderr;
  expect(await store("in/a.xml")).toContain("1 created");
  expect(await store("in/a.xml")).toContain("1 unchanged");
  expect(await store("b.xml")).toContain("already stored with different content");
  expect(await store("b.xml", "--replace")).toContain("1 replaced");
  const refused = await workspace.coppice(...WATCH, "--once", ...as("loader", "wrong"));
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("answers 401") });
  expect(readdirSync(join(workspace.path, "in"))).toEqual(["a.xml"]);
});

test("a query runs on the server", async () => {
  const query = inline(
    "source",
    "<q>declare variable $n external; element a { $n }, xdmp:database-name(xdmp:database())</q>",
  );
  const step = `<ml:adhoc-query content-base="Modules" auth-method="basic">${query}${CONNECTION}<p:with-param name="n" select="'雪'"/></ml:adhoc-query>`;
  const workspace = new Workspace({
    "query.xpl": pipelineWith('<p:output port="result" sequence="true"/>', step),
  });
  const { stdout } = await workspace.coppice("pipeline", "query.xpl", ...as("admin"));
  expect(stdout).toMatch(/<a>雪<\/a>.*>Modules<\/c:result>/s);
});
