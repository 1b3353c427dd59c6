import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { until } from "../support/command.ts";
import { PASSWORD, sharedServer } from "../support/server.ts";
import { freePort } from "../support/sql-servers.ts";
import { type Dialect, XdbcClient } from "./xdbc-client.ts";

const privileges = ["eval", "invoke", "spawn", "insert"].map((name) => ({
  "privilege-name": `xdbc-${name}`,
}));
const server = sharedServer({
  args: ["--root", "app", "--max-body", "4"],
  files: {
    "app/store.xqy": "declare variable $uri external; xdmp:document-insert($uri, <a/>), $uri",
    "app/eval/default.xqy": '"A page"',
  },
  configuration: [{ "role-name": "xcc", role: ["rest-writer"], privilege: privileges }],
  users: { ann: ["xcc"], guessed: [] },
});

const COMMIT = "xquery version '1.0-ml'; xdmp:commit()";
const ROLLBACK = "xquery version '1.0-ml'; xdmp:rollback()";
const variable = (index, name, type, value) => ({
  [`evl${index}`]: name,
  [`evt${index}`]: type,
  [`evv${index}`]: value,
});
const write = (uri) => `xdmp:document-insert("${uri}", <a/>)`;

let count = 0;

/** A client, and a directory of its own. */
function connected(dialect?: Dialect) {
  const at = `/${count++}/`;
  const stored = () =>
    server.query(`cts:uris((), (), cts:directory-query("${at}")) ! substring-after(., "${at}")`);
  return { client: new XdbcClient(server.port, dialect), at, stored };
}

describe.each(["XDBC/1.0", "HTTP/1.1"] as const)("in %s", (dialect) => {
  test("a result has parts with bare line feeds, and an empty one has no body", async () => {
    const { client } = connected(dialect);
    const { head, body } = await client.eval('"é"');
    expect(head).toMatch(/Connection: keep-alive\r\nKeep-Alive: timeout=\d+/);
    expect(body).toMatch(/^\n--(\S+)\nContent-Type: text\/plain\nX-Primitive: string\n\né\n--\1--\n$/);
    expect(await client.eval("()")).toMatchObject({ status: 200, body: "" });
  });

  test("an insert can come in many pieces, and be larger than the server holds", async () => {
    const { client, at } = connected(dialect);
    const piece = `<b>${"x".repeat(100_000)}</b>`;
    expect(await client.insert(`uri=${at}a.xml`, "<a>", ...Array(20).fill(piece), "</a>")).toMatchObject({
      status: 200,
      body: "",
    });
    expect((await client.eval(`string-length(doc("${at}a.xml"))`)).items).toEqual(["2000000"]);
  });

  test("the connection can be used after a refused insert", async () => {
    const { client, at, stored } = connected(dialect);
    const large = Array(5).fill("x".repeat(2 ** 20));
    expect((await client.insert(`uri=${at}a.txt`, ...large)).code).toBe("REST-BODYTOOLARGE");
    client.password = "wrong";
    expect((await client.insert(`uri=${at}b.txt`, large[0])).status).toBe(401);
    client.password = PASSWORD;
    await client.insert(`uri=${at}c.txt`, "c");
    expect(await stored()).toEqual(["c.txt"]);
  });
});

describe("the connection", () => {
  test("a request can arrive a byte at a time", async () => {
    const { client, at, stored } = connected();
    client.socket.setNoDelay();
    for (const character of `${client.head("PUT", `/insert?uri=${at}a.xml`)}02\r\n<a02\r\n/>10\r\n`) {
      client.socket.write(character);
      await delay(1);
    }
    expect((await client.send("")).status).toBe(200);
    expect(await stored()).toEqual(["a.xml"]);
  });

  test("the dialect can change", async () => {
    const { client } = connected("HTTP/1.1");
    await client.eval("1");
    expect((await client.insert("uri=/changed.txt", "one")).status).toBe(200);
    client.dialect = "XDBC/1.0";
    expect((await client.eval('doc("/changed.txt")')).items).toEqual(["one"]);
  });

  test("a form with no length ends with the client's half of the connection", async () => {
    const { client } = connected();
    client.socket.end(`${client.head("POST", "/eval")}xquery=6*7`);
    expect((await client.send("")).items).toEqual(["42"]);
  });

  test.each(["04\r\n<a/>x0\r\n", "04\r\n<a/>", `0${"9".repeat(2000)}`])(
    "faulty frames store nothing (%#)",
    async (frames) => {
      const { client, at, stored } = connected();
      client.socket.end(client.head("PUT", `/insert?uri=${at}a.xml`) + frames);
      expect((await client.send("")).status).toBe(400);
      expect(await stored()).toEqual([]);
    },
  );

  test.each([
    ["Origin: https://other.example\r\nUser-Agent: MarkLogicXCC/12.0-1\r\n", "SEC-CROSSSITE"],
    ["Referer: https://other.example/\r\n", "SEC-CROSSSITE"],
    ["Referer: nightly\r\nUser-Agent: Java/17 MarkLogicXCC/12.0-1\r\n", undefined],
  ])("with %j the error is %s", async (headers, code) => {
    expect((await Object.assign(connected().client, { headers }).eval("1")).code).toBe(code);
  });

  test("guesses at a password are throttled", async () => {
    const guess = () => Object.assign(connected().client, { user: "guessed", password: "wrong" }).eval("1");
    for (let index = 0; index < 4; index++) expect((await guess()).status).toBe(401);
    const isThrottled = ({ code }) =>
      code === "SEC-TOOMANYLOGINS" ? code : Promise.reject(new Error("Not throttled"));
    expect(await Promise.any(Array.from({ length: 40 }, () => guess().then(isThrottled)))).toBeDefined();
  });
});

describe("code", () => {
  const EXTERNAL = "declare variable $v external;";

  test.each([
    [{ javascript: "v + 1", ...variable(0, "v", "xs:integer", "1") }, ["2"]],
    [
      {
        xquery: `${EXTERNAL} $v`,
        ...variable(0, "v", "xs:string", "a"),
        ...variable(1, "v", "element()", "<b/>"),
      },
      ["a", "<b/>"],
    ],
    [{ xquery: "1; 2" }, ["1", "2"]],
    [{ xquery: "1 to 9", pos: "3", cnt: "2" }, ["3", "4"]],
    [{ xquery: "xdmp:database-name(xdmp:database())", dbname: "Modules" }, ["Modules"]],
    [{ xquery: "xdmp:get-transaction-mode()", txnmode: "update-auto-commit" }, ["update-auto-commit"]],
    [
      {
        xquery:
          "xdmp:server-status(xdmp:host(), xdmp:server()) ! (data(*:modules), ends-with(*:root, 'app'))",
      },
      ["0", "true"],
    ],
  ])("%j gives %j", async (fields, items) => {
    expect((await connected().client.post("/eval", fields)).items).toEqual(items);
  });

  test.each([
    [{ xquery: "1 div 0" }, "XDMP-DIVBYZERO"],
    [{ xquery: "error((), 'MINE')" }, "MINE"],
    [{ xquery: "binary { '00' }", defaultxquery: "1.0" }, "XDMP-UNEXPECTED"],
    [{ xquery: "1", dbname: "None" }, "XDMP-NOSUCHDB"],
    [{ xquery: "1", txnid: "1" }, "XDMP-NOTXN"],
    [{ xquery: "1", txnmode: "other" }, "XDMP-INVOPTVAL"],
    [{ xquery: "1", timestamp: "999999999" }, "XDMP-NEWSTAMP"],
    [{ xquery: "1", timelimit: "99999" }, "XDMP-TIMELIMIT"],
    [{ xquery: write("/no.xml"), txnmode: "query-single-statement" }, "XDMP-UPDATEFUNCTIONFROMQUERY"],
  ])("%j is a 500 with %s", async (fields, code) => {
    expect(await connected().client.post("/eval", fields)).toMatchObject({ status: 500, code });
  });

  test("an error after much output is the last part, except for an XCC that needs a length", async () => {
    const { client } = connected();
    const query = "(1 to 9000) ! (if (. < 9000) then <a/> else error((), 'LATE'))";
    const streamed = await client.eval(query);
    expect(streamed).toMatchObject({
      status: 200,
      code: "LATE",
      body: expect.stringContaining("X-Error: true"),
    });
    expect(new Set(streamed.items.slice(0, -1))).toEqual(new Set(["<a/>"]));
    client.headers = "User-Agent: Java/8 MarkLogicXCC/9.0-7\r\n";
    expect(await client.eval(query)).toMatchObject({ status: 500, code: "LATE" });
  });

  test("a module is invoked or spawned", async () => {
    const { client, at, stored } = connected();
    const run = (path, module = "/store.xqy") =>
      client.post(path, { module, ...variable(0, "uri", "xs:string", at + path.slice(1)) });
    expect((await run("/invoke")).items).toEqual([`${at}invoke`]);
    expect(await run("/spawn")).toMatchObject({ status: 200, body: "" });
    expect((await run("/spawn", "/none.xqy")).code).toBe("XDMP-MODNOTFOUND");
    await until(async () => expect(await stored()).toEqual(["invoke", "spawn"]));
  });

  test("another database needs the privilege that ends in -in", async () => {
    const { client, at } = connected();
    Object.assign(client, { user: "ann" });
    expect((await client.insert(`uri=${at}a.xml`, "<a/>")).status).toBe(200);
    client.session.dbname = "Modules";
    for (const path of ["eval", "invoke", "spawn"])
      expect((await client.post(`/${path}`, { xquery: "1", module: "/store.xqy" })).body).toContain(
        `xdbc-${path}-in`,
      );
    expect((await client.insert("uri=/a.xml", "<a/>")).body).toContain("xdbc-insert-in");
  });

  test("mlcp learns of one forest, whose id stands for the database", async () => {
    const { client, at } = connected();
    client.session.dbname = "Modules";
    await client.insert(`uri=${at}a.xml&coll=pumped&perm=Rxcc`, "<a/>");
    const { items } =
      await client.eval(`import module namespace h = "http://marklogic.com/xdmp/hadoop" at "/MarkLogic/hadoop.xqy";
      h:get-splits("", "collection('pumped')", "()"), h:get-forest-host-map(), h:get-directory-creation(),
      h:get-permissions(xdmp:document-get-permissions("${at}a.xml"))/*:role-name/string()`);
    const [forest, , host] = items;
    expect(items).toEqual([forest, "1", host, forest, host, "manual", "xcc"]);
    expect((await connected().client.eval("count(collection('pumped'))", { dbid: forest })).items).toEqual([
      "1",
    ]);
  });
});

describe("inserts", () => {
  test.each([
    ["a.json", "", '{"a":1}', "doc($uri)/a + 1", "2"],
    ["a.xml", "format=text", "<a/>", "doc($uri)/text()", "<a/>"],
    ["a", "", "ab", "xs:hexBinary(doc($uri)/binary())", "6162"],
    ["a.xml", "repair=full", "<a><b></a>", "doc($uri)", "<a><b/></a>"],
    [
      "a.xml",
      "defaultns=urn:n&lang=fr",
      "<a/>",
      "doc($uri)/* ! concat(namespace-uri(), @xml:lang)",
      "urn:nfr",
    ],
    [
      "a.txt",
      "coll=x&coll=y&quality=2",
      "",
      "string-join((xdmp:document-get-collections($uri), string(xdmp:document-get-quality($uri))))",
      "xy2",
    ],
    ["a.txt", "metakey=k&metaval=v", "", "xdmp:document-get-metadata-value($uri, 'k')", "v"],
    ["a.txt", "perm=Oxcc", "", "xdmp:document-get-permissions($uri)/*:capability/string()", "node-update"],
  ])("%s with %j", async (name, parameters, content, query, expected) => {
    const { client, at } = connected();
    await client.insert(`uri=${at}${name}&${parameters}`, content);
    expect((await client.eval(`let $uri := "${at}${name}" return ${query}`)).items).toEqual([expected]);
  });

  test("the charset is heeded", async () => {
    const { client, at } = connected();
    client.headers = "Content-Type: text/xml; charset=ISO-8859-1\r\n";
    await client.insert(`uri=${at}a.txt`, Buffer.from("é", "latin1"));
    expect(await server.query(`doc("${at}a.txt")`)).toEqual(["é"]);
  });

  test.each([
    ["perm=Xxcc", "RESTAPI-INVALIDCONTENT"],
    ["perm=Rnone", "SEC-ROLEDNE"],
    ["temporalcoll=t", "REST-UNSUPPORTEDPARAM"],
    ["txnmode=query", "XDMP-UPDATEFUNCTIONFROMQUERY"],
  ])("%s is %s", async (parameters, code) => {
    expect((await connected().client.insert(`uri=/no.xml&${parameters}`, "<a/>")).code).toBe(code);
  });

  /** Each step is a name, its flags, and its content. */
  test.each([
    ["is stored at its end", ["a&nocommit <a/>", "b <a/>"], [200, 200], ["a", "b"]],
    ["is not stored before", ["a&nocommit <a/>"], [200], []],
    ["is dropped by an error", ["a&nocommit <a/>", "b&nocommit <a>", "c <a/>"], [200, 500, 200], ["c"]],
    [
      "goes on with errok",
      [
        "a&nocommit&errok <a/>",
        "b&nocommit&errok <a>",
        "c&errok <a/>",
        "d&nocommit&errok <a/>",
        "e&errok <a>",
      ],
      [200, 500, 200, 200, 500],
      ["a", "c", "d"],
    ],
    ["can begin with XCC's empty probe", ["a&nocommit ", "a <a/>"], [200, 200], ["a"]],
    ["fails if that was a real document", ["a&nocommit ", "b <a/>"], [200, 500], []],
    [
      "keeps that when the next fails with errok",
      ["a&nocommit&format=text ", "b&errok <a>"],
      [200, 500],
      ["a"],
    ],
  ])("a batch %s", async (_, steps, statuses, uris) => {
    const { client, at, stored } = connected();
    const answers = [];
    for (const [target, content] of steps.map((step) => step.split(" ")))
      answers.push((await client.insert(`format=xml&uri=${at}${target}`, content)).status);
    expect([answers, await stored()]).toEqual([statuses, uris]);
  });

  test.each([
    ["its own", {}, "b&errok"],
    ["the session's", { txnmode: "update" }, "b&nocommit&errok"],
  ])(
    "XCC is stopped from going on with a batch that has lost a transaction: %s",
    async (_, session, next) => {
      const { client, at, stored } = connected();
      client.session = { ...session, txntimelimit: "1" };
      await client.insert(`uri=${at}a&nocommit`, "a");
      // This waits for the lock, and so for the time limit.
      await server.query(`xdmp:lock-for-update("${at}a")`);
      const { status, head } = await client.insert(`uri=${at}${next}`, "b");
      expect([status, head, await stored()]).toEqual([415, expect.stringContaining("rolled back"), []]);
    },
  );

  test("a batch does not begin on a connection that is about to close", async () => {
    const { client, at } = connected();
    client.headers = "Connection: close\r\n";
    expect((await client.insert(`uri=${at}a.xml&nocommit`, "<a/>")).status).toBe(503);
  });

  test("a batch whose connection closes frees its locks, and another user cannot end one", async () => {
    const { client, at, stored } = connected();
    await client.insert(`uri=${at}a.xml&nocommit`, "<a/>");
    client.user = "ann";
    expect((await client.insert(`uri=${at}b.xml&errok`, "<a/>")).head).toContain("XDMP-NOTXN");
    await client.insert(`uri=${at}c.xml&nocommit`, "<a/>");
    client.socket.destroy();
    await server.query(write(`${at}c.xml`));
    expect(await stored()).toEqual(["c.xml"]);
  });
});

describe("transactions", () => {
  const beginnings: [string, (uri: string) => Record<string, string>][] = [
    ["update", (uri) => ({ xquery: write(uri), txnmode: "update" })],
    ["multi-auto", (uri) => ({ xquery: write(uri), txnmode: "multi-auto" })],
    [
      "a declared mode",
      (uri) => ({ xquery: `declare option xdmp:transaction-mode "update"; ${write(uri)}` }),
    ],
    ["a mode that is set", (uri) => ({ xquery: `xdmp:set-transaction-mode("update"); ${write(uri)}` })],
    [
      "declareUpdate",
      (uri) => ({ javascript: `declareUpdate({ explicitCommit: true }); xdmp.documentInsert("${uri}", {})` }),
    ],
  ];

  test.each(beginnings)("one begun by %s rolls back and commits, on any connection", async (_, begin) => {
    const { client, at, stored } = connected();
    await client.post("/eval", begin(`${at}dropped`));
    await client.eval(ROLLBACK);
    expect(client.session.txnid).toBeUndefined();
    await client.post("/eval", begin(`${at}a`));
    const second = Object.assign(connected("HTTP/1.1").client, { session: client.session });
    await second.insert(`uri=${at}b`, "b");
    expect((await second.eval("1 div 0")).status).toBe(500);
    expect([(await client.eval(`count(xdmp:directory("${at}"))`)).items, await stored()]).toEqual([
      ["2"],
      [],
    ]);
    await second.eval(COMMIT);
    expect([client.session.txnid, await stored()]).toEqual([undefined, ["a", "b"]]);
  });

  test.each(["query", "multi-auto"])(
    "one in %s that begins by reading keeps its snapshot",
    async (txnmode) => {
      const { client, at } = connected();
      const counted = async () => (await client.eval(`count(xdmp:directory("${at}"))`, { txnmode })).items;
      await counted();
      await server.query(write(`${at}a`));
      expect(await counted()).toEqual(["0"]);
      await client.eval(COMMIT);
      expect(await counted()).toEqual(["1"]);
      await client.eval(ROLLBACK);
    },
  );

  test("a module goes on after it has ended a transaction", async () => {
    const { client, at, stored } = connected();
    const statements = [
      write(`${at}a`),
      "xdmp:rollback()",
      write(`${at}b`),
      "xdmp:commit()",
      write(`${at}c`),
    ];
    await client.eval(statements.join(";"), { txnmode: "update" });
    expect(await stored()).toEqual(["b"]);
    await client.eval(COMMIT);
    expect(await stored()).toEqual(["b", "c"]);
  });

  test("a long one sees its own latest versions, and no public one that it has replaced", async () => {
    const { client, at } = connected();
    await server.query(`(0 to 6) ! xdmp:document-insert("${at}" || ., <n>1000</n>)`);
    client.session.txnmode = "update";
    for (let n = 0; n < 40; n++) await client.insert(`format=xml&uri=${at}${n % 30}`, `<n>${n}</n>`);
    await client.eval(`xdmp:document-delete("${at}1")`);
    await server.query(write("/meanwhile.xml"));
    const sum = `sum(xdmp:directory("${at}")/n)`;
    const expected = [String(((10 + 39) * 30) / 2 - 31)];
    expect((await client.eval(sum)).items).toEqual(expected);
    await client.eval(COMMIT);
    expect(await server.query(sum)).toEqual(expected);
  });

  test("a batch that fails within one leaves nothing, though XCC then commits", async () => {
    const { client, at, stored } = connected("HTTP/1.1");
    client.session.txnmode = "multi-auto";
    await client.insert(`uri=${at}a.xml&nocommit`, "<a/>");
    await client.insert(`uri=${at}b.xml`, "<a>");
    expect([(await client.eval(COMMIT)).status, await stored()]).toEqual([200, []]);
  });

  test("it has a time limit that can change, and only its user can use it", async () => {
    const { client } = connected();
    const limit =
      "xdmp:host-status(xdmp:host())//*:transaction[*:transaction-id eq xdmp:transaction()]/*:time-limit/string()";
    const query = `${limit}; xdmp:set-transaction-time-limit(200); ${limit}`;
    expect((await client.eval(query, { txnmode: "update", txntimelimit: "100" })).items).toEqual([
      "100",
      "200",
    ]);
    const intruder = Object.assign(connected().client, { user: "ann", session: { ...client.session } });
    expect((await intruder.eval(COMMIT)).code).toBe("XDMP-NOTXN");
    await client.eval(ROLLBACK);
  });
});

describe("ports", () => {
  const REST = "/MarkLogic/rest-api/rewriter";

  test.each([
    ["an XDBC server", { "server-type": "xdbc" }, ["own"], 404],
    ["a REST instance", { "url-rewriter": `${REST}.xml` }, ["own"], 200],
    ["a REST instance without XDBC", { "url-rewriter": `${REST}-noxdbc.xml` }, [], 200],
    ["an application", {}, [], 200],
  ])("on %s, /eval gives %j", async (_, properties, items, pageStatus) => {
    const port = await freePort();
    const own = { "server-name": "own", port, root: `${server.path}/app`, ...properties };
    expect((await server.fetch("/manage/v2/servers", { json: own })).status).toBe(201);
    const client = new XdbcClient(port);
    expect((await client.eval("xdmp:server-name(xdmp:server())")).items).toEqual(items);
    expect((await client.send(client.head("GET", "/eval/"))).status).toBe(pageStatus);
    // An idle connection does not keep the port open.
    await Promise.all([
      once(client.socket, "close"),
      server.fetch("/manage/v2/servers/own", { method: "DELETE" }),
    ]);
  });

  test("the main port still has a page named eval", async () => {
    expect(await (await server.fetch("/eval", { redirect: "follow" })).text()).toBe("A page");
  });
});

describe("data movement", () => {
  test("a batcher pages through the URIs of its query, on the host that it has reached", async () => {
    await server.query('("a", "b", "é") ! xdmp:document-insert("/moved/" || ., <a/>, (), "moved")');
    const info = await (
      await server.fetch("/v1/internal/forestinfo?collection=moved", { json: { search: {} } })
    ).json();
    expect(info.forests).toMatchObject([{ host: "127.0.0.1", database: "Documents" }]);
    expect(await (await server.fetch("/v1/internal/forestinfo")).json()).toEqual(info.forests);
    expect([await (await server.fetch("/v1/internal/effective-version")).text()]).toEqual(
      await server.query("xdmp:effective-version()"),
    );
    const page = async (parameters) => {
      const response = await server.fetch(`/v1/internal/uris?pageLength=2&${parameters}`, {
        json: info.query,
      });
      return response.ok ? response.text() : response.status;
    };
    expect(await Promise.all(["", "start=3", "start=3&after=/moved/b", "after=/moved/é"].map(page))).toEqual([
      "/moved/a\r\n/moved/b\r\n",
      "/moved/é\r\n",
      "/moved/é\r\n",
      404,
    ]);
  });
});
