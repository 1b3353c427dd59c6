import { DatabaseSync } from "@photostructure/sqlite";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import mysql from "mysql2/promise";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import type { Job } from "../../src/index.ts";
import { library, until, Workspace } from "../support/command.ts";
import {
  findProgram,
  PASSWORD,
  type SqlServer,
  startMariaDb,
  startPostgres,
} from "../support/sql-servers.ts";
import { countTo, runJob, startJob } from "./support.ts";

const AWKWARD_TEXT = 'Zoë\'s "oak" 🌳, {felled}\n';

const tables = (types: { moment: string; bytes: string }, bytes: string) => `
  create table sample (id integer, day date, moment ${types.moment}, clock time, big bigint, price numeric(10, 2),
    ratio double precision, flag boolean, label varchar(40), details json, data ${types.bytes});
  insert into sample values
    (1, '2009-03-02', '2009-03-02 23:30:00.120', '08:05:00', 4611686018427387905, -12.5, 1e20, true,
      '${AWKWARD_TEXT.replace("'", "''")}', '{"ids": [9007199254740993, 1.5], "__proto__": "x"}', ${bytes}),
    (2, '2009-03-03', '2009-03-03 00:00:00', '00:00:00', -7, 3, 0.1, false, '', '"text"', null),
    (3, null, null, null, null, null, null, null, null, null, null);`;

const SAMPLE = [
  {
    id: 1,
    day: "2009-03-02",
    moment: "2009-03-02T23:30:00.12",
    clock: "08:05:00",
    big: 4611686018427387905n,
    price: -12.5,
    ratio: "number 100000000000000000000",
    flag: true,
    label: AWKWARD_TEXT,
    details: { ids: [9007199254740993n, 1.5], ["__proto__"]: "x" },
    data: "AP8Q",
  },
  {
    id: 2,
    day: "2009-03-03",
    moment: "2009-03-03T00:00:00",
    clock: "00:00:00",
    big: -7,
    price: 3,
    ratio: "number 0.1",
    flag: false,
    label: "",
    details: "text",
    data: null,
  },
  {
    id: 3,
    day: null,
    moment: null,
    clock: null,
    big: null,
    price: null,
    ratio: "object null",
    flag: null,
    label: null,
    details: null,
    data: null,
  },
];

async function postgresQuery(url: string, sql: string): Promise<unknown[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

interface System {
  readonly name: string;
  readonly program?: string;
  readonly start: () => Promise<Omit<SqlServer, "port">>;
  readonly placeholders: readonly string[];
  readonly countTo: (last: number) => string;
  /** Expressions, and the values that they must give. */
  readonly own: readonly (readonly [string, unknown])[];
  readonly ownTable?: string;
  readonly writes: readonly string[];
}

const SYSTEMS: System[] = [
  {
    name: "SQLite",
    start() {
      const folder = mkdtempSync(join(tmpdir(), "coppice-test-"));
      const database = new DatabaseSync(join(folder, "test.db"));
      database.exec(tables({ moment: "datetime", bytes: "blob" }, "x'00ff10'"));
      database.close();
      return Promise.resolve({
        url: `sqlite:${folder}/test.db`,
        stop: async () => rmSync(folder, { recursive: true }),
      });
    },
    placeholders: ["?", "?"],
    countTo,
    own: [
      ["'a;?:b'", "a;?:b"],
      ["1.0 / 4", 0.25],
    ],
    writes: ["vacuum into 'copy.db'"],
  },
  {
    name: "PostgreSQL",
    program: "postgres",
    async start() {
      const server = await startPostgres();
      await postgresQuery(server.url, tables({ moment: "timestamp", bytes: "bytea" }, "'\\x00ff10'"));
      await postgresQuery(
        server.url,
        "alter role coppice set datestyle = 'German'; alter role coppice set timezone = 'Asia/Kolkata'",
      );
      return server;
    },
    placeholders: ["$1", "$2"],
    countTo: (last) => `select generate_series(1, ${last}) as n`,
    own: [
      ["timestamptz '2009-03-02 01:00:00+09'", "2009-03-01T16:00:00Z"],
      ["0.1::real", 0.1],
      ["12345678901234567890.00", 12345678901234567890n],
      ["0.25000000000000000000", 0.25],
      [
        "array[[1, null], [3, 9007199254740993]]",
        [
          [1, null],
          [3, 9007199254740993n],
        ],
      ],
      [`array['NULL', 'a,"b\\', '', '{', null]`, ["NULL", 'a,"b\\', "", "{", null]],
      [`array['{"a": true}'::jsonb]`, [{ a: true }]],
      ["array['\\x01'::bytea]", ["AQ=="]],
      ["array[true, false]", [true, false]],
      ["interval '90 minutes'", "PT1H30M"],
      ["repeat('é', 200000)", "é".repeat(200_000)],
    ],
    writes: [
      "with gone as (delete from sample returning id) select * from gone",
      "commit; delete from sample",
    ],
  },
  {
    name: "MariaDB",
    program: "mariadbd",
    async start() {
      const server = await startMariaDb();
      const connection = await mysql.createConnection({ uri: server.url, multipleStatements: true });
      await connection.query(`${tables({ moment: "datetime(6)", bytes: "blob" }, "x'00ff10'")}
        set time_zone = '+09:00'; set global time_zone = '+05:30';
        create table extra (zoned timestamp, single float, bits bit(12), huge bigint unsigned);
        insert into extra values ('2009-03-02 01:00:00', 0.1, 513, 18446744073709551615)`);
      await connection.end();
      return server;
    },
    placeholders: ["?", "?"],
    countTo: (last) => `select seq as n from seq_1_to_${last}`,
    own: [
      ["zoned", "2009-03-01T16:00:00Z"],
      ["single", 0.1],
      ["bits", 513],
      ["(select bits from extra)", 513],
      ["huge", 18446744073709551615n],
      ["12345678901234567890.00", 12345678901234567890n],
    ],
    ownTable: "extra",
    writes: ["select 1 into outfile 'copy.txt'"],
  },
];

/** A way to the server that closes once it has passed on this many bytes of answers. */
async function breakingUrl(url: string, bytes: number): Promise<string> {
  const target = new URL(url);
  const port = Number(target.port);
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    for (const socket of [client, server]) socket.on("error", () => {});
    client.pipe(server).pipe(client);
    server.on("data", () => {
      if (server.bytesRead < bytes) return;
      server.destroy();
      client.end();
    });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  await once(proxy, "listening");
  target.port = String((proxy.address() as AddressInfo).port);
  return target.href;
}

describe.each(SYSTEMS)(
  "$name",
  ({ name, program, start, placeholders, countTo, own, ownTable = "sample limit 1", writes }) => {
    const isMissing = program !== undefined && !findProgram(program) && process.env.CI !== "true";
    let driver: string;
    let stop: (() => Promise<void>) | undefined;
    beforeAll(async () => void (isMissing || ({ url: driver, stop } = await start())));
    beforeEach(({ skip }) => skip(isMissing, `${program} is not installed`));
    afterAll(() => stop?.());

    const run = (query: string, job: Job = {}) => library.mrsql({ driver, query, ...job });

    test("gives the same rows as the others", async () => {
      const map = "row => emit({ ...row, ratio: `${typeof row.ratio} ${row.ratio}` })";
      expect(await run("select * from sample order by id", { map })).toEqual(SAMPLE);
    });

    test("converts the types of its own", async () => {
      const [row] = (await run(
        `select ${own.map(([sql], index) => `${sql} as c${index}`).join()} from ${ownTable}`,
      )) as object[];
      expect(Object.values(row)).toEqual(own.map(([, value]) => value));
    });

    test.each(["America/Los_Angeles", "Asia/Tokyo"])("prints the same under TZ=%s", async (TZ) => {
      const query = "select day, moment, big from sample where id = 1";
      const map = "row => emit([new Date(row.day).getDate(), new Date(row.moment), row.big])";
      expect(await runJob(new Workspace(), { driver, query, map }, [], { TZ })).toEqual({
        status: 0,
        stdout: '[\n[2,"2009-03-02T23:30:00.120Z",4611686018427387905]\n]\n',
        stderr: "",
      });
    });

    test("binds parameters, and can give decimals as strings", async () => {
      const query = `select id, price from sample where big = ${placeholders[0]} or label = ${placeholders[1]}`;
      const params = [4611686018427387905n, "' or ''='"];
      expect(await run(query, { params, decimals: "string" })).toEqual([{ id: 1, price: "-12.50" }]);
    });

    test("keeps many rows in order, and a column named __proto__", async () => {
      const query = `select n as __proto__ from (${countTo(30_000)}) numbers`;
      const rows = (await run(query)) as object[];
      expect(rows.map((row) => Object.entries(row).join())).toEqual(
        rows.map((_, index) => `__proto__,${index + 1}`),
      );
      expect(rows).toHaveLength(30_000);
    });

    test.each([
      ["select 'oak' as kind, 'ash' as kind", 'two columns named "kind"'],
      ["select 1 as kind, 2 as kind from sample where id < 0", 'two columns named "kind"'],
      ["select * from absent", "absent"],
      [`select * from sample where id = ${placeholders[0]}`, /param/],
    ])("refuses %s", async (query, message) => {
      await expect(run(query)).rejects.toThrow(message);
    });

    test("only reads", async () => {
      for (const query of [
        "delete from sample returning id",
        "drop table sample",
        "select 1; delete from sample",
        ...writes,
      ]) {
        await expect(run(query), query).rejects.toMatchObject({ code: "COPPICE-SQL" });
      }
      expect(await run("select count(*) as n from sample")).toEqual([{ n: 3 }]);
    });

    test("stops fetching when map fails", async () => {
      const map = "row => {\n  if (row.n === 7000) throw new Error('rot');\n}";
      const query = countTo(2e9);
      await expect(run(query, { map })).rejects.toMatchObject({
        message: "map failed on row 7000: Error: rot",
        location: { line: 2 },
      });
    });

    if (program === undefined) return;

    test("names a decimal that a double would change", async () => {
      const query = `select case when n = 9000 then 0.12345678901234567891 else 1.5 end as share from (${countTo(9000)}) numbers`;
      await expect(run(query)).rejects.toThrow('Row 9000, column "share": a double would change');
      const reduce = "rows => rows.at(-1).share";
      expect(await run(query, { reduce, decimals: "nearest" })).toBe(0.12345678901234568);
    });

    test("takes the password from the environment, and never shows one", async () => {
      const job = {
        driver: driver.replace(`:${PASSWORD}`, ""),
        query: "select 1 as one",
        passwordEnv: "SECRET",
      };
      expect(await runJob(new Workspace(), job, [], { SECRET: PASSWORD })).toMatchObject({ status: 0 });
      const ending = await runJob(new Workspace(), {
        driver: driver.replace(PASSWORD, "wrong-one"),
        query: job.query,
      });
      expect(ending).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringMatching(/^COPPICE-SQL: .*password/),
      });
      expect(ending.stderr).not.toContain("wrong-one");
      const without = await runJob(new Workspace(), { ...job, passwordEnv: undefined });
      expect(without.stderr).toMatch(/wants a password|using password: NO/);
    });

    test("fails when the connection is lost midway", async () => {
      const job = { driver: await breakingUrl(driver, 1_500_000), query: countTo(1e8) };
      const { status, stdout, stderr } = await runJob(new Workspace(), job);
      expect(status).toBe(1);
      expect(stderr).toMatch(/^COPPICE-SQL: The query failed after row \d+: Connection/);
      // The connection can break before the evaluator has started.
      expect(stdout).toMatch(/^(\[\n\{"n":1\},|$)/);
      expect(() => JSON.parse(stdout)).toThrow();
    });

    if (name !== "PostgreSQL") return;

    test("does not run a statement that returns no rows", async () => {
      // COPY writes in a read-only transaction too. This path is in the server's own folder.
      const [{ folder }] = (await run("select current_setting('data_directory') as folder")) as [
        { folder: string },
      ];
      await expect(run(`copy sample to '${folder}/copy.txt'`)).rejects.toThrow("A job only reads");
      expect(existsSync(join(folder, "copy.txt"))).toBe(false);
    });

    test("leaves no query running after Ctrl-C", async () => {
      const sleepers = () =>
        postgresQuery(driver, "select 1 from pg_stat_activity where wait_event = 'PgSleep'");
      const running = startJob(new Workspace(), { driver, query: "select pg_sleep(600)" });
      await until(async () => expect(await sleepers()).toHaveLength(1));
      expect(await running.kill("SIGINT")).toMatchObject({ status: 130, stdout: "" });
      await until(async () => expect(await sleepers()).toEqual([]));
    });
  },
);
