import { describe, expect, test } from "vitest";
import { until } from "../support/command.ts";
import { partsOf, PASSWORD, sharedServer } from "../support/server.ts";

const server = sharedServer({
  args: ["--root", "modules"],
  files: {
    "modules/double.xqy": "declare variable $n as xs:integer external; $n * 2",
    "modules/greet.sjs": "var who; `Hello, ${who.name}`",
    "outside.xqy": "1",
  },
  users: { writer: ["rest-writer"] },
});

const evaluate = async (form, path = "/v1/eval") => {
  const parts = await partsOf(await server.fetch(path, { form }));
  return parts.map(({ headers, text }) => [headers["Content-Type"], headers["X-Primitive"], text]);
};
const errorOf = async (response) => (await (await response).json()).errorResponse;

describe("/v1/eval and /v1/invoke", () => {
  test.each([
    ['"é"', "text/plain", "string", "é"],
    ["xs:unsignedLong(5)", "text/plain", "integer", "5"],
    ["1.5", "text/plain", "decimal", "1.5"],
    ['xs:token("a")', "text/plain", "string", "a"],
    ['xs:dayTimeDuration("P1D")', "text/plain", "dayTimeDuration", "P1D"],
    ["cts:point(1, 2)", "text/plain", "point", "1,2"],
    ["<a/>", "application/xml", "element()", "<a/>"],
    ["document { <a/> }", "application/xml", "document-node()", "<a/>"],
    ['attribute b { "c" }', "text/plain", "attribute()", "c"],
    ['text { "<" }', "text/plain", "text()", "<"],
    ['object-node { "a": 1 }', "application/json", "object-node()", '{"a":1}'],
    ['map:entry("a", 1)', "application/json", "map", '{"a":1}'],
    ['binary { "6869" }', "application/x-unknown-content-type", "binary()", "hi"],
  ])("%s has its type", async (xquery, ...part) => {
    expect(await evaluate({ xquery })).toEqual([part]);
  });

  test("an empty result has no body and no type", async () => {
    const { status, headers } = await server.fetch("/v1/eval", { form: { xquery: "()" } });
    expect([status, headers.get("Content-Length"), headers.get("Content-Type")]).toEqual([200, "0", null]);
  });

  test("each statement commits before the next, and a stored node has its place", async () => {
    const xquery = 'xdmp:document-insert("/雪 +.xml", <a><b/></a>); doc("/雪 +.xml")/a/b';
    const [{ headers }] = await partsOf(await server.fetch("/v1/eval", { form: { xquery } }));
    expect(headers).toMatchObject({ "X-URI": "/%E9%9B%AA %2B.xml", "X-Path": "/a/b" });
  });

  test("a large result streams whole", async () => {
    const response = await server.fetch("/v1/eval", { form: { xquery: "1 to 30000" } });
    expect(response.headers.get("Transfer-Encoding")).toBe("chunked");
    expect((await partsOf(response)).map(({ text }) => Number(text))).toEqual(
      Array.from({ length: 30000 }, (_, i) => i + 1),
    );
  });

  test("an error after streaming has begun breaks the connection", async () => {
    const response = await server.fetch("/v1/eval", { form: { xquery: "1 to 30000, error()" } });
    await expect(response.text()).rejects.toThrow();
  });

  test.each([
    [{ module: "/double.xqy", vars: '{"n": "21"}' }, "42"],
    [{ module: "double.xqy", evn0: "", evl0: "n", evt0: "xs:integer", evv0: "4" }, "8"],
    [{ module: "/greet.sjs", vars: '{"who": {"name": "Ann"}}' }, "Hello, Ann"],
  ])("invokes %j", async (form, text) => {
    expect((await evaluate(form, "/v1/invoke"))[0][2]).toBe(text);
  });

  test.each([
    ["element()", "<a>1</a>", "element()"],
    ["document-node()", '{"a":1}', "object-node()"],
    ["text()", "<", "text()"],
    ["json:array", "[1]", "array"],
    ["xs:date", "2027-01-02", "date"],
  ])("takes a variable of the type %s", async (evt0, evv0, primitive) => {
    const xquery = 'declare namespace p = "urn:p"; declare variable $p:v external; $p:v';
    expect((await evaluate({ xquery, evn0: "urn:p", evl0: "v", evt0, evv0 }))[0].slice(1)).toEqual([
      primitive,
      evv0,
    ]);
  });

  test.each([
    ["/v1/eval", { xquery: "1 +" }, 500, "XDMP-UNEXPECTED"],
    ["/v1/eval", { xquery: "1", vars: "[" }, 400, "REST-INVALIDPARAM"],
    ["/v1/eval", {}, 400, "REST-REQUIREDPARAM"],
    ["/v1/eval?nonsense=1", { xquery: "1" }, 400, "REST-UNSUPPORTEDPARAM"],
    ["/v1/eval?database=None", { xquery: "1" }, 404, "XDMP-NOSUCHDB"],
    ["/v1/eval?txid=1", { xquery: "1" }, 400, "XDMP-NOTXN"],
    ["/v1/invoke", { module: "../outside.xqy" }, 500, "XDMP-MODNOTFOUND"],
    ["/v1/eval", { xquery: 'error((), "RESTAPI-SRVEXERR", (418, "Teapot", "No"))' }, 418, "RESTAPI-SRVEXERR"],
  ])("%s refuses %j", async (path, form, statusCode, messageCode) => {
    expect(await errorOf(server.fetch(path, { form }))).toMatchObject({ statusCode, messageCode });
  });

  test("a client that disconnects has its query cancelled, and its lock released", async () => {
    const leaving = new AbortController();
    const xquery = 'xdmp:lock-for-update("/held.xml"), xdmp:log("Holding"), xdmp:sleep(600000)';
    const sent = server.fetch("/v1/eval", { form: { xquery }, signal: leaving.signal }).catch(() => {});
    await until(() => expect(server.stderr).toContain("Holding"));
    leaving.abort();
    await sent;
    expect(await server.query('xdmp:document-insert("/held.xml", <a/>), 1')).toEqual(["1"]);
  });
});

describe("transactions", () => {
  const begin = async (parameters = "") => {
    const response = await server.fetch(`/v1/transactions${parameters}`, { method: "POST" });
    expect(response.status).toBe(303);
    const id = response.headers.get("Location").replace("/v1/transactions/", "");
    return {
      id,
      query: (code) => server.query(code, {}, `?txid=${id}`),
      send: (xquery) => server.fetch(`/v1/eval?txid=${id}`, { form: { xquery } }),
      end: async (result) =>
        (await server.fetch(`/v1/transactions/${id}?result=${result}`, { method: "POST" })).status,
    };
  };
  const insert = (uri, value = 1) => `xdmp:document-insert("${uri}", <n>${value}</n>)`;

  test.each([
    ["commit", ["1"]],
    ["rollback", []],
  ])("updates are private until the %s", async (result, seen) => {
    const [transaction, read] = [await begin(), `doc("/${result}.xml")/string()`];
    await transaction.query(insert(`/${result}.xml`));
    expect([await transaction.query(read), await server.query(read)]).toEqual([["1"], []]);
    expect([await transaction.end(result), await transaction.end(result)]).toEqual([204, 400]);
    expect(await server.query(read)).toEqual(seen);
  });

  test("a statement that fails is dropped, and the rest commits", async () => {
    const transaction = await begin();
    await transaction.query(insert("/kept.xml"));
    expect((await transaction.send(`${insert("/dropped.xml")}, error()`)).status).toBe(500);
    await transaction.end("commit");
    expect(await server.query('doc-available("/kept.xml"), doc-available("/dropped.xml")')).toEqual([
      "true",
      "false",
    ]);
  });

  test("an abandoned transaction releases its locks at its time limit", async () => {
    const transaction = await begin("?timeLimit=2");
    await transaction.send(insert("/abandoned.xml", 1));
    await server.query(insert("/abandoned.xml", 2));
    await until(async () =>
      expect((await server.fetch(`/v1/transactions/${transaction.id}`)).status).toBe(400),
    );
    expect(await server.query('doc("/abandoned.xml")/string()')).toEqual(["2"]);
  });

  test("one of two in a deadlock is rolled back", async () => {
    const [first, second] = [await begin(), await begin()];
    await Promise.all([first.query(insert("/x.xml", 1)), second.query(insert("/y.xml", 2))]);
    const answers = await Promise.all([first.send(insert("/y.xml", 1)), second.send(insert("/x.xml", 2))]);
    expect(answers.map(({ status }) => status)).toEqual([200, 409]);
    expect([await first.end("commit"), await second.end("commit")]).toEqual([204, 400]);
    expect(await server.query('doc(("/x.xml", "/y.xml"))/string()')).toEqual(["1", "1"]);
  });

  test("concurrent increments are all counted", async () => {
    await server.query(insert("/count.xml", 0));
    const increment = async () => {
      const transaction = await begin();
      const [value] = await transaction.query(
        'xdmp:lock-for-update("/count.xml"), doc("/count.xml")/string()',
      );
      await transaction.query(insert("/count.xml", Number(value) + 1));
      await transaction.end("commit");
    };
    await Promise.all([increment(), increment(), increment()]);
    expect(await server.query('doc("/count.xml")/string()')).toEqual(["3"]);
  });

  test("a login ends with its request", async () => {
    const transaction = await begin();
    expect(await transaction.query('xdmp:login("writer"), xdmp:get-current-user()')).toEqual([
      "true",
      "writer",
    ]);
    expect(await transaction.query("xdmp:get-current-user()")).toEqual(["admin"]);
    await transaction.end("rollback");
  });

  test("a role that is taken away is gone from its next request", async () => {
    const user = "leaver";
    await server.configure([
      { "role-name": "payroll" },
      { "user-name": user, password: PASSWORD, role: ["rest-writer", "payroll"] },
    ]);
    await server.query('xdmp:document-insert("/pay.xml", <pay/>, xdmp:permission("payroll", "read"))');
    const path = (await server.fetch("/v1/transactions", { method: "POST", user })).headers.get("Location");
    const read = async () =>
      (await server.fetch(`/v1/documents?uri=/pay.xml&txid=${path.split("/").pop()}`, { user })).status;
    expect(await read()).toBe(200);
    await server.configure({ "user-name": user, role: ["rest-writer"] });
    expect(await read()).toBe(404);
    await server.fetch(`${path}?result=rollback`, { method: "POST", user });
  });

  test("an eval that runs again sets its headers and session fields once", async () => {
    await server.query(insert("/again.xml", 0));
    const xquery = `xdmp:invoke-function(function() {
      xdmp:add-response-header("X-Run", "yes"),
      xdmp:set-session-field("runs", xdmp:get-session-field("runs", 0) + 1),
      if (doc("/again.xml")/n = 1) then ${insert("/after.xml")}
      else xdmp:spawn-function(function() { ${insert("/again.xml")}, "changed" }, map:entry("result", true()))
    })`;
    const response = await server.fetch("/v1/eval", { form: { xquery } });
    const [cookies, parts] = [response.headers.getSetCookie(), await partsOf(response)];
    expect([response.headers.get("X-Run"), cookies.length, parts.map(({ text }) => text)]).toEqual([
      "yes",
      1,
      ["1"],
    ]);
  });

  test("it belongs to its user", async () => {
    const { id, end } = await begin("?name=mine");
    expect((await server.fetch(`/v1/transactions/${id}`, { user: "writer" })).status).toBe(400);
    const status = await (await server.fetch(`/v1/transactions/${id}?format=json`)).json();
    expect(status["transaction-status"]).toMatchObject({ "transaction-id": id, "transaction-name": "mine" });
    await end("rollback");
  });
});
