// The limits of docs/limits.md, at the limit and just past it. Those that take much memory are in .ci/check-limits.ts.
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Database } from "../src/index.ts";
import { library } from "./support/command.ts";
import { sharedServer } from "./support/server.ts";

const server = sharedServer({
  args: ["--root", "."],
  files: {
    "session.xqy": 'xdmp:set-session-field("f", xdmp:get-request-body("text")/string())[false()]',
    "grow.xqy": `declare namespace trgr = "http://marklogic.com/xdmp/triggers";
      declare variable $trgr:uri external;
      doc($trgr:uri)/left[. > 1] ! xdmp:node-replace(., <left>{. - 1}</left>)`,
  },
});
let db: Database;
beforeAll(async () => void (db = await library.open(server.data)));
afterAll(() => db.close());

const nested = (depth: number, open: string, close: string, core = "") =>
  open.repeat(depth) + core + close.repeat(depth);
const withEntities = (declarations: string[], content: string) =>
  `<!DOCTYPE a [${declarations.join("")}]><a>${content}</a>`;
const chainedEntities = (depth: number) =>
  withEntities(
    Array.from({ length: depth }, (_, n) => `<!ENTITY e${n + 1} "${n === 0 ? "x" : `&e${n};`}">`),
    `&e${depth};`,
  );
const nestedArray = (depth: number) => `let a = 1; for (let n = 0; n < ${depth}; n++) a = [a];`;

async function fireTriggers(times: number) {
  await db.xquery(
    `import module namespace trgr = "http://marklogic.com/xdmp/triggers" at "/MarkLogic/triggers.xqy";
    declare variable $root external;
    trgr:create-trigger("t${times}", "",
      trgr:trigger-data-event(trgr:document-scope("/${times}"), trgr:document-content("modify"), trgr:pre-commit()),
      trgr:trigger-module(0, $root, "grow.xqy"), true(), (), true())`,
    { root: `${server.path}/` },
    { database: "Triggers" },
  );
  await db.insert(`/${times}`, "<left/>");
  await db.insert(`/${times}`, `<left>${times}</left>`);
}

test.each<[string, number, string, (size: number) => Promise<unknown>]>([
  ["the length of a URI", 4096, "XDMP-URI", (length) => db.insert("é".repeat(length), "<a/>")],
  [
    "the depth of XML",
    10_000,
    "XDMP-DOCTOODEEP",
    (depth) => db.insert("/deep.xml", nested(depth, "<a>", "</a>")),
  ],
  [
    "the depth of JSON",
    10_000,
    "XDMP-DOCTOODEEP",
    (depth) => db.insert("/deep.json", nested(depth, "[", "]")),
  ],
  [
    "the depth of entities",
    64,
    "XDMP-DOCENTITYLIMIT",
    (depth) => db.insert("/e.xml", chainedEntities(depth)),
  ],
  [
    "the thousands of bytes that entities add to 25 kB",
    8249,
    "XDMP-DOCENTITYLIMIT",
    (count) => db.insert("/e.xml", withEntities([`<!ENTITY e "${"-".repeat(1000)}">`], "&e;".repeat(count))),
  ],
  ["the depth of an expression", 1000, "XPDY0130", (depth) => db.xquery(nested(depth - 1, "(", ")", "1"))],
  [
    "the depth that fn:parse-json reads",
    1000,
    "FOJS0001",
    (depth) => db.xquery(`xquery version "3.1"; count(parse-json("${nested(depth, "[", "]", "1")}"))`),
  ],
  [
    "the depth of a script's value",
    1000,
    "XDMP-JSONDOC",
    (depth) =>
      db.javascript(`declareUpdate(); ${nestedArray(depth)} xdmp.documentInsert("/a.json", { a: a[0] })`),
  ],
  ["the depth of triggers", 100, "XDMP-MAXTRIGGERDEPTH", fireTriggers],
  [
    "a database's name",
    100,
    "MANAGE-INVALIDPAYLOAD",
    (length) => db.configure({ "database-name": "d".repeat(length) }),
  ],
])("%s can be %i", async (_, limit, code, attempt) => {
  await attempt(limit);
  await expect(attempt(limit + 1)).rejects.toMatchObject({ code });
});

test("a range of over 100 million is refused before it is kept", async () => {
  await expect(db.xquery("reverse(1 to 100000001)[xdmp:random(0) + 1]")).rejects.toMatchObject({
    code: "XPDY0130",
  });
});

const put = (uri: string, body: Uint8Array) =>
  server.fetch(`/v1/documents?uri=${encodeURIComponent(uri)}`, { method: "PUT", body });

test.each<[string, number, number, (size: number) => Promise<Response>]>([
  ["the URI of a document", 4096, 400, (length) => put("語".repeat(length), Buffer.alloc(1))],
  [
    "the headers",
    64,
    431,
    (kB) => server.fetch("/v1/ping", { headers: { Long: "x".repeat(kB * 1024 - 512) } }),
  ],
  ["a session, in kB", 1023, 500, (kB) => server.fetch("/session.xqy", { body: "x".repeat(kB * 1024) })],
])("over HTTP, %s can be %i", async (_, limit, status, send) => {
  const within = await send(limit);
  expect(within.ok, await within.text()).toBe(true);
  expect((await send(limit + 1)).status).toBe(status);
});
