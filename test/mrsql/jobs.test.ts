import { existsSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Driver, Job } from "../../src/index.ts";
import { library, until, Workspace } from "../support/command.ts";
import { countTo, runJob, startJob, withSqlite } from "./support.ts";

const SUM = "(key, values) => values.reduce((sum, next) => sum + next)";
const BY_PARITY = "row => emit(row.n % 2 ? 'odd' : 'even', row.n)";
const driver = "sqlite:test.db";

/** The URL `count:3` gives three rows, whose column `n` counts from 1. */
const count: Driver = function* ({ url }) {
  const rows = Array.from({ length: Number(url.split(":")[1]) }, (_, index) => [index + 1]);
  yield { columns: [{ name: "n", type: "integer" }], rows };
};

const run = (job: Job, options = {}) =>
  library.mrsql({ driver: "count:3", query: "all", ...job }, { drivers: { count }, ...options });

describe.concurrent("a job", () => {
  test.for<[string, Job, unknown]>([
    [
      "reduces all values",
      { map: "function (row) { emit(row.n); emit(-row.n) };", reduce: "all => all.join()" },
      "1,-1,2,-2,3,-3",
    ],
    [
      "writes a value as it was when emitted",
      { driver: "count:1", map: "row => { emit(row); row.n++; emit(row) }" },
      [{ n: 1 }, { n: 2 }],
    ],
    ["groups by key", { map: BY_PARITY }, { odd: [1, 3], even: [2] }],
    [
      "combines",
      { driver: "count:100", map: BY_PARITY, combine: SUM, reduce: "(key, values) => [key, values]" },
      { odd: ["odd", [2500]], even: ["even", [2550]] },
    ],
    [
      "takes any key",
      {
        driver: "count:1",
        map: "() => ['__proto__', 1, [1, 'a'], null].forEach((key) => emit(key, 0))",
        reduce: "(key, _) => typeof key",
      },
      { ["__proto__"]: "string", 1: "number", '[1,"a"]': "object", null: "object" },
    ],
    ["reduces no rows", { driver: "count:0", reduce: "rows => rows.length" }, 0],
    ["has no keys without rows", { driver: "count:0", map: BY_PARITY, reduce: SUM }, {}],
    [
      "runs in its time zone",
      { driver: "count:1", timezone: "asia/tokyo", map: "() => emit(new Date(0).getHours())" },
      [9],
    ],
    [
      "has no way to Node",
      {
        driver: "count:1",
        map: "row => emit([typeof require, row.constructor.constructor('return typeof process')()])",
      },
      [["undefined", "undefined"]],
    ],
    [
      "takes functions",
      {
        map: (row, emit) => emit(row.n),
        reduce(values) {
          return values.length;
        },
      },
      3,
    ],
  ])("%s", async ([, job, output]) => {
    expect(await run(job)).toEqual(output);
  });

  test.for<[object, string | RegExp]>([
    [{ mapp: "" }, 'Unknown key "mapp" in the job. Did you mean map?'],
    [{ query: undefined }, 'needs "driver" and "query"'],
    [{ params: 1 }, '"params" in the job must be an array'],
    [{ driver: "oracle://localhost" }, '"driver" must start with one of sqlite:'],
    [{ driver: "count://user:12/secret@localhost" }, /^"driver" is not a valid URL\. [^@]*$/],
    [{ driver: "count:/user:secret@localhost/shop" }, '"driver" is not a valid URL'],
    [{ driver: "count://localhost;user=sa;Password=secret" }, '"driver" is not a valid URL'],
    [{ driver: "count://localhost/shop&password=secret" }, '"driver" is not a valid URL'],
    [{ passwordEnv: "COPPICE_TEST_UNSET" }, "is not set"],
    [{ timezone: "Mars/Olympus" }, "Mars/Olympus"],
    [{ into: "/a/" }, "needs the option `data`"],
    [{ map: "42" }, '"map" must be a function'],
    [{ map: "async (row) => emit(row)" }, "not async"],
    [{ map: "row => row.n < 3 ? emit(1) : emit(1, 2)" }, "map failed on row 3: TypeError: A job cannot mix"],
    [{ map: "row => emit(row.m, 1)" }, "key given to emit is undefined"],
    [{ map: "row => emit(row.self = row)" }, "circular"],
    [{ reduce: "rows => { rows.length }" }, "reduce returned nothing"],
    [{ map: BY_PARITY, combine: "() => null.a" }, 'combine failed on the key "odd": TypeError'],
  ])("refuses %j", async ([job, message]) => {
    await expect(run(job)).rejects.toThrow(message);
  });

  test("fetches no faster than its results are taken, and can be aborted", async () => {
    let batches = 0;
    let isClosed = false;
    const endless: Driver = function* () {
      try {
        for (; ; batches++) yield { columns: [{ name: "text", type: "any" }], rows: [["x".repeat(100_000)]] };
      } finally {
        isClosed = true;
      }
    };
    const stop = new AbortController();
    let results = 0;
    const onResult = () => (++results < 200 ? undefined : stop.abort(new Error("enough")));
    await expect(run({}, { drivers: { count: endless }, onResult, signal: stop.signal })).rejects.toThrow(
      "enough",
    );
    expect(batches).toBeLessThan(240);
    expect(isClosed).toBe(true);
  });
});

describe("the command", () => {
  test("reads a job with a BOM and CRLF from standard input, and functions from files", async () => {
    const workspace = withSqlite(undefined, {
      "map.js":
        "\uFEFFconst twice = (n) => n * 2n;\r\nfunction map(row) {\r\n  console.log(row); emit('k', twice(row.n));\r\n}\r\n",
    });
    const running = workspace.start("mrsql", "-", "--jsonl");
    running.child.stdin.end(
      `\uFEFF{\r\n"driver": "${driver}", "query": "select :n as n",\r\n"params": {"n": 4611686018427387905}, "map": {"file": "map.js"}}\r\n`,
    );
    expect(await running.ended).toEqual({
      status: 0,
      stdout: '{"key":"k","value":[9223372036854775810]}\n',
      stderr: '{"n":4611686018427387905}\n',
    });
  });

  test.for<[Job, string[], RegExp]>([
    [
      { map: "function (row) {\n  if (row.n > 1) row.a.b;\n}" },
      [],
      /map failed on row 2: TypeError: .*\n {2}at job.json#map:2:/,
    ],
    [
      { map: "function (row) {\n\n  throw 'rot';\n}" },
      [],
      /map failed on row 1: rot\n {2}at job.json#map:3:/,
    ],
    [{ reduce: "function (rows) {\n  return +;\n}" }, [], /SyntaxError: .*\n {2}at job.json#reduce:2:11/],
    [{ map: "() => { for (;;); }" }, ["--time-limit", "1"], /XDMP-EXTIME: The time limit of 1 s/],
    [{ query: `select max(n) from (${countTo(1e15)})` }, ["--time-limit", "0.5"], /XDMP-EXTIME/],
    [{ driver: "sqlite:absent.db" }, [], /There is no SQLite file .*absent.db/],
    [{ driver: "sqlite:job.json" }, [], /COPPICE-SQL: .*not a database/],
    [{ query: "select * from broken" }, [], /Row 2, column "details": .*JSON/],
  ])("fails on %j", async ([job, flags, message]) => {
    const workspace = withSqlite(
      "create table broken (details json); insert into broken values ('1'), ('{')",
    );
    const ending = await runJob(workspace, { driver, query: countTo(3), ...job }, flags);
    expect(ending).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
    expect(readdirSync(workspace.path).sort()).toEqual(["job.json", "test.db"]);
  });

  test("names the place of bad JSON, but does not show it", async () => {
    const ending = await new Workspace({ "job.json": '{\n"driver": "x://u:secret@localhost",}' }).coppice(
      "mrsql",
      "job.json",
    );
    expect(ending).toMatchObject({ status: 1, stderr: expect.stringContaining("job.json:2:") });
    expect(ending.stderr).not.toContain("secret");
  });

  test("marks JSON Lines that were cut short, and ends quietly when its reader goes", async () => {
    const job: Job = { driver, query: countTo(1e12), output: "jsonl" };
    const stopped = startJob(withSqlite(), job);
    await until(() => expect(stopped.stdout).not.toBe(""));
    const { status, stdout } = await stopped.kill("SIGINT");
    expect([status, stdout.slice(0, 8), stdout.slice(-14)]).toEqual([130, '{"n":1}\n', "}\n[incomplete\n"]);

    const unread = startJob(withSqlite(), job);
    unread.child.stdout.destroy();
    expect(await unread.ended).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("documents", () => {
  test("are stored only by a job that succeeds, and replaced only when it says so", async () => {
    const workspace = withSqlite();
    const job = {
      driver,
      query: countTo(3),
      map: "row => emit(row.n > 1 ? 'a/\"b\"' : 'c', row.n)",
      into: "/sums",
    };
    const failing = { ...job, query: countTo(1e5), map: "row => emit(row.n < 9e4 ? row : null.a)" };
    expect(await runJob(workspace, failing)).toMatchObject({ status: 1 });
    expect(existsSync(workspace.data)).toBe(false);

    expect(JSON.parse((await runJob(workspace, job)).stdout)).toMatchObject({ created: 2 });
    const changed = { ...job, query: countTo(4) };
    expect(await runJob(workspace, changed)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Set "replace"'),
    });
    const replacing = await runJob(workspace, {
      ...changed,
      into: { directory: "/sums/", replace: true, collections: ["sums"] },
    });
    expect(JSON.parse(replacing.stdout)).toMatchObject({ created: 0 });
    expect(await workspace.query(`collection("sums")[xdmp:node-uri(.) = '/sums/a%2F"b".json']`)).toBe(
      "[2,3,4]",
    );
  });

  test("can be the rows", async () => {
    const workspace = new Workspace();
    const db = await workspace.open();
    const options = { data: workspace.data };
    await db.insert("/tree.xml", "<tree>\noak</tree>");
    expect(
      await run({ map: "row => emit({ n: BigInt(row.n) << 62n })", into: "/n/" }, options),
    ).toMatchObject({ created: 3 });
    const xquery = 'declare variable $last external; doc("/n/1.json"), /tree, map:entry("a", 1), $last';
    expect(await library.mrsql({ xquery, params: { last: "end" } }, options)).toEqual([
      { n: 1n << 62n },
      "<tree>\noak</tree>",
      { a: 1 },
      "end",
    ]);
    await expect(library.mrsql({ xquery: 'xdmp:document-delete("/tree.xml")' }, options)).rejects.toThrow(
      /update/i,
    );
  });
});
