import { appendFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type Schema, Validator as SchemaValidator } from "@cfworker/json-schema";
import { DatabaseSync } from "@photostructure/sqlite";
import { Validator } from "@seriousme/openapi-schema-validator";
import { beforeAll, describe, expect, test } from "vitest";
import { PASSWORD, type Sent, sharedServer } from "../support/server.ts";

type Content = { content?: Record<string, { schema: Schema } | undefined> };
type Description = {
  paths: Record<
    string,
    Record<string, { requestBody?: Content; responses: Record<string, Content | undefined> }>
  >;
  components: { schemas: { Error: Schema } };
};
/* eslint-disable-next-line @typescript-eslint/no-explicit-any -- `call` checks it against the description */
type Answer = any;

const server = sharedServer({
  args: ["--root", "."],
  files: {
    "nap.xqy": "xdmp:sleep(600000)",
    "fail.xqy": "error(xs:QName('OOPS'))",
    "n.xqy": "declare variable $n external; $n",
  },
  configuration: [{ "role-name": "analyst", privilege: [{ "privilege-name": "coppice-mrsql" }] }],
  users: { watcher: ["manage-user"], analyst: ["analyst"] },
});
const PATIENCE = { timeout: 30_000 };

let description: Description;
beforeAll(async () => {
  description = (await (await server.fetch("/coppice/v1/openapi.json")).json()) as Description;
});

/** Every request that succeeds, and every answer, must be as the description says. */
async function call(path: string, sent: Sent = {}): Promise<Answer> {
  const response = await server.fetch(`/coppice/v1/${path}`, sent);
  const answer: unknown = await response.json();
  const plain = `/coppice/v1/${path.split("?")[0]}`;
  const template =
    plain in description.paths
      ? plain
      : Object.keys(description.paths).find((each) => each.startsWith(plain.replace(/[^/]+$/, "{")));
  const { requestBody, responses } = Object.values(description.paths[template as string])[0];
  const check = (value: unknown, schema: Schema | undefined) =>
    expect(new SchemaValidator(schema ?? false, "2020-12").validate(value).errors).toEqual([]);
  check(
    answer,
    response.ok
      ? responses[200]?.content?.["application/json"]?.schema
      : description.components.schemas.Error,
  );
  if (response.ok && sent.json) check(sent.json, requestBody?.content?.["application/json"]?.schema);
  return answer;
}

const refusal = async (path: string, sent?: Sent): Promise<string> => {
  const { statusCode, message } = (await call(path, sent)).errorResponse;
  return `${statusCode} ${message}`;
};

test("the description is valid OpenAPI", async () => {
  expect(await new Validator().validate(await call("openapi.json"))).toEqual({ valid: true });
  expect(await call("session", { json: { user: "watcher", password: PASSWORD } })).toMatchObject({
    isAdmin: false,
  });
  expect(await call("health")).toMatchObject({ status: "ok" });
});

test.each<[path: string, sent: Sent, expected: RegExp]>([
  ["tasks?state=done", {}, /^400.*state.*is none of: queued/],
  ["tasks?limit=0", {}, /^400.*limit must be a whole number from 1 to 1000/],
  ["tasks?after=x", {}, /^400.*`next`/],
  ["tasks/999999", {}, /^404/],
  ["tasks/cancel", { json: {} }, /^400.*"all": true/],
  ["tasks/cancel", { json: { id: 1 } }, /^400.*no property "id"/],
  ["tasks", { user: "watcher" }, /^403/],
  ["logs", { user: "watcher" }, /^403/],
  ["logs?after=x", {}, /^400.*`next`/],
  ["databases/none", {}, /^404/],
])("%s with %j gives %s", async (path, sent, expected) => {
  expect(await refusal(path, sent)).toMatch(expected);
});

describe("tasks", () => {
  test("one that runs shows in its slot, and can be cancelled", async () => {
    await server.query(
      "xdmp:spawn('/nap.xqy', (), <options xmlns='xdmp:eval'><priority>higher</priority></options>)",
    );
    await expect.poll(async () => (await call("tasks/status")).higher.running, PATIENCE).toBe(1);
    const { slots, active } = (await call("tasks/status")).higher;
    expect([slots, active.length, active[0].module]).toEqual([16, 1, expect.stringMatching(/nap.xqy$/)]);
    expect(await call(`tasks/${active[0].id}`)).toMatchObject({ state: "running", priority: "higher" });
    expect(await (await server.fetch("/manage/v2/requests")).text()).toContain(
      `<idref>${active[0].id}</idref>`,
    );
    expect(await call("tasks/cancel", { json: { ids: [active[0].id] } })).toEqual({ count: 1 });
    await expect.poll(async () => (await call("tasks/status")).higher.active, PATIENCE).toEqual([]);
  });

  test("one that failed is retried, and purged", async () => {
    const failures = async () => (await call("tasks?state=failed")).tasks;
    await server.query("xdmp:spawn('/fail.xqy')");
    await expect.poll(failures, PATIENCE).toMatchObject([{ error: { code: "OOPS" } }]);
    expect(await call("tasks/retry", { json: { module: "fail.xqy" } })).toEqual({ count: 1 });
    await expect.poll(failures, PATIENCE).toHaveLength(1);
    expect(await call("tasks/purge", { json: { all: true } })).toEqual({ count: 1 });
    expect(await failures()).toEqual([]);
  });

  test("pages have each task once, and a filter's pages are bounded", async () => {
    const spawn = (count: number) =>
      server.query(`for $n in 1 to ${count} return xdmp:spawn('/n.xqy', (xs:QName('n'), $n))`);
    const pagesOf = async (query: string, after = ""): Promise<Answer[][]> => {
      const { tasks, next } = await call(`tasks?${query}${after}`);
      return [tasks, ...(next ? await pagesOf(query, `&after=${next}`) : [])];
    };
    expect(await call("tasks/pause", { method: "POST" })).toEqual({ paused: true });
    for (const count of [4, 1, 3]) await spawn(count);
    const numbers = (await pagesOf("limit=3")).map((page) => page.map(({ variables }) => variables.n[0]));
    expect(numbers).toEqual([
      [1, 2, 3],
      [4, 1, 1],
      [2, 3],
    ]);

    await spawn(60_000);
    await server.query("xdmp:spawn('/fail.xqy')");
    expect((await pagesOf("module=fail.xqy")).map((page) => page.length)).toEqual([0, 1]);
    expect(await (await server.fetch("/coppice/v1/metrics")).text()).toContain(
      '\ncoppice_tasks_queued{priority="normal"} 60009\n',
    );
    expect(await call("tasks/cancel", { json: { all: true } })).toEqual({ count: 60_009 });
    expect(await call("tasks/resume", { method: "POST" })).toEqual({ paused: false });
  });
});

test("the log is followed from a cursor, filtered, and across a rotation", async () => {
  const file = join(server.data, "Logs/ErrorLog.txt");
  const messages = (page: Answer) => page.entries.map(({ message }: Answer) => message);
  const { next } = await call("logs");
  await server.query("xdmp:log('雪 one&#10;two'), xdmp:log('Careful', 'warning'), xdmp:log('three')");
  const first = await call(`logs?after=${next}&limit=2`);
  expect(first.entries).toMatchObject([{ level: "info", message: "雪 one\ntwo" }, { level: "warning" }]);
  expect(messages(await call("logs?limit=1"))).toEqual(["three"]);

  const lines = Array.from(
    { length: 20_000 },
    (_, n) => `2027-01-02 10:00:00.000 Info: entry ${n}\n2027-01-02 10:00:00.000 Info:+more\n`,
  );
  appendFileSync(file, lines.join(""));
  expect(messages(await call("logs?level=warning&text=CARE"))).toEqual(["Careful"]);
  expect(messages(await call("logs?text=999%0Amore&limit=1000"))).toHaveLength(20);

  renameSync(file, file.replace(".txt", "_1.txt"));
  await server.query("xdmp:log('three again')");
  const second = await call(`logs?after=${first.next}&text=three`);
  expect([messages(second), messages(await call(`logs?after=${second.next}`))]).toEqual([
    ["three"],
    ["three again"],
  ]);
});

test("a database shows its documents, stands and indexes, also as metrics", async () => {
  await server.query("for $n in 1 to 3 return xdmp:document-insert('/' || $n, <n>{$n}</n>)");
  await server.configure({ "range-element-index": [{ "scalar-type": "int", localname: "n" }] });
  const database = await call("databases/Documents", { user: "watcher" });
  expect(database).toMatchObject({
    documents: 3,
    stands: [{ documents: 3 }],
    indexes: [{ built: 1, definition: { localname: "n" } }],
  });
  expect(database.bytes).toBeGreaterThan(database.indexes[0].bytes);
  expect((await call("databases")).databases).toContainEqual(database);

  const metrics = await (await server.fetch("/coppice/v1/metrics")).text();
  expect(metrics).toContain('\ncoppice_database_documents{database="Documents"} 3\n');
  for (const line of metrics.trimEnd().split("\n"))
    expect(line).toMatch(/^(# HELP \w+ .+|# TYPE \w+ (gauge|counter)|\w+(\{\w+="\w+"\})? [\d.]+)$/);
});

describe("MR SQL", () => {
  const orders = { connection: "shop", query: "select city, total from orders where total > ?", params: [1] };

  beforeAll(async () => {
    const file = join(server.path, "shop.db");
    const shop = new DatabaseSync(file);
    shop.exec(
      "create table orders (city text, total int); insert into orders values ('Oslo', 1), ('Oslo', 2), ('Bern', 3), ('Oslo', 4)",
    );
    shop.close();
    await server.configure({ "connection-name": "shop", driver: `sqlite:${file}` });
  });

  test("a job runs on a named connection", async () => {
    expect(await call("mrsql/connections", { user: "analyst" })).toEqual({
      connections: [{ name: "shop", system: "sqlite" }],
    });
    const json = {
      ...orders,
      map: "(row) => emit(row.city, row.total)",
      reduce: "(city, totals) => totals.length",
    };
    expect(await call("mrsql/run", { json })).toEqual({ Oslo: 2, Bern: 1 });
    const lines = await server.fetch("/coppice/v1/mrsql/run", {
      user: "analyst",
      json: { ...orders, params: [3], output: "jsonl" },
    });
    expect(await lines.text()).toBe('{"city":"Oslo","total":4}\n');
  });

  test("a preview stops a query that has no end", async () => {
    const query =
      "with recursive all_numbers(n) as (select 1 union all select n + 1 from all_numbers) select n from all_numbers";
    expect(await call("mrsql/preview", { json: { connection: "shop", query, limit: 2 } })).toEqual({
      rows: [{ n: 1 }, { n: 2 }],
      more: true,
    });
  });

  test.each<[given: object, user: string, expected: RegExp]>([
    [{ driver: "sqlite:other.db" }, "admin", /^400.*cannot have "driver"/],
    [{ into: "/a/" }, "admin", /^400.*cannot have "into"/],
    [{ map: { file: "nap.xqy" } }, "admin", /^400.*"map" must be a string/],
    [{ connection: "other" }, "admin", /^404.*no connection "other"/],
    [{ query: "delete from orders", params: [] }, "admin", /^400.*only reads/],
    [{ map: "(row) => emit(row)" }, "analyst", /^403.*coppice-javascript/],
    [{}, "watcher", /^403/],
  ])("%j from %s gives %s", async (given, user, expected) => {
    expect(await refusal("mrsql/run", { user, json: { ...orders, ...given } })).toMatch(expected);
  });
});
