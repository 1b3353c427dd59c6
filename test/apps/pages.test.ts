import { cpSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Sent, sharedServer } from "../support/server.ts";

const DECLARATION = `<?xml version="1.0" encoding="UTF-8"?>\n`;
const typed = (type: string) => ({ "content-type": `${type}; charset=UTF-8` });

const server = sharedServer({
  args: ["--root", "."],
  users: { ann: [] },
  files: {
    "note.txt": "é",
    "big.txt": "x".repeat(1_000_000),
    "a b/index.html": "<p>hi</p>",
    "shop/default.sjs": `"shop"`,
    "module.mjs": `import { n } from "./n.mjs"; n + 1`,
    "n.mjs": "export const n = 1",
    "upper.XQY": "1",
    "page.xqy.bak": "1",
    ".git/config.txt": "",
    "fails.xqy": "(: a secret :) 1 div 0",
    "inner.xqy": "xdmp:get-invoked-path(), xdmp:get-request-field('a')",
  },
});

let pages = 0;

/** Writes the page, and asks for it. */
function page(
  source: string,
  { query = "", type = "xqy", ...sent }: Sent & { query?: string; type?: string } = {},
) {
  const name = `p${pages++}.${type}`;
  server.write(name, source);
  return server.fetch(`/${name}${query}`, sent);
}

const textOf = async (...args: Parameters<typeof page>) => (await page(...args)).text();

describe("responses", () => {
  test.each<[source: string, body: string, headers: object, status?: number]>([
    [`1, "é"`, "1\né", typed("text/plain")],
    [`()`, "", {}],
    [`<a>&lt;</a>`, `${DECLARATION}<a>&lt;</a>`, typed("application/xml")],
    [`object-node { "a": 1 }`, `{"a":1}`, typed("application/json")],
    [`xdmp:set-response-content-type("image/png"), binary { "41" }`, "A", { "content-type": "image/png" }],
    [
      `"<!DOCTYPE html>", <html><script/><br/>&lt;</html>, xdmp:set-response-content-type("text/html")`,
      "<!DOCTYPE html>\n<html><script></script><br />&lt;</html>",
      typed("text/html"),
    ],
    [`declare option xdmp:output "method=html"; <p><br/></p>`, "<p><br></p>", typed("text/html")],
    [`declare option xdmp:output "omit-xml-declaration=yes"; <a/>`, "<a/>", typed("application/xml")],
    [`declare option xdmp:output "media-type=text/csv"; "a,b"`, "a,b", typed("text/csv")],
    [
      `xdmp:add-response-header("X-A", "1"), xdmp:set-response-code(201, "Made"), xdmp:document-insert("/m.xml", <m/>), "a";
       xdmp:add-response-header("X-A", "2"), xdmp:get-response-code(), count(/m)`,
      "a\n201\nMade\n1",
      { "x-a": "1, 2" },
      201,
    ],
    [
      `xdmp:set-response-code(409, "No"), xdmp:document-insert("/r.xml", <r/>), "a", xdmp:rollback()`,
      "",
      {},
      409,
    ],
    [
      `xdmp:redirect-response("/x"), xdmp:redirect-response("/é?a=&#13;&#10;b")`,
      "",
      { location: "/%C3%A9?a=%0D%0Ab" },
      302,
    ],
    [`xdmp:add-response-header("Content-Length", "1"), "abc"`, "abc", { "content-length": "3" }],
    [`xdmp:set-response-code(200, "OK&#13;&#10;X-A: 1")`, "", {}],
  ])("%s", async (source, body, headers, status = 200) => {
    const response = await page(source);
    expect([response.status, await response.text()]).toEqual([status, body]);
    expect(Object.fromEntries(response.headers)).toMatchObject(headers);
    expect(response.headers.has("x-a")).toBe("x-a" in headers);
  });

  test.each([
    `xdmp:add-response-header("X-A", "1&#10;X-B: 2")`,
    `xdmp:add-response-header("X-B: 2&#10;X-A", "1")`,
    `xdmp:set-response-content-type("text/plain&#13;&#10;X-B: 2")`,
    `xdmp:set-response-code(101, "Switching")`,
  ])("%s is refused", async (source) => {
    const response = await page(source);
    expect([response.status, response.headers.get("x-b")]).toEqual([500, null]);
    expect(await response.text()).toContain("XDMP-ARG");
  });

  test("another encoding has references for what it lacks", async () => {
    const response = await page(`xdmp:set-response-encoding("ISO-8859-1"), <a>é雪</a>`);
    expect(response.headers.get("content-type")).toBe("application/xml; charset=ISO-8859-1");
    expect(Buffer.from(await response.arrayBuffer()).toString("latin1")).toMatch(
      /"ISO-8859-1"\?>\s*<a>é&#x96EA;<\/a>$/i,
    );
  });

  test("a large page streams, before it has ended", async () => {
    const response = await page(
      `xdmp:add-response-header("X-A", "1"), (1 to 100000) ! "0123456789", xdmp:sleep(60000)`,
    );
    expect([response.status, response.headers.get("x-a"), response.headers.get("content-length")]).toEqual([
      200,
      "1",
      null,
    ]);
    await response.body?.cancel();
  });

  test("an error names the page, and only an administrator sees its source", async () => {
    const asked = async (user: string) =>
      (await server.fetch("/fails.xqy", { user, headers: { Accept: "text/html" } })).text();
    expect(await asked("admin")).toMatch(/XDMP-DIVBYZERO.* at \/fails.xqy:1.*a secret/);
    expect(await asked("ann")).toMatch(/^(?!.*secret).*XDMP-DIVBYZERO/s);
    expect((await page(`xdmp:invoke("gone.xqy")`)).status).toBe(500);
  });
});

describe("requests", () => {
  const FIELDS = `xdmp:get-request-field-names() ! concat(., "=", string-join(xdmp:get-request-field(.), ","))`;
  const post = (type: string, body: string) => ({ body, headers: { "Content-Type": type } });

  test.each<[source: string, sent: Parameters<typeof page>[1], text: string]>([
    [
      FIELDS,
      { query: "?a=1&database=é&timestamp=x", form: { a: "2 +" } },
      "a=1,2 +\ndatabase=é\ntimestamp=x",
    ],
    [FIELDS, post("application/x-www-form-urlencoded; charset=iso-8859-1", "a=%E9"), "a=é"],
    [
      `xdmp:get-request-field("b"), try { xdmp:get-request-field("a") } catch ($e) { string($e/error:code) }`,
      { query: "?a=%E9&b=%C3%A9" },
      "é\nXDMP-DOCUTF8SEQ",
    ],
    [`xdmp:get-request-field("a", "none"), count(xdmp:get-request-body())`, { form: { b: "1" } }, "none\n0"],
    [`xdmp:get-request-body()/a/string()`, post("text/xml", "<a>é</a>"), "é"],
    [
      `xdmp:get-request-body("json")/a + 1, xdmp:get-request-method()`,
      { method: "PUT", body: `{"a":1}` },
      "2\nPUT",
    ],
    [
      `xdmp:get-request-header("x-a"), xdmp:get-request-header("b", "no")`,
      { headers: { "X-A": "1" } },
      "1\nno",
    ],
    [`xdmp:get-request-header("Cookie")`, { headers: { Cookie: "a=1; coppice-1=t; SessionID-1=s" } }, "a=1"],
    [`xdmp:get-request-protocol(), xdmp:get-request-client-address()`, {}, "http\n127.0.0.1"],
    [
      `xdmp:get-request-username(), xdmp:get-request-user() eq xdmp:user("ann")`,
      { user: "ann" },
      "ann\ntrue",
    ],
    [
      `substring-after(xdmp:get-request-url(), "xqy"), xdmp:invoke("inner.xqy")`,
      { query: "?a=%41" },
      "?a=%41\n/inner.xqy\nA",
    ],
    [
      `({ a: xdmp.getRequestField("a"), b: xdmp.getRequestField("b"), c: xdmp.getRequestField("c") })`,
      { type: "sjs", query: "?a=1&b=1&b=2" },
      `{"a":"1","b":["1","2"],"c":null}`,
    ],
    [`xdmp.getRequestBody().toObject().a`, { type: "sjs", json: { a: 7 } }, "7"],
  ])("%s", async (source, sent, text) => expect(await textOf(source, sent)).toBe(text));

  test("uploads are nodes, with their names and types", async () => {
    const body = new FormData();
    body.append("note", "é");
    body.append("file", new Blob([Uint8Array.of(0, 255, 13, 10)], { type: "image/png" }), "雪.png");
    body.append("file", new Blob(["<a>1</a>"], { type: "text/xml" }), "a.xml");
    const source = `let $files := xdmp:get-request-field("file") return (xdmp:get-request-field("note"),
      string($files[1]), $files[2]/a + 1, xdmp:get-request-field-filename("file"), xdmp:get-request-field-content-type("file"))`;
    expect((await textOf(source, { body })).split("\n")).toEqual([
      "é",
      "00FF0D0A",
      "2",
      "雪.png",
      "a.xml",
      "image/png",
      "text/xml",
    ]);
  });

  test("an eval sees its request, and a task has none", async () => {
    const query = `xdmp:set-response-content-type("text/html"), xdmp:get-request-path(),
      xdmp:spawn-function(function () { xdmp:get-request-field("a", "none") }, map:entry("result", true()))`;
    expect(await server.query(query)).toEqual(["/v1/eval", "none"]);
  });

  test("tasks share server fields, which a privilege can protect", async () => {
    await server.query(
      `xdmp:set-server-field("f", map:entry("a", <b/>)), xdmp:set-server-field("gone", 1), xdmp:set-server-field("gone", ())`,
    );
    const task = `function () { xdmp:get-server-field-names(), map:get(xdmp:get-server-field("f"), "a") }`;
    expect(await server.query(`xdmp:spawn-function(${task}, map:entry("result", true()))`)).toEqual([
      "f",
      "<b/>",
    ]);
    const privilege = ["get", "set"].map((how) => ({
      "privilege-name": `xdmp-${how}-server-field`,
      action: `http://marklogic.com/xdmp/privileges/xdmp-${how}-server-field`,
      kind: "execute",
    }));
    await server.configure([
      { "role-name": "fielder", privilege },
      { "user-name": "ann", role: ["fielder"] },
    ]);
    const asAnn = (source: string) => textOf(source, { user: "ann" });
    expect(await asAnn(`count(xdmp:get-server-field("f"))`)).toBe("1");
    await server.query(`xdmp:set-server-field-privilege("f", "urn:f")`);
    for (const source of [
      `xdmp:get-server-field("f")`,
      `xdmp:set-server-field("f", 1)`,
      `xdmp:http-get("${server.url}")`,
    ])
      expect(await asAnn(source)).toContain("SEC-PRIV");
  });
});

describe("paths", () => {
  /** Unlike fetch, it sends the path as it is. */
  const statusOf = (path: string) =>
    new Promise((resolve) => {
      const options = { host: "127.0.0.1", port: server.port, path, auth: "admin:a long secret" };
      get(options, (response) => resolve(response.resume().statusCode));
    });

  test.each([
    ["/note.txt", "é"],
    ["/a%20b/", "<p>hi</p>"],
    ["/shop/", "shop"],
    ["/module.mjs", "2"],
    ["/upper.XQY", "1"],
  ])("%s", async (path, text) => expect(await (await server.fetch(path)).text()).toBe(text));

  test("with no page of its own, the root leads to the console", async () => {
    expect((await server.fetch("/")).headers.get("location")).toBe("/console/");
  });

  test("a folder gets its slash", async () => {
    expect((await server.fetch("/shop?a=1")).headers.get("location")).toBe("./shop/?a=1");
  });

  test("nothing hidden, outside the root or in the data folder is sent", async () => {
    symlinkSync(join(server.path, "fails.xqy"), join(server.path, "source.txt"));
    symlinkSync(join(process.cwd(), "package.json"), join(server.path, "outside.json"));
    await server.query(`xdmp:log("something")`);
    const paths = [
      "/none.xqy",
      "/none.txt",
      "/none/",
      "/page.xqy.bak",
      "/.git/config.txt",
      "/%2egit/config.txt",
      "/source.txt",
      "/outside.json",
    ];
    paths.push(
      "/shop/../note.txt",
      "/shop/%2e%2e%2fnote.txt",
      "/fails.xqy%00.txt",
      "/fails.xqy/",
      "/coppice-data/Logs/ErrorLog.txt",
    );
    for (const path of paths) expect([path, await statusOf(path)]).toEqual([path, 404]);
    expect((await server.fetch("/note.txt", { user: null })).status).toBe(401);
  });

  test("a file is sent again only when it has changed", async () => {
    const first = await server.fetch("/big.txt");
    expect([first.headers.get("content-length"), (await first.text()).length]).toEqual([
      "1000000",
      1_000_000,
    ]);
    const again = () =>
      server.fetch("/big.txt", { headers: { "If-None-Match": first.headers.get("etag") ?? "" } });
    expect((await again()).status).toBe(304);
    server.write("big.txt", "small");
    expect(await (await again()).text()).toBe("small");
    expect((await server.fetch("/big.txt", { method: "DELETE" })).status).toBe(405);
  });
});

test("the example keeps what is posted, as text", async () => {
  cpSync("examples/coupe-book", join(server.path, "book"), { recursive: true });
  const added = await server.fetch("/book/add.xqy", { form: { name: "<Long Copse>", year: "2026" } });
  expect([added.status, added.headers.get("location")]).toEqual([302, "./"]);
  expect(await (await server.fetch("/book/")).text()).toContain("<li>2026: &lt;Long Copse&gt;</li>");
  expect(await (await server.fetch("/book/coupes.sjs")).json()).toEqual([
    { name: "<Long Copse>", year: 2026 },
  ]);
});
