import { beforeAll, expect, test } from "vitest";
import { outcome, role } from "../../security/support.ts";
import { sharedServer } from "../../support/server.ts";

const TRGR =
  'import module namespace trgr = "http://marklogic.com/xdmp/triggers" at "/MarkLogic/triggers.xqy";';
const LIBRARY = 'import module namespace l = "urn:l" at "/l.xqy";';

const server = sharedServer({
  args: ["--root", "."],
  configuration: [
    role("editors", ""),
    role("visitors", "xdbc-eval"),
    { "local-name": "amped", namespace: "urn:l", "document-uri": "/l.xqy", role: ["editors"] },
  ],
  users: { vi: ["visitors"] },
  files: {
    "l.xqy": `module namespace l = "urn:l";
      declare updating function l:plain($n) { rename node $n as "plain" };
      declare updating function l:amped($n) { rename node $n as "amped" };`,
    "log.xqy": `${TRGR} declare variable $trgr:uri external; insert node <seen>{$trgr:uri}</seen> into doc("/log.xml")/log`,
  },
});

beforeAll(async () => {
  await server.query(`
    for $uri in ("/a.xml", "/b.xml", "/guarded.xml", "/watched.xml") return xdmp:document-insert($uri, <a><b>old</b></a>,
      (xdmp:permission("visitors", "read"), xdmp:permission("visitors", "insert"), xdmp:permission("editors", "update")), "kept"),
    xdmp:document-insert("/log.xml", <log/>), xdmp:document-insert("/j.json", object-node { "a": 1, "b": 2 })`);
  const event =
    'trgr:trigger-data-event(trgr:document-scope("/watched.xml"), trgr:document-content("modify"), trgr:pre-commit())';
  await server.query(
    `${TRGR} trgr:create-trigger("t", (), ${event}, trgr:trigger-module(0, "${server.path}", "log.xqy"), true(), ())`,
    {},
    "?database=Triggers",
  );
});

test.each([
  [
    "admin",
    'replace value of node doc("/a.xml")/a/b with "new", rename node doc("/a.xml")/a as "z"; /z[b = "new"]',
    "<z><b>new</b></z>",
  ],
  ["admin", 'xquery version "3.1"; insert node <c/> as first into doc("/a.xml")/z', ""],
  ["admin", 'delete node /z/b, xdmp:node-insert-child(/z, <d/>); doc("/a.xml")', "<z><c/><d/></z>"],
  ["admin", "delete node /z/c, xdmp:node-insert-child(/z/c, <d/>)", "XDMP-CONFLICTINGUPDATES"],
  ["admin", 'insert node <second/> into doc("/a.xml")', "XDMP-MULTIROOT"],
  ["admin", 'delete node doc("/j.json")/a; doc("/j.json")', '{"b":2}'],
  [
    "admin",
    'put(/z, "/b.xml"), delete node /z/d; doc("/b.xml"), xdmp:document-get-collections("/b.xml")',
    "<z><c/></z> kept",
  ],
  ["admin", 'put(<a/>, "/n.xml"), put(<b/>, "/n.xml")', "XUDY0031"],
  [
    "admin",
    'declare option xdmp:update "false"; delete node doc("/a.xml")/z/c',
    "XDMP-UPDATEFUNCTIONFROMQUERY",
  ],
  [
    "admin",
    'copy $c := doc("/a.xml") modify delete node $c//c return ($c, doc("/a.xml"), exists(xdmp:request-timestamp()))',
    "<z/> <z><c/></z> true",
  ],
  ["admin", 'delete node doc("/watched.xml")/a/b; doc("/log.xml")', "<log><seen>/watched.xml</seen></log>"],
  ["vi", 'insert node <c/> into doc("/guarded.xml")/a; count(doc("/guarded.xml")/a/*)', "2"],
  ["vi", 'delete node doc("/guarded.xml")/a/b', "SEC-PERMDENIED"],
  ["vi", 'put(<a/>, "/guarded.xml")', "SEC-PERMDENIED"],
  ["vi", `${LIBRARY} l:plain(doc("/guarded.xml")/*)`, "SEC-PERMDENIED"],
  ["vi", `${LIBRARY} l:amped(doc("/guarded.xml")/*); name(doc("/guarded.xml")/*)`, "amped"],
])("%s: %s", async (user, code, expected) => {
  expect((await outcome(server, user, code)).replaceAll(/<\?xml.*?\?>\n?/g, "")).toBe(expected);
});

test("an error's frames name modules from the root", async () => {
  const form = { xquery: `${LIBRARY} l:plain(doc("/guarded.xml")), l:plain(/a)` };
  const { errorResponse } = await (await server.fetch("/v1/eval", { user: "vi", form })).json();
  expect(errorResponse.frames).toMatchObject([{ uri: "/l.xqy", function: "l:plain#1" }, { uri: "<query>" }]);
});
