import { beforeAll, describe, expect, test } from "vitest";
import { type Sent, sharedServer } from "../support/server.ts";

const server = sharedServer({
  configuration: [{ "role-name": "coder", privilege: [{ "privilege-name": "xdbc-eval" }] }],
  users: { reader: ["rest-reader"], coder: ["coder"] },
});

const get = async (path: string, sent?: Sent) => (await server.fetch(`/coppice/v1/${path}`, sent)).json();

async function run(code: string, language = "xquery") {
  const text = await (await server.fetch("/coppice/v1/query", { json: { code, language } })).text();
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { end: lines.pop().end, items: lines };
}

beforeAll(async () => {
  await server.query(`
    for $uri in ("/top.xml", "/a/1.xml", "/a/2.xml", "/a/b/3.xml", "/a/b/c/4.xml", "/a0.xml", "bare.xml", "http://host/5.xml")
    return xdmp:document-insert($uri, <n/>, xdmp:permission("rest-reader", "read"), "even"[matches($uri, "[24]")]),
    xdmp:document-insert("/hidden/6.xml", <n/>, (), ("even", "secret"))`);
});

describe("query", () => {
  test.each([
    ["xquery", "1.5", { type: "xs:decimal", format: "text", value: "1.5" }],
    ["xquery", '"two&#10;lines"', { type: "xs:string", format: "text", value: "two\nlines" }],
    ["xquery", '<a b="1"/>', { type: "element(a)", format: "xml", value: '<a b="1"/>' }],
    ["xquery", 'doc("/top.xml")', { type: "document-node()", format: "xml", value: "<n/>", uri: "/top.xml" }],
    ["xquery", 'binary { "CAFE" }', { type: "binary()", format: "binary", value: "CAFE" }],
    ["xquery", 'map:entry("a", (1, 2))', { type: "map:map", format: "json", value: '{"a":[1,2]}' }],
    ["xquery", "[1, (2, 3)]", { type: "array(*)", format: "text", value: "[1,(2,3)]" }],
    ["javascript", "({ a: [1] })", { type: "json:object", format: "json", value: '{"a":[1]}' }],
  ])("%s %s", async (language, code, item) => {
    expect(await run(code, language)).toEqual({ items: [item], end: { milliseconds: expect.any(Number) } });
  });

  test("an error follows the items that were sent, with its place", async () => {
    const { items, end } = await run("1 to 50000;\n  1 idiv 0");
    expect(items).toHaveLength(50_000);
    expect(end.error).toMatchObject({
      code: "XDMP-DIVBYZERO",
      location: { uri: "<query>", line: 2 },
      sourceLine: "  1 idiv 0",
    });
  });

  test("an error has its frames, and a profile has text only for an administrator", async () => {
    const code = "declare function local:f($n) {\n1 idiv $n };\n1 + local:f(xs:integer(substring('10', %)))";
    const frames = [{ line: 2, function: "local:f#1" }, { line: 3 }];
    expect(await get("profile", { json: { code: code.replace("%", "2") } })).toMatchObject({
      errorResponse: { frames },
    });
    const json = { code: code.replace("%", "1") };
    expect((await get("profile", { json })).lines).toContainEqual(
      expect.objectContaining({ line: 2, text: "1 idiv $n };" }),
    );
    expect((await get("profile", { json, user: "coder" })).lines).toContainEqual({
      uri: "<query>",
      line: 2,
      milliseconds: expect.any(Number),
    });
  });

  test("an update with a long result runs once, and its plan runs nothing", async () => {
    const code = 'xdmp:document-insert("/runs/" || xdmp:random() || ".xml", <run/>), 1 to 50000';
    expect((await run(code)).items).toHaveLength(50_000);
    expect(await get("plan", { json: { code } })).toMatchObject({ statements: [{ isUpdate: true }] });
    expect(await server.query('count(/run), xdmp:directory-delete("/runs/")')).toEqual(["1"]);
  });

  test.each([
    ["a body without code", "query", { json: {} }, 400],
    ["an unknown language", "query", { json: { code: "1", language: "perl" } }, 400],
    ["a user who may not evaluate", "query", { json: { code: "1" }, user: "reader" }, 403],
    [
      "another database, without xdbc-eval-in",
      "query?database=Modules",
      { json: { code: "1" }, user: "coder" },
      403,
    ],
    ["a plan there", "plan?database=Modules", { json: { code: "1" }, user: "coder" }, 403],
    ["a directory without its slash", "browse?directory=/a", {}, 400],
    ["too long a page", "browse?limit=1001", {}, 400],
  ])("refuses %s", async (_, path, sent, status) => {
    expect((await server.fetch(`/coppice/v1/${path}`, sent)).status).toBe(status);
  });
});

describe("browse", () => {
  type Entry = { uri?: string; directory?: string; documents?: number };
  const short = ({ uri, directory, documents }: Entry) => uri ?? `${directory} ${documents}`;

  test.each([
    ["", 8, ["/a/ 4", "/a0.xml", "/top.xml", "bare.xml", "http://host/ 1"]],
    ["directory=/a/", 4, ["/a/1.xml", "/a/2.xml", "/a/b/ 2"]],
    ["directory=/none/", 0, []],
    ["collection=even", 2, ["/a/2.xml", "/a/b/c/4.xml"]],
    ["collection=even&directory=/a/b/", 1, ["/a/b/c/4.xml"]],
  ])("?%s gives a reader the same entries in pages of any size", async (scope, total, expected) => {
    for (const limit of [1, 2, 100]) {
      const found: string[] = [];
      for (let from: string | undefined = ""; from !== undefined;) {
        const page = await get(`browse?${scope}&limit=${limit}&from=${encodeURIComponent(from)}`, {
          user: "reader",
        });
        expect(page.total).toBe(total);
        found.push(...page.entries.map(short));
        from = page.next;
      }
      expect(found).toEqual(expected);
    }
  });

  test("collections count only what the user can read", async () => {
    expect(await get("collections", { user: "reader" })).toEqual({
      total: 1,
      collections: [{ name: "even", documents: 2 }],
    });
    expect(await get("collections?text=SEC")).toEqual({
      total: 1,
      collections: [{ name: "secret", documents: 1 }],
    });
  });

  test("only some users learn of other databases", async () => {
    expect(await get("database-names", { user: "reader" })).toEqual({
      default: "Documents",
      names: ["Documents"],
    });
    expect((await get("database-names")).names).toContain("Modules");
  });
});

test("the function table has both languages' names", async () => {
  expect((await get("functions")).functions).toContainEqual({
    name: "xdmp:document-delete",
    javascriptName: "xdmp.documentDelete",
    signature: expect.stringContaining("xdmp:document-delete($uri as xs:string"),
    doc: expect.any(String),
  });
});

describe("files", () => {
  test("the page needs no credentials, and has a strict policy with a fresh nonce", async () => {
    const [first, second] = await Promise.all([1, 2].map(() => server.fetch("/console/", { user: null })));
    const policy = first.headers.get("Content-Security-Policy")!;
    expect(policy).toMatch(/^default-src 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|http/);
    expect(policy).not.toBe(second.headers.get("Content-Security-Policy"));
    expect(await first.text()).toContain(`nonce="${/'nonce-(.*?)'/.exec(policy)![1]}"`);
  });

  test("/ leads to the console until the application has a default page", async () => {
    expect((await server.fetch("/", { user: null })).headers.get("Location")).toBe("/console/");
    await server.query('xdmp:document-insert("/default.xqy", text { "6 * 7" })', {}, "?database=Modules");
    expect((await server.fetch("/", { user: null })).status).toBe(401);
    expect(await (await server.fetch("/")).text()).toBe("42");
  });

  test.each([
    ["/console", 302],
    ["/console/mark.svg", 200],
    ["/console/assets/none.js", 404],
    ["/console/..%2Fcli.js", 404],
    ["/console/index.html", 404],
  ])("%s is a %i", async (path, status) => {
    expect((await server.fetch(path, { user: null })).status).toBe(status);
  });
});
