import { expect, test } from "vitest";
import { until, Workspace } from "../support/command.ts";
import { IN_FOLDERS } from "../support/places.ts";

const MULTI = `declare option xdmp:transaction-mode "update";`;
const put = (name: string, content: string | number = "") =>
  `xdmp:document-insert("/${name}.xml", <${name}>${content}</${name}>)`;
const apart = (code: string) => `xdmp:eval('${code}')`;
/** Returns once another request has committed the document. */
const AWAIT = `declare function local:await($uri) {
  if (xdmp:invoke-function(function() { doc-available($uri) })) then () else (xdmp:sleep(5), local:await($uri)) };`;

async function open(files = {}) {
  const workspace = new Workspace(files);
  const log: string[] = [];
  const db = await workspace.open({ onLog: (entry) => log.push(entry) });
  const run = (code: string, variables = {}) => db.xquery(code, variables, { root: workspace.path });
  const count = (text: string) => log.filter((entry) => entry.includes(text)).length;
  const logged = (text: string, times = 1) => until(() => expect(count(text)).toBeGreaterThanOrEqual(times));
  return { workspace, db, run, count, logged };
}

/** Each starts with only <a>0</a>. A string is the code of an error. The last column is what is then stored. */
const CASES: [query: string, expected: unknown[] | string, stored: string][] = [
  [`${MULTI} ${put("b")}; count(/b), ${apart("count(/b)")}; xdmp:commit()`, [1, 0], "<a>0</a><b/>"],
  [
    `${MULTI} ${put("a", 1)}; xdmp:node-replace(/a/text(), text { /a + 1 }); string(/a), xdmp:commit()`,
    ["2"],
    "<a>2</a>",
  ],
  [
    `${MULTI} ${put("b")}; xdmp:document-delete("/b.xml"), xdmp:document-delete("/a.xml"); count(doc()), xdmp:commit()`,
    [0],
    "",
  ],
  [`${MULTI} ${put("b")}; count(/b)`, [1], "<a>0</a>"],
  [`${MULTI} ${put("b")}; error()`, "FOER0000", "<a>0</a>"],
  [`${MULTI} ${put("b")}, 1; 2, xdmp:rollback(), 3; ${put("c")}, xdmp:commit()`, [1], "<a>0</a><c/>"],
  [`${MULTI} ${put("b")}, xdmp:commit(); ${put("c")}`, [], "<a>0</a><b/>"],
  [`declare option xdmp:commit "explicit"; ${put("b")}; ${put("c")}, xdmp:commit()`, [], "<a>0</a><b/><c/>"],
  [`${put("b")}, try { xdmp:rollback() } catch ($e) { "caught" }; 1`, [1], "<a>0</a>"],
  [`${put("b")}, xdmp:commit(), xdmp:get-transaction-mode()`, ["auto"], "<a>0</a><b/>"],
  [
    `xdmp:set-transaction-mode("update"), ${put("b")}; xdmp:get-transaction-mode(), ${put("c")}`,
    ["update"],
    "<a>0</a><b/>",
  ],
  [`xdmp:set-transaction-mode("never")`, "XDMP-INVOPTVAL", "<a>0</a>"],
  [
    `declare option xdmp:transaction-mode "query"; ${apart(put("b"))}; count(/b), xdmp:commit(); count(/b)`,
    [0, 1],
    "<a>0</a><b/>",
  ],
  [
    `declare option xdmp:update "false"; xdmp:lock-for-update("/a.xml")`,
    "XDMP-UPDATEFUNCTIONFROMQUERY",
    "<a>0</a>",
  ],
  [`xdmp:eval('${put("b")}', (), map:entry("transactionMode", "update"))`, [], "<a>0</a>"],
  [
    `xdmp:eval('${put("b")}; ${put("c", "{count(/b)}")}, xdmp:commit()', (), map:entry("commit", "explicit"))`,
    [],
    "<a>0</a><b/><c>1</c>",
  ],
  [`${MULTI} xdmp:eval("1", (), map:entry("commit", "explicit"))`, "XDMP-NESTEDMULTI", "<a>0</a>"],
  // A caller and its eval never wait for each other, and the eval is not repeated.
  [`xdmp:lock-for-update("/a.xml"), ${apart(put("a", 1))}`, "XDMP-DEADLOCK", "<a>0</a>"],
  [`${put("a", 1)}, ${apart(put("a", 2))}`, "XDMP-DEADLOCK", "<a>0</a>"],
  [`${MULTI} ${put("a", 1)}; ${apart(`xdmp:lock-for-update("/a.xml")`)}`, "XDMP-DEADLOCK", "<a>0</a>"],
  [`string(/a), ${apart(put("a", "{/a + 1}"))}, ${put("a", 9)}`, "XDMP-DEADLOCK", "<a>1</a>"],
  [`string(/a), ${apart(put("a", "{/a + 1}"))}, ${put("b", "{string(/a)}")}`, ["0"], "<a>1</a><b>1</b>"],
];

test("modes, commits and rollbacks", async () => {
  const { run } = await open();
  for (const [query, expected, stored] of CASES) {
    await run(`doc() ! xdmp:document-delete(xdmp:node-uri(.)); ${put("a", 0)}`);
    const outcome = await run(query).catch((error) => error);
    if (typeof expected === "string") expect.soft(outcome, query).toMatchObject({ code: expected });
    else expect.soft(outcome, query).toEqual(expected);
    expect.soft((await run("/*")).toSorted().join(""), query).toBe(stored);
  }
});

const DECLARE = "declare variable $from external; declare variable $to external;";
const change = (account: string, amount: number) =>
  `(let $b := doc(${account})/balance return xdmp:node-replace($b, <balance>{$b + ${amount}}</balance>))`;
const MOVE = `${change("$from", -7)}, ${change("$to", 7)}`;
const TRANSFERS = [
  `${DECLARE} ${MOVE}`,
  `${DECLARE} xdmp:lock-for-update($from), xdmp:lock-for-update($to), ${MOVE}`,
  `${DECLARE} xdmp:invoke-function(function() { xdmp:lock-for-update($to), ${change("$to", 7)}, xdmp:lock-for-update($from), ${change("$from", -7)} })`,
  `${DECLARE} ${MULTI} ${change("$from", -7)}; ${DECLARE} ${change("$to", 7)}, xdmp:commit()`,
];

test("concurrent transfers of every kind each apply once, and no reader sees money missing", async () => {
  const { run } = await open();
  await run(`(0 to 3) ! xdmp:document-insert("/" || ., <balance>1000</balance>)`);
  const expected = [1000, 1000, 1000, 1000];
  const transfer = async (code: string, from: number, to: number): Promise<unknown> =>
    run(code, { from: `/${from}`, to: `/${to}` }).catch((error) => {
      expect(error).toMatchObject({ code: "XDMP-DEADLOCK", retryable: true });
      expect(code).toContain(MULTI);
      return transfer(code, from, to);
    });
  const teller = async (_: unknown, id: number) => {
    for (let turn = 0; turn < 20; turn++) {
      const from = (id + turn) % 4;
      const to = (from + 1 + ((id * turn) % 3)) % 4;
      await transfer(TRANSFERS[(id + (turn >> 1)) % 4], from, to);
      expected[from] -= 7;
      expected[to] += 7;
      expect(await run("sum(/balance)")).toEqual([4000]);
    }
  };
  await Promise.all(Array.from({ length: 6 }, teller));
  expect(await run(`(0 to 3) ! number(doc("/" || .))`)).toEqual(expected);
});

test.each([
  [
    "moves its snapshot forward",
    `doc("/other.xml"), xdmp:lock-for-update("/a.xml"), ${put("a", "{/a + 1}")}`,
    1,
  ],
  [
    "restarts if it had read the document",
    `/a[2], xdmp:lock-for-update("/a.xml"), ${put("a", "{/a + 1}")}`,
    2,
  ],
  [
    "restarts if a search under way hands out the old version",
    `for $d in /* return (xdmp:lock-for-update("/a.xml"), $d[self::a] ! xdmp:node-replace(., <a>{. + 1}</a>))`,
    2,
  ],
])("after waiting for a lock, an update %s", async (_, code, runs) => {
  const { run, count, logged } = await open();
  await run(`${put("first")}; ${put("a", 0)}`);
  const holder = run(
    `${AWAIT} xdmp:lock-for-update("/a.xml"), xdmp:log("held"), local:await("/go.xml"), ${put("a", 10)}`,
  );
  await logged("held");
  const waiter = run(`doc("/first.xml")[2], xdmp:log("started"), ${code}`);
  await logged("started");
  await Promise.all([run(put("go")), holder, waiter]);
  expect(await run("string(/a)")).toEqual(["11"]);
  expect(count("started")).toBeLessThanOrEqual(runs);
});

test.each([
  ["a statement is run again unseen", "", ",", ["fulfilled", "fulfilled"]],
  ["a multi-statement transaction fails", MULTI, `; ${AWAIT}`, ["fulfilled", "rejected"]],
])("in a deadlock, %s", async (_, mode, separator, outcomes) => {
  const { run, logged } = await open();
  const cross = (first: string, second: string) =>
    run(`${AWAIT} ${mode} xdmp:lock-for-update("/${first}.xml"), xdmp:log("held") ${separator}
      local:await("/go.xml"), xdmp:lock-for-update("/${second}.xml"), ${put(first)}, xdmp:commit()`);
  const both = Promise.allSettled([cross("a", "b"), cross("b", "a")]);
  await logged("held", 2);
  await run(put("go"));
  const settled = await both;
  expect(settled.map(({ status }) => status)).toEqual(outcomes);
  if (settled[1].status === "rejected")
    expect(settled[1].reason).toMatchObject({ code: "XDMP-DEADLOCK", retryable: true });
  expect(await run("count(/a | /b)")).toEqual([mode ? 1 : 2]);
});

test("an update that keeps losing does not repeat its eval's commit for ever, nor silently", async () => {
  const { run, count, logged } = await open();
  // Each run reads a document of its own, which no lock from an earlier run protects.
  const loser = run(`${AWAIT}
    let $n := xdmp:eval('xdmp:document-insert("/run/" || count(/run), <run/>), count(/run)')
    return (doc("/" || $n), xdmp:log("read " || $n), local:await("/" || $n), ${put("never")})`).catch(
    (error) => error,
  );
  for (let turn = 0; turn < 6; turn++) {
    await logged(`read ${turn}`);
    await run(`xdmp:document-insert("/${turn}", <x/>)`);
  }
  expect(await loser).toMatchObject({ code: "XDMP-DEADLOCK" });
  expect(await run("count(/run), count(/never)")).toEqual([6, 0]);
  expect(count("and repeats that")).toBe(5);
});

test("an eval that loses a conflict runs again alone, and spawns once", async () => {
  const { db, run, count, logged } = await open({ "task.xqy": `xdmp:log("task ran")` });
  await run(put("a", 0));
  const caller = run(`${AWAIT} xdmp:log("caller"), xdmp:invoke-function(function() {
    ${put("a", "{/a + 1}")}, xdmp:spawn("task.xqy"), xdmp:log("read"), local:await("/go.xml"), "result" })`);
  await logged("read");
  await run(`${put("a", 10)}, ${put("go")}`);
  expect(await caller).toEqual(["result"]);
  await db.waitForTasks();
  expect([count("caller"), count("read"), count("task ran"), await run("string(/a)")]).toEqual([
    1,
    2,
    1,
    ["11"],
  ]);
});

test("an eval that loses twice still spawns once", async () => {
  const { db, run, count, logged } = await open({ "task.xqy": `xdmp:log("task ran")` });
  const caller = run(`${AWAIT} xdmp:invoke-function(function() { xdmp:spawn("task.xqy"), xdmp:sleep(1),
    xdmp:log("begun"), let $uri := if (doc("/a.xml")) then "/b.xml" else "/a.xml"
    return (doc($uri), xdmp:log("read " || $uri), local:await($uri)), ${put("c")} })`);
  for (const name of ["a", "b"]) {
    await logged(`read /${name}.xml`);
    await run(put(name));
  }
  await caller;
  await db.waitForTasks();
  expect([count("begun"), count("task ran")]).toEqual([3, 1]);
});

test("an update gives way to a task that it waits for, and the task is not spawned again", async () => {
  const { run } = await open();
  await run(put("a", 0));
  const code = `xdmp:lock-for-update("/a.xml"),
    xdmp:spawn-function(function() { ${put("a", "{/a + 1}")}, "done" }, map:entry("result", true())),
    ${put("b", "{string(/a)}")}`;
  expect(await run(code)).toEqual(["done"]);
  expect(await run("string(/a), string(/b)")).toEqual(["1", "1"]);
});

test.runIf(IN_FOLDERS)(
  "a request whose owner dies after its eval has committed is not run again",
  async () => {
    const workspace = new Workspace();
    await workspace.query(put("a", 0));
    const owner = workspace.start("run", "-e", `xdmp:log("owning"), xdmp:sleep(60000)`);
    await owner.logged("owning");
    const guest = workspace.start(
      "run",
      "-e",
      `${apart(put("a", "{/a + 1}"))}, xdmp:log("committed"), xdmp:sleep(60000)`,
    );
    await guest.logged("committed");
    await owner.kill();
    expect(await guest.ended).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("COPPICE-INTERRUPTED"),
    });
    expect(await workspace.query("string(/a)")).toBe("1");
  },
);

test.each([
  ["a script", (code: string) => code],
  ["a function", (code: string) => `xdmp.invokeFunction(() => { ${code} })`],
])("what %s reads before declareUpdate is checked too", async (_, wrap) => {
  const { db, run, logged } = await open();
  await run(put("a", 0));
  const late = db.javascript(
    wrap(`const a = Number(fn.string(cts.doc("/a.xml")));
      console.log("read");
      while (!fn.head(xdmp.eval('fn.docAvailable("/go.xml")'))) xdmp.sleep(5);
      declareUpdate();
      xdmp.lockForUpdate("/a.xml");
      xdmp.documentInsert("/a.xml", fn.head(xdmp.unquote("<a>" + (a + 1) + "</a>")));`),
  );
  await logged("read");
  await run(`${put("a", 10)}, ${put("go")}`);
  await late;
  expect(await run("string(/a)")).toEqual(["11"]);
});

test("a spawn that a rollback discards goes with the updates of an eval or a try block", async () => {
  const { db, run, count } = await open({ "log.xqy": "declare variable $m external; xdmp:log($m)" });
  const spawn = (text: string) =>
    `xdmp:spawn("log.xqy", map:entry("m", "${text}"), map:entry("on-rollback", "discard"))`;
  await run(`xdmp:lock-for-update("/a.xml"),
    try { ${put("b")}, ${spawn("undone")}, error() } catch ($e) { () },
    try { ${apart(`${put("a")}, ${spawn("undone")}`)} } catch ($e) { () },
    ${apart(`${put("c")}, ${spawn("committed")}`)}`);
  await db.waitForTasks();
  expect([count("undone"), count("committed")]).toEqual([0, 1]);
});

test.each([
  ["commits an eval", `xdmp:invoke-function(function() { local:note($uri) })`],
  ["waits for a task", `xdmp:spawn-function(function() { local:note($uri) }, map:entry("result", true()))`],
])("for-each runs each document once, although one fails and the module %s", async (_, body) => {
  const { db, run } = await open({
    "each.xqy": `declare variable $uri external;
      declare function local:note($uri) { xdmp:document-insert("/" || xdmp:random(), <done>{ $uri }</done>) };
      if ($uri = "3" and not(doc("/go.xml"))) then error() else ${body}`,
  });
  const done = async () => (await run("/done/string()")).toSorted().join("");
  await run(`xdmp:spawn-for-each("each.xqy", (1 to 5) ! string())`);
  await expect(db.waitForTasks()).rejects.toThrow();
  expect(await done()).toBe("1245");
  await run(put("go"));
  await db.retryTasks();
  await db.waitForTasks();
  expect(await done()).toBe("12345");
});

test("a script goes on after a function that it invoked has rolled back, even one that catches", async () => {
  const { db } = await open();
  const script = `xdmp.invokeFunction(() => {
      declareUpdate();
      xdmp.documentInsert("/b.json", {});
      try { xdmp.rollback() } catch {}
    });
    xdmp.eval('fn.docAvailable("/b.json")')`;
  expect(await db.javascript(script)).toEqual([false]);
});
