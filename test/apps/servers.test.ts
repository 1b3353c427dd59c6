import { get } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { until } from "../support/command.ts";
import { PASSWORD, sharedServer } from "../support/server.ts";
import { freePort } from "../support/sql-servers.ts";

const RULES = `<rewriter xmlns="http://marklogic.com/xdmp/rewriter">
  <match-header name="X-Base"><set-database checked="true">$0</set-database></match-header>
  <match-path matches="^/trees/([^/]+)$">
    <set-var name="tree">$1</set-var>
    <match-method any-of="POST PUT"><error code="READ-ONLY" data1="trees"/></match-method>
    <match-query-param name="tag" repeated="true"><add-query-param name="tags">$*</add-query-param></match-query-param>
    <match-accept any-of="text/csv" scoped="true"><add-query-param name="dropped">1</add-query-param></match-accept>
    <set-query-param name="name">$tree by $_method</set-query-param>
    <dispatch include-request-query-params="false">/echo.xqy</dispatch>
  </match-path>
  <match-path prefix="/staff">
    <match-role any-of="admin"><dispatch>/who.xqy</dispatch></match-role>
    <match-cookie name="pass"><dispatch>/echo.xqy?pass=$0</dispatch></match-cookie>
  </match-path>
  <match-path any-of="/odd"><set-eval>direct</set-eval></match-path>
</rewriter>`;

const server = sharedServer({
  users: { ann: ["visitor"], bob: ["visitor"], guest: ["visitor"] },
  configuration: [
    {
      "role-name": "visitor",
      privilege: ["get", "set"].map((how) => {
        const name = `xdmp-${how}-session-field`;
        return {
          "privilege-name": name,
          action: `http://marklogic.com/xdmp/privileges/${name}`,
          kind: "execute",
        };
      }),
    },
  ],
  files: {
    "app/echo.xqy": `xdmp:get-request-url(), xdmp:get-original-url()`,
    "app/who.xqy": `xdmp:get-current-user(), xdmp:get-session-field("basket")`,
    "app/put.xqy": `xdmp:set-session-field("basket", xdmp:get-request-field("item"))`,
    "app/login.xqy": `xdmp:login(xdmp:get-request-field("user"), xdmp:get-request-field("password")); xdmp:get-current-user()`,
    "app/logout.sjs": `xdmp.logout(); xdmp.getCurrentUser()`,
    "app/fails.xqy": `"lost", error((), "ROTTEN", "oak")`,
    "app/rewrite.xqy": `if (xdmp:get-request-path() eq "/none") then () else "/echo.xqy?from=" || xdmp:get-request-path()`,
    "app/rewrite.sjs": `"/echo.xqy?js=" + xdmp.getRequestMethod()`,
    "app/rules.xml": RULES,
    "app/handler.xqy": `declare variable $error:errors external; xdmp:get-response-code(), $error:errors/(error:code, error:data)/string()`,
    "app/handler.sjs": `xdmp.setResponseCode(503, "Later"); error.name + " " + error.data`,
  },
});

let port: number;

/** Gives the second server these properties. */
async function serve(properties: object): Promise<void> {
  const usual = {
    root: join(server.path, "app"),
    "modules-database": "",
    "url-rewriter": "",
    "error-handler": "",
  };
  const login = { authentication: "application-level", "default-user": "guest" };
  await server.configure({ "server-name": "app", port, ...usual, ...login, ...properties });
}

const visit = (path: string, init?: RequestInit) => fetch(`http://127.0.0.1:${port}${path}`, init);
const textOf = async (path: string, init?: RequestInit) => (await visit(path, init)).text();

/** It keeps its cookie. */
function browser(headers: Record<string, string> = {}) {
  const ask = async (path: string) => {
    const response = await visit(path, { headers: { ...headers, Cookie: ask.cookie } });
    ask.cookie = response.headers.getSetCookie().at(-1)?.split(";")[0] ?? ask.cookie;
    return response.text();
  };
  ask.cookie = "";
  return ask;
}

beforeAll(async () => {
  port = await freePort();
  await serve({});
  await until(async () => expect(await textOf("/who.xqy")).toBe("guest"));
});

describe("logins", () => {
  const login = (user: string, password = PASSWORD) => `/login.xqy?user=${user}&password=${password}`;

  test("a login keeps the basket under a new cookie, and a logout ends both", async () => {
    const [ask, other] = [browser(), browser()];
    await ask("/put.xqy?item=axe");
    other.cookie = ask.cookie;
    expect(await ask(login("ann", "wrong"))).toBe("false\nguest");
    expect(await ask("/login.xqy?user=ann")).toContain("SEC-PRIV");
    expect(await ask(login("ann"))).toBe("true\nann");
    expect([await ask("/who.xqy"), await other("/who.xqy")]).toEqual(["ann\naxe", "guest"]);
    other.cookie = ask.cookie;
    expect(await ask("/logout.sjs")).toBe("guest");
    expect([await ask("/who.xqy"), await other("/who.xqy")]).toEqual(["guest", "guest"]);
  });

  test("a new password ends a session", async () => {
    const ask = browser();
    await ask(login("bob"));
    await server.configure({ "user-name": "bob", password: "another secret" });
    expect(await ask("/who.xqy")).toBe("guest");
  });

  test("other sites may link to it, but not post, nor use an administrator's rights", async () => {
    const statusOf = (headers: Record<string, string>) =>
      new Promise((resolve) =>
        get({ host: "127.0.0.1", port, path: "/who.xqy", headers }, (response) =>
          resolve(response.resume().statusCode),
        ),
      );
    const link = { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document" };
    expect(await statusOf(link)).toBe(200);
    expect((await visit("/who.xqy", { method: "POST", headers: link })).status).toBe(403);
    await serve({ "default-user": "admin" });
    expect([await statusOf({}), await statusOf(link), await statusOf({ Host: "example.org" })]).toEqual([
      200, 403, 403,
    ]);
  });

  test("the default user is nobody, who has no privilege", async () => {
    await serve({ "default-user": "nobody" });
    expect(await textOf("/who.xqy")).toMatch(/SEC-PRIV.*nobody/);
  });

  test("with HTTP authentication, a session is its user's alone", async () => {
    await serve({ authentication: "basic" });
    const [ann, guest] = ["ann", "guest"].map((user) =>
      browser({ Authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}` }),
    );
    await ann("/put.xqy?item=saw");
    guest.cookie = ann.cookie;
    expect([await guest("/who.xqy"), await ann("/who.xqy"), (await visit("/who.xqy")).status]).toEqual([
      "guest",
      "ann\nsaw",
      401,
    ]);
  });
});

describe("rewriters", () => {
  test("a module gives the URL to go on with", async () => {
    await serve({ "url-rewriter": "/rewrite.xqy" });
    expect(await textOf("/v1/eval?a=1")).toBe("/echo.xqy?from=/v1/eval\n/v1/eval?a=1");
    expect((await visit("/none")).status).toBe(404);
    await serve({ "url-rewriter": "rewrite.sjs" });
    expect(await textOf("/a", { method: "DELETE" })).toBe("/echo.xqy?js=DELETE\n/a");
  });

  describe("rules", () => {
    beforeAll(() => serve({ "url-rewriter": "/rules.xml" }));

    test.each<[path: string, init: RequestInit, text: string]>([
      [
        "/trees/a%26b?tag=x&tag=y",
        { headers: { Accept: "text/csv" } },
        "/echo.xqy?tags=x&tags=y&name=a%26b+by+GET\n",
      ],
      ["/trees/oak", { method: "PUT" }, "READ-ONLY"],
      ["/staff?a=1", { headers: { Cookie: "pass=p&q=1" } }, "/echo.xqy?a=1&pass=p%26q%3D1\n"],
      ["/staff", {}, "404"],
      ["/echo.xqy?a=%41", {}, "/echo.xqy?a=%41\n"],
      ["/echo.xqy", { headers: { "X-Base": "Modules" } }, "SEC-PRIV"],
      ["/odd", {}, "set-eval is not supported"],
      ["/rules.xml", {}, "404"],
    ])("%s %j", async (path, init, text) => expect(await textOf(path, init)).toContain(text));
  });
});

test("an XDBC server has no pages", async () => {
  await serve({ "server-type": "xdbc" });
  expect((await visit("/who.xqy")).status).toBe(404);
  await serve({ "server-type": "http" });
});

test("a page's own parameter format does not choose the form of its error", async () => {
  await serve({});
  const failed = await visit("/fails.xqy?format=csv", { headers: { Accept: "application/json" } });
  expect(failed.headers.get("content-type")).toContain("json");
});

test("an error handler answers in place of the page", async () => {
  await serve({ "error-handler": "/handler.xqy" });
  const failed = await visit("/fails.xqy");
  expect([failed.status, await failed.text()]).toEqual([500, "500\nInternal Server Error\nROTTEN\noak"]);
  expect(await textOf("/none.txt")).toBe("404\nNot Found");
  await serve({ "error-handler": "/handler.sjs" });
  const later = await visit("/fails.xqy");
  expect([later.status, later.statusText, await later.text()]).toEqual([503, "Later", "ROTTEN oak"]);
  await serve({ "error-handler": "/missing.xqy" });
  expect(await textOf("/fails.xqy")).toContain("XDMP-MODNOTFOUND");
});

test("in a modules database, a page needs the permission execute, and a file read", async () => {
  const insert = (uri: string, text: string, capability: string) =>
    `xdmp:document-insert("/site${uri}", text { "${text}" }, xdmp:permission("visitor", "${capability}"))`;
  const inserts = [
    insert("/index.xqy", "1 + 1", "execute"),
    insert("/read.xqy", "2 + 2", "read"),
    insert("/a.css", "a {}", "read"),
    insert("/b.css", "b {}", "execute"),
  ];
  await server.query(inserts.join(), {}, "?database=Modules");
  await serve({ "modules-database": "Modules", root: "/site/" });
  const style = await visit("/a.css");
  expect([await textOf("/"), await style.text(), style.headers.get("content-type")]).toEqual([
    "2",
    "a {}",
    "text/css; charset=UTF-8",
  ]);
  expect(
    (await visit("/a.css", { headers: { "If-None-Match": style.headers.get("etag") ?? "" } })).status,
  ).toBe(304);
  expect([(await visit("/read.xqy")).status, (await visit("/b.css")).status]).toEqual([404, 404]);
  expect(await (await server.fetch("/site/read.xqy")).text()).toBe("4");
});
