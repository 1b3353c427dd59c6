// Runs the original MR SQL job on three databases, and checks each value. Usage: check-stocks.ts SHARED SCRATCH
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import mysql from "mysql2/promise";
import pg from "pg";
import { startMariaDb, startPostgres } from "../test/support/sql-servers.ts";

const [shared, scratch] = process.argv.slice(2).map((folder) => resolve(folder));
const jobFile = join(shared, "seeds/programs/stocks-job.json");
const cli = join(import.meta.dirname, "../dist/cli.js");

execFileSync(process.execPath, [join(shared, "workloads/generate.mjs"), "stocks", scratch, "6400"]);
const script = readFileSync(join(scratch, "stocks.sql"), "utf8");

/** The odd days of March, read from the script's text. */
function expected(separator: string) {
  const prices = [...script.matchAll(/\((\d+), '(2009-03-\d[13579])', ([\d.]+), ([\d.]+)\)/g)];
  assert.ok(prices.length > 1000);
  const companies = Array.from(script.matchAll(/\((\d+), '([A-Z]+)', '(.*?)'\)/g), ([, id, symbol, name]) => {
    const days = prices
      .filter((price) => price[1] === id)
      .map(([, , day, open, close]) => [day.replaceAll("-", separator), [Number(open), Number(close)]]);
    return [symbol, { name, ...Object.fromEntries(days) }];
  });
  return Object.fromEntries(companies);
}

function check(name: string, separator: string, file: string, input?: string): void {
  for (const TZ of ["America/Los_Angeles", "Asia/Tokyo"]) {
    const output = execFileSync(process.execPath, [cli, "mrsql", file], {
      input,
      env: { TZ },
      encoding: "utf8",
    });
    assert.deepEqual(JSON.parse(output), expected(separator));
    console.log(`ok: ${name} under TZ=${TZ}`);
  }
}

function checkServer(name: string, driver: string): void {
  check(name, "-", "-", JSON.stringify({ ...JSON.parse(readFileSync(jobFile, "utf8")), driver }));
}

// SQLite compares dates as text, so they are spelled as in the query. The job looks for its database beside itself.
const sqlite = new DatabaseSync(join(scratch, "stocks.db"));
sqlite.exec(script.replace(/'(\d{4})-(\d\d)-(\d\d)'/g, "'$1/$2/$3'"));
sqlite.close();
symlinkSync(jobFile, join(scratch, "job.json"));
check("SQLite", "/", join(scratch, "job.json"));

const postgres = await startPostgres();
try {
  const client = new pg.Client(postgres.url);
  await client.connect();
  await client.query(script).finally(() => client.end());
  checkServer("PostgreSQL", postgres.url);
} finally {
  await postgres.stop();
}

const mariadb = await startMariaDb();
try {
  const connection = await mysql.createConnection({ uri: mariadb.url, multipleStatements: true });
  await connection.query(script).finally(() => connection.end());
  checkServer("MariaDB", mariadb.url);
} finally {
  await mariadb.stop();
}
