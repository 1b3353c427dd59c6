// Three hosts give out toys and move money, while they are killed and paused and both servers crash.
// Arguments: [ROUNDS] [KIDS]. A round has one fault of each kind, and takes about half a minute.
import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import pg from "pg";
import { coppiceCommand } from "../bench/coppice.ts";
import { measure } from "../bench/measure.ts";
import type * as Library from "../src/index.ts";
import { S3_KEYS, startObjectStore } from "../test/support/object-store.ts";
import { startPostgres } from "../test/support/sql-servers.ts";

const { open } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof Library;

const [rounds = 10, kids = 10_000 * rounds] = process.argv.slice(2).map(Number);
const ACCOUNTS = 12;
const BALANCE = 1000;
const LEASE_SECONDS = 3;
const BATCH = 200;
/** Makes the job last about as long as the faults do. */
const PAUSE_SECONDS = (rounds * 25) / ((kids * 0.75) / BATCH);

/** Each kid also gets a short task, and one in ten of those writes a document at a new URI. */
const SANTA = `
  let $waiting := (/kid[nice][not(toy)])[1 to ${BATCH}]
  where $waiting
  return (
    for $kid in $waiting return xdmp:node-insert-child($kid, <toy>{ xdmp:random(99) }</toy>),
    for $kid in $waiting return xdmp:spawn("thank.xqy", map:entry("kid", xdmp:node-uri($kid))),
    xdmp:spawn("santa.xqy", (), map:entry("delay", ${PAUSE_SECONDS.toFixed(3)} * 2))
  )`;
const THANK = `declare variable $kid external;
  if (ends-with($kid, "1.xml")) then xdmp:document-insert("/thanks/" || xdmp:random(), <thanks>{ $kid }</thanks>) else ()`;
const CREATE_KIDS = `declare variable $first external; declare variable $last external;
  for $n in xs:integer($first) to xs:integer($last)
  let $letter := <letter>{ (1 to 8) ! xdmp:random() }</letter>
  return xdmp:document-insert("/kids/" || $n || ".xml", <kid>{ if ($n mod 4) then <nice/> else (), $letter }</kid>)`;

const root = mkdtempSync(join(tmpdir(), "coppice-faults-"));
const [postgres, objects] = await Promise.all([startPostgres(), startObjectStore()]);
// The cache is so small that stands are fetched again and again.
const settings = {
  COPPICE_LEASE_SECONDS: LEASE_SECONDS,
  COPPICE_CACHE_MEGABYTES: 2,
  COPPICE_UPLOAD_KILOBYTES: 16,
};
Object.assign(process.env, S3_KEYS, settings, { COPPICE_HOST_FOLDER: root });
const acknowledged: string[] = [];
const refused: string[] = [];
const totals: string[] = [];
const hosts: ChildProcessWithoutNullStreams[] = [];
const endings: Promise<unknown>[] = [];

function startHost(index: number): void {
  const script = join(import.meta.dirname, "cluster-host.ts");
  const host = (hosts[index] = spawn(process.execPath, [
    ...process.execArgv,
    script,
    postgres.url,
    String(ACCOUNTS),
  ]));
  host.stderr.pipe(process.stderr, { end: false });
  createInterface(host.stdout).on("line", (line) => {
    const [kind, value] = line.split(" ");
    ({ acknowledged, refused, total: totals })[kind]?.push(value);
  });
  const ending = once(host, "close").then(([status, signal]) =>
    assert(status === 0 || signal === "SIGKILL", "A host failed"),
  );
  endings.push(ending);
}

async function pause(index: number, leases: number): Promise<void> {
  hosts[index].kill("SIGSTOP");
  await delay(leases * LEASE_SECONDS * 1000);
  hosts[index].kill("SIGCONT");
}

const FAULTS: Record<string, (index: number) => unknown> = {
  "a host is killed": (index) => (hosts[index].kill("SIGKILL"), startHost(index)),
  "a host is paused beyond its lease": (index) => pause(index, 2),
  "PostgreSQL crashes": () => postgres.restart(),
  "a host is paused within its lease": (index) => pause(index, 0.3),
  "the object store crashes": () => objects.restart(),
};

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 120_000; !(await holds()); await delay(100))
    assert(Date.now() < deadline, what);
}

/** So that each fault meets hosts at work. */
async function progress(): Promise<void> {
  const target = acknowledged.length + 30;
  await until("The transfers have stalled", () => acknowledged.length >= target);
  await delay(Math.random() * 2000);
}

async function prepare(): Promise<void> {
  writeFileSync(join(root, "santa.xqy"), SANTA);
  writeFileSync(join(root, "thank.xqy"), THANK);
  const db = await open(postgres.url, { blobs: objects.urlOf("faults"), runTasks: "none" });
  for (let first = 1; first <= kids; first += 5000)
    await db.xquery(CREATE_KIDS, { first, last: Math.min(first + 4999, kids) });
  await db.xquery(
    `(0 to ${ACCOUNTS - 1}) ! xdmp:document-insert("/accounts/" || . || ".xml", <account>${BALANCE}</account>)`,
  );
  // Three hosts share one machine here.
  await db.configure({ threads: 3 });
  // Two chains compete for the same kids.
  await db.xquery('(1 to 2) ! xdmp:spawn("santa.xqy")', {}, { root });
  await db.close();
}

async function verify(db: Library.Database): Promise<void> {
  const nice = kids - Math.floor(kids / 4);
  assert.deepEqual(await db.xquery("count(/kid[nice][count(toy) = 1]), count(/kid/toy)"), [nice, nice]);
  const thanked = Math.ceil(kids / 10);
  assert.deepEqual(await db.xquery("count(/thanks), count(distinct-values(/thanks))"), [thanked, thanked]);
  assert.deepEqual([...new Set(totals)], [String(ACCOUNTS * BALANCE)]);
  const ids = await db.xquery("/transfer/@id/string()");
  const applied = new Set(ids);
  assert.equal(applied.size, ids.length, "A transfer was applied twice");
  assert.deepEqual(
    acknowledged.filter((id) => !applied.has(id)),
    [],
  );
  assert.deepEqual(
    refused.filter((id) => applied.has(id)),
    [],
  );
  const wrong = `for $account in /account let $uri := xdmp:node-uri($account)
    where $account != ${BALANCE} + count(/transfer[@to = $uri]) - count(/transfer[@from = $uri]) return $uri`;
  assert.deepEqual(await db.xquery(wrong), []);
}

/** The bucket must hold just the objects of the blobs, and those must be just the parts of the stands. */
async function verifyNoOrphans(db: Library.Database): Promise<void> {
  const client = new pg.Client(postgres.url).on("error", () => {});
  await client.connect();
  await until("Orphans are left", async () => {
    // Garbage goes with a write.
    await db.resumeTasks();
    const { databases } = JSON.parse((await measure(coppiceCommand(postgres.url, "check", "--json"))).output);
    const { rows } = await client.query(
      "select count(distinct object)::int, sum(size)::float8 from coppice.blobs",
    );
    return (
      rows[0].count === (await objects.list("faults")).length && rows[0].sum === databases.Documents.bytes
    );
  });
  await client.end();
}

try {
  await prepare();
  [0, 1, 2].forEach(startHost);
  for (let round = 0, index = 0; round < rounds; round++) {
    for (const [name, fault] of Object.entries(FAULTS)) {
      await progress();
      console.log(`${acknowledged.length} transfers: ${name}`);
      await fault(index++ % hosts.length);
    }
  }
  await progress();
  for (const host of hosts) host.stdin.end();
  await Promise.all(endings);
  const db = await open(postgres.url, { runTasks: "all" });
  await db.waitForTasks();
  assert.equal((await db.taskStatus()).normal.failed, 0);
  await verify(db);
  await verifyNoOrphans(db);
  await db.close();
  console.log(
    `${kids} kids, ${acknowledged.length} transfers, ${refused.length} deadlocks, ${totals.length} totals: all as they must be`,
  );
} finally {
  for (const host of hosts) host.kill("SIGKILL");
  await Promise.all([postgres.stop(), objects.stop()]);
  rmSync(root, { recursive: true, force: true });
}
