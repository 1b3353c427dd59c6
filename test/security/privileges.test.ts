import { statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { until } from "../support/command.ts";
import { sharedServer } from "../support/server.ts";
import { outcome, role, SEC } from "./support.ts";

const may = (name: string, ...capabilities: string[]): object[] =>
  capabilities.map((capability) => ({ "role-name": name, capability }));
const amp = (local: string, uri: string, namespace = ""): object => ({
  "local-name": local,
  namespace,
  "document-uri": uri,
  "modules-database": "Modules",
  role: ["spies"],
});

const server = sharedServer({
  files: { "secret.txt": "hidden", "one.xqy": "1" },
  configuration: [
    role("spies", ""),
    role("plain", "xdbc-eval"),
    role("coders", "xdmp-eval xdmp-invoke xdmp-spawn coppice-javascript", { role: ["plain"] }),
    role("authors", "unprotected-uri unprotected-collections", {
      role: ["coders"],
      permission: may("authors", "read", "update"),
      collection: ["drafts"],
    }),
    role("officers", "manage-admin admin-module-write xdmp-login", { role: ["coders"] }),
    { "privilege-name": "vault", action: "/vault/", kind: "uri", role: ["spies"] },
    { "privilege-name": "launch", action: "urn:example:launch", role: ["coders"] },
    { collection: "sealed", permission: may("spies", "update") },
    amp("peek", "/lib.xqy", "urn:lib"),
    amp("peek", "/lib.sjs"),
  ],
  users: {
    pat: ["plain"],
    cody: ["coders"],
    ann: ["authors"],
    spy: ["authors", "spies"],
    olga: ["officers"],
    sam: ["plain", "security"],
  },
});

const MODULES = {
  "/lib.xqy": `module namespace lib = "urn:lib";
    declare function lib:peek($then) { doc("/secret.xml")/string(), $then() };
    declare function lib:plain() { count(doc("/secret.xml")) };`,
  "/lib.sjs": 'exports.peek = module.amp(function peek() { return xdmp.directory("/"); });',
  "/who.xqy": "xdmp:get-current-user()",
  "/who.sjs": "xdmp.getCurrentUser()",
  "/note.xqy": `declare variable $uri external;
    xdmp:document-insert($uri, <by sees="{count(doc('/secret.xml'))}">{xdmp:get-current-user()}</by>)`,
};

beforeAll(async () => {
  const install = Object.entries(MODULES).map(
    ([uri, text]) =>
      `xdmp:document-insert("${uri}", text { "${text.replaceAll('"', '""')}" }, xdmp:permission("coders", "execute"))`,
  );
  await server.query(
    `${install.join()}, xdmp:document-insert("/private.xqy", text { 1 })`,
    {},
    "?database=Modules",
  );
  await server.query(`xdmp:document-insert("/secret.xml", <a>hidden</a>, xdmp:permission("spies", "read")),
    for $may in ("read", "insert", "node-update", "update")
    return xdmp:document-insert("/may/" || $may, <a><b/></a>, ("read", $may) ! xdmp:permission("authors", .))`);
});

const LIB = 'import module namespace lib = "urn:lib" at "/lib.xqy";';
const option = (name: string, value: string): string => `map:entry("${name}", ${value})`;
const asUser = (name: string): string => option("userId", `xdmp:user("${name}")`);
const inFolderAs = (user: string, code: string): string =>
  `xdmp:invoke-function(function () { xdmp:invoke-function(function () { ${code} }, ${asUser(user)}) },
    map:new((${option("modules", "0")}, ${option("root", '"ROOT"')})))`;
const STYLESHEET = '<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"/>';

const CASES: [user: string, code: string, expected: string][] = [
  ["pat", 'xdmp:spawn("/who.xqy")', "SEC-PRIV"],
  ["pat", "xdmp:spawn-function(function () { 1 })", "SEC-PRIV"],
  ["pat", 'xdmp:spawn-for-each("/who.xqy", "/a")', "SEC-PRIV"],
  ["pat", 'function-lookup(xs:QName("xdmp:spawn"), 1)("/who.xqy")', "SEC-PRIV"],
  ["pat", 'xdmp:eval("1")', "SEC-PRIV"],
  ["pat", 'xdmp:invoke("/who.xqy")', "SEC-PRIV"],
  ["pat", 'xdmp:value("1")', "SEC-PRIV"],
  ["pat", "//\n1", "SEC-PRIV"],
  ["pat", 'xdmp:server-status(xdmp:host(), xdmp:server("TaskServer"))', "SEC-PRIV"],
  ["pat", 'xdmp:security-assert("urn:example:launch", "execute")', "SEC-PRIV"],
  [
    "pat",
    'xdmp:has-privilege("urn:example:launch", "execute"), xdmp:get-current-roles() ! xdmp:role-name(.)',
    "false plain",
  ],
  ["pat", 'xdmp:user-roles("cody")', "SEC-PRIV"],
  ["pat", 'xdmp:permission("no-such-role", "read")', "SEC-ROLEDNE"],
  ["olga", 'xdmp:user("no-such-user")', "SEC-USERDNE"],
  ["cody", 'xdmp:security-assert(("urn:other", "urn:example:launch"), "execute"), 1', "1"],
  ["cody", 'xdmp:invoke("/who.xqy"), xdmp:invoke("/who.sjs"), xdmp:javascript-eval("1")', "cody cody 1"],
  ["cody", '//\nxdmp.serverStatus(xdmp.host(), xdmp.server("TaskServer"))', "SEC-PRIV"],
  ["admin", 'xdmp:invoke("/private.xqy")', "1"],
  ["cody", 'xdmp:invoke("/private.xqy")', "XDMP-MODNOTFOUND"],
  ["cody", `xdmp:spawn("/who.xqy", (), ${option("result", "true()")})`, "cody"],
  ["cody", `xdmp:eval("1", (), ${option("database", "xdmp:database()")})`, "1"],
  ["cody", `xdmp:eval("1", (), ${option("database", 'xdmp:database("Modules")')})`, "SEC-PRIV"],
  ["cody", `xdmp:spawn("/who.xqy", (), ${option("modules", "xdmp:database()")})`, "SEC-PRIV"],
  ["cody", `xdmp:invoke("/a.xqy", (), ${option("root", '"/other/"')})`, "SEC-PRIV"],
  ["cody", `xdmp:eval("1", (), ${option("timestamp", "xdmp:request-timestamp()")})`, "SEC-PRIV"],
  ["cody", `xdmp:invoke("/who.xqy", (), ${asUser("cody")})`, "cody"],
  ["cody", `xdmp:invoke("/who.xqy", (), ${asUser("admin")})`, "SEC-PRIV"],
  ["olga", `xdmp:invoke("/who.xqy", (), ${asUser("cody")}), xdmp:get-current-user()`, "cody olga"],
  ["admin", `xdmp:eval("xdmp:get-current-user(), count(doc())", (), ${asUser("nobody")})`, "nobody 0"],
  ["admin", inFolderAs("admin", 'unparsed-text("file://ROOT/secret.txt")'), "hidden"],
  ["admin", inFolderAs("cody", 'unparsed-text("file://ROOT/secret.txt")'), "FOUT1170"],
  ["admin", inFolderAs("cody", 'xdmp:invoke("/secret.txt")'), "SEC-PRIV"],
  ["admin", inFolderAs("cody", 'xdmp:invoke("/one.xqy")'), "1"],
  ["cody", `xdmp:xslt-eval(${STYLESHEET})`, "SEC-PRIV"],
  ["cody", 'xdmp:http-get("http://127.0.0.1:PORT/v1/ping")', "SEC-PRIV"],

  ["cody", `${LIB} lib:plain(), lib:peek(function () { lib:plain() }), lib:plain()`, "0 hidden 1 0"],
  ["cody", `${LIB} try { lib:peek(error#0) } catch * { lib:plain() }`, "0"],
  [
    "cody",
    `${LIB} lib:peek(function () { xdmp:invoke-function(lib:plain#0, ${option("ignoreAmps", "true()")}) })`,
    "hidden 0",
  ],
  [
    "cody",
    `${LIB} lib:peek(function () { xdmp:spawn-function(lib:plain#0, ${option("result", "true()")}) })`,
    "hidden 0",
  ],
  [
    "cody",
    'declare namespace lib = "urn:lib"; declare function lib:peek() { count(doc("/secret.xml")) }; lib:peek()',
    "0",
  ],
  ["cody", '//\n[fn.count(require("/lib.sjs").peek()), fn.count(xdmp.directory("/"))]', "[1,0]"],
  ["cody", '//\nmodule.amp(function peek() { return fn.count(xdmp.directory("/")); })()', "0"],

  ["cody", 'xdmp:document-insert("/new.xml", <a/>, xdmp:permission("coders", "update"))', "SEC-PRIV"],
  [
    "ann",
    'xdmp:document-insert("/new.xml", <a/>); xdmp:document-get-collections("/new.xml"), xdmp:document-get-permissions("/new.xml")/sec:capability/string()',
    "drafts read update",
  ],
  ["ann", 'xdmp:document-insert("/b.xml", <a/>, xdmp:permission("authors", "read"))', "XDMP-MUSTHAVEUPDATE"],
  ["ann", 'xdmp:document-set-permissions("/may/update", ())', "XDMP-MUSTHAVEUPDATE"],
  ["ann", 'xdmp:document-insert("/vault/a.xml", <a/>)', "SEC-URIPRIV"],
  ["spy", 'xdmp:document-insert("/vault/a.xml", <a/>, xdmp:default-permissions(), "sealed")', ""],
  ["ann", 'xdmp:document-delete("/vault/a.xml")', "SEC-PERMDENIED"],
  ["ann", 'xdmp:document-add-collections("/may/update", "sealed")', "SEC-PERMDENIED"],
  ["ann", 'xdmp:document-insert("/secret.xml", <a/>)', "SEC-PERMDENIED"],
  ["ann", 'xdmp:directory-delete("/may/")', "SEC-PERMDENIED"],
  ["ann", 'xdmp:document-insert("http://marklogic.com/xdmp/triggers/1", <a/>)', "SEC-PRIV"],

  ["cody", "xdmp:configuration()", "SEC-PRIV"],
  ["cody", `xdmp:configure('{"threads": 3}')`, "SEC-PRIV"],
  ["olga", `xdmp:configure('{"threads": 3}')`, ""],
  ["olga", `xdmp:configure('{"user-name": "olga", "role": ["admin"]}')`, "SEC-PRIV"],
  [
    "olga",
    `xdmp:configure('{"scheduled-task": [{"task-path": "a", "task-root": "/", "task-type": "daily", "task-enabled": false}]}')`,
    "SEC-PRIV",
  ],
  ["olga", `${SEC} sec:user-exists("pat")`, "SEC-PRIV"],
  ["sam", `${SEC} sec:user-set-description("pat", "new"); ${SEC} sec:user-get-description("pat")`, "new"],
];

test.each(CASES)("%s: %s", async (user, code, expected) => {
  expect(
    await outcome(server, user, code.replace("PORT", String(server.port)).replaceAll("ROOT", server.path)),
  ).toBe(expected);
});

test.each([
  ["xdmp:node-insert-child(doc($uri)/a, <c/>)", ["insert", "node-update", "update"]],
  ["xdmp:node-replace(doc($uri)/a/b, <b/>)", ["node-update", "update"]],
  ["xdmp:document-set-quality($uri, 1)", ["update"]],
  ["xdmp:document-insert($uri, <a/>)", ["update"]],
  ["xdmp:document-delete($uri)", ["update"]],
])("%s needs one of %j", async (update, allowed) => {
  for (const capability of ["read", "insert", "node-update", "update"]) {
    const seen = await outcome(server, "ann", `let $uri := "/may/${capability}" return ${update}`);
    expect(seen, capability).toBe(allowed.includes(capability) ? "" : "SEC-PERMDENIED");
  }
});

test("a task runs as the user who spawned it or that its schedule names, also after a restart", async () => {
  await server.fetch("/coppice/v1/tasks/pause", { method: "POST" });
  for (const user of ["ann", "spy", "admin"])
    await server.query(`(1 to 40) ! xdmp:spawn("/note.xqy", (xs:QName("uri"), "/notes/${user}/" || .))`, {
      user,
    });
  await server.query(
    `xdmp:document-insert("/timed.xqy", text { "xdmp:invoke('/note.xqy', (xs:QName('uri'), '/notes/timed/1'))" }, xdmp:permission("coders", "execute"))`,
    {},
    "?database=Modules",
  );
  const soon = new Date(Date.now() + 2000).toISOString();
  const when = {
    "task-type": "once",
    "task-start-date": soon.slice(0, 10),
    "task-start-time": `${soon.slice(11, 19)}Z`,
  };
  await server.configure({
    "scheduled-task": [
      { "task-path": "/timed.xqy", "task-root": "/", "task-modules": "Modules", "task-user": "ann", ...when },
    ],
  });
  await server.stop();
  await server.start();
  await server.fetch("/coppice/v1/tasks/resume", { method: "POST" });
  const notes = `for $user in ("ann", "spy", "admin", "timed")
    let $notes := xdmp:directory("/notes/" || $user || "/")/by
    return string-join((count($notes), distinct-values($notes), distinct-values($notes/@sees)), ":")`;
  await until(async () =>
    expect(await outcome(server, "admin", notes)).toBe("40:ann:0 40:spy:1 40:admin:1 1:ann:0"),
  );
});

test.skipIf(process.platform === "win32")("only its owner can read the data folder", () => {
  for (const name of [".", "store.mdb"]) expect(statSync(join(server.data, name)).mode & 0o077).toBe(0);
});
