import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { library, until, Workspace } from "../support/command.ts";
import { INCREMENT } from "../support/programs.ts";
import { findProgram, startPostgres } from "../support/sql-servers.ts";

const INDEX = { "range-element-index": [{ "scalar-type": "int", "namespace-uri": "", localname: "n" }] };
const USER = { "user-name": "ann", password: "a long secret", role: ["rest-reader"] };
const SUM = 'cts:sum-aggregate(cts:element-reference(xs:QName("n")))';
const numbers = (from: number, to: number) =>
  `for $n in ${from} to ${to} return xdmp:document-insert("/" || $n, <n>{ $n }</n>)`;

async function filled() {
  const workspace = new Workspace({}, {});
  const db = await workspace.open({ runTasks: "none" });
  await db.xquery(numbers(1, 2000));
  await db.configure([INDEX, USER]);
  return { workspace, db, at: (name: string) => join(workspace.path, name) };
}

async function openAt(data: string) {
  const db = await library.open(data);
  onTestFinished(() => db.close());
  return db;
}

function damage(file: string): void {
  const bytes = readFileSync(file);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(file, bytes);
}

test("a backup in the middle of a job restores with its queue paused, and the job then ends as it would have", async () => {
  const workspace = new Workspace({ "count.xqy": `xdmp:sleep(10), ${INCREMENT}` }, {});
  const db = await workspace.open();
  await db.insert("/tally.xml", "<tally>0</tally>");
  await db.xquery('(1 to 60) ! xdmp:spawn("count.xqy")', {}, { root: workspace.path });
  await until(async () => expect((await db.xquery("/tally > 3"))[0]).toBe(true));
  await db.xquery(
    `xdmp:spawn-function(function () { ${INCREMENT} }, <options xmlns="xdmp:eval"><update>true</update></options>)`,
  );
  const { tasks } = await db.backup(join(workspace.path, "backup"));
  await db.close();

  const elsewhere = (...args: string[]) => workspace.coppice(...args, "--data", "restored");
  expect(await elsewhere("restore", "backup")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("paused") as unknown,
  });
  const restored = await library.open(join(workspace.path, "restored"), { runTasks: "all" });
  onTestFinished(() => restored.close());
  expect(await restored.taskStatus()).toMatchObject({ paused: true });
  expect(await restored.xquery("xs:integer(/tally)")).toEqual([61 - tasks]);
  await restored.resumeTasks();
  await restored.waitForTasks();
  expect(await restored.xquery("xs:integer(/tally)")).toEqual([61]);
  expect(await elsewhere("check")).toMatchObject({ status: 0 });
});

test("a second backup writes only what is new, mends what is damaged, and is private", async () => {
  const { workspace, db, at } = await filled();
  const first = await db.backup(at("backup"));
  expect(first).toMatchObject({ documents: 2000, bytesWritten: first.bytes });
  await db.xquery(`${numbers(2001, 2001)}, xdmp:document-delete("/1")`);
  const second = JSON.parse((await workspace.coppice("backup", "backup", "--json")).stdout) as typeof first;
  expect(second.bytesWritten).toBe(second.bytes - first.bytes);
  expect(second.bytesWritten).toBeLessThan(first.bytes / 10);

  const packs = () => readdirSync(at("backup/packs")).map((name) => at(`backup/packs/${name}`));
  expect(
    [at("backup"), at("backup/catalog"), ...packs()].filter((path) => statSync(path).mode & 0o077),
  ).toEqual([]);
  const count = packs().length;
  damage(packs()[0]);
  await expect(library.restore(at("backup"), at("restored"))).rejects.toMatchObject({
    code: "COPPICE-CORRUPT",
  });
  expect(existsSync(at("restored"))).toBe(false);
  expect((await db.backup(at("backup"))).bytesWritten).toBeGreaterThan(0);
  expect(packs()).toHaveLength(count);

  await library.restore(at("backup"), at("restored"));
  const restored = await openAt(at("restored"));
  expect(await restored.xquery(`${SUM}, exists(xdmp:user("ann"))`)).toEqual([(2001 * 2002) / 2 - 1, true]);
});

test("a backup that is cut short leaves the last one whole, and the next tidies up", async () => {
  const { workspace, db, at } = await filled();
  await db.backup(at("backup"));
  await db.xquery(numbers(2001, 2100));
  // All that a later backup writes before it replaces the catalog.
  cpSync(at("backup"), at("later"), { recursive: true });
  await db.backup(at("later"));
  cpSync(at("later/packs"), at("backup/packs"), { recursive: true });
  workspace.write("backup/catalog.new", readFileSync(at("later/catalog")).subarray(0, 50));
  workspace.write("backup/lock", `${process.pid} ${hostname()}`);

  expect(await library.restore(at("backup"), at("restored"))).toMatchObject({ documents: 2000 });
  await expect(db.backup(at("backup"))).rejects.toThrow("Another backup is writing");
  const ending = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  await once(ending, "spawn");
  workspace.write("backup/lock", `${ending.pid} ${hostname()}`);
  setTimeout(() => ending.kill(), 100);
  expect(await db.backup(at("backup"))).toMatchObject({ documents: 2100 });
  expect(readdirSync(at("backup")).sort()).toEqual(["catalog", "packs"]);
  expect(readdirSync(at("backup/packs"))).toHaveLength(readdirSync(at("later/packs")).length);
});

test("neither a backup nor a restore overwrites anything unasked", async () => {
  const { workspace, db, at } = await filled();
  await db.backup(at("backup"));
  workspace.write("other/file.txt", "mine");
  await expect(db.backup(at("other"))).rejects.toThrow("neither empty nor a backup");
  await expect(library.restore(at("backup"), at("other"))).rejects.toThrow("not empty");
  await expect(library.restore(at("backup"), workspace.data)).rejects.toThrow("not empty");
  await expect(library.restore(at("other"), at("new"))).rejects.toThrow("no finished backup");
  await db.export(at("files"));
  await expect(library.restore(at("files"), at("new"))).rejects.toThrow("is an export");

  // Two copies go separate ways, and give the same numbers to different stands.
  await library.restore(at("backup"), at("copy"));
  const copy = await openAt(at("copy"));
  await db.xquery('xdmp:document-insert("/x", <n>1</n>)');
  await db.backup(at("backup"));
  await expect(copy.backup(at("backup"))).rejects.toThrow("a later state of this data");
  await copy.xquery('xdmp:document-insert("/x", <n>2</n>)');
  await copy.xquery('xdmp:document-insert("/y", <n>3</n>)');
  await expect(copy.backup(at("backup"))).rejects.toThrow("a later state of this data");
  await copy.backup(at("backup"), { replace: true });
  await library.restore(at("backup"), at("restored"));
  const restored = await openAt(at("restored"));
  expect(await restored.xquery('string(doc("/x"))')).toEqual(["2"]);

  // A copy may continue the backup that it came from, which is then its own.
  await restored.backup(at("backup"));
  for (const uri of "abcdef") await copy.insert(uri, "<a/>");
  await expect(copy.backup(at("backup"))).rejects.toThrow("of a restored copy");

  const fresh = await openAt(at("fresh"));
  await expect(library.restore(at("backup"), at("fresh"))).rejects.toThrow("Another process has");
  await expect(fresh.backup(at("backup"))).rejects.toThrow("a backup of other data");
  expect(await fresh.backup(at("backup"), { replace: true })).toMatchObject({ documents: 0 });
  damage(at("backup/catalog"));
  expect(await workspace.coppice("restore", "backup", "--dry-run")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("checksum") as unknown,
  });
});

test.skipIf(!findProgram("initdb") && !process.env.CI)(
  "a backup moves data from a folder to PostgreSQL and back",
  async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const { db, at } = await filled();
    await db.backup(at("backup"));
    const cluster = new Workspace({}, { postgres: postgres.url });
    expect(await cluster.coppice("restore", at("backup"))).toMatchObject({ status: 0 });
    expect(await cluster.coppice("restore", at("backup"))).toMatchObject({ status: 1 });
    await cluster.query(numbers(2001, 2001));
    rmSync(cluster.folder, { recursive: true, force: true });
    expect(await cluster.coppice("backup", at("backup"))).toMatchObject({ status: 0 });
    await library.restore(at("backup"), at("restored"));
    expect(await (await openAt(at("restored"))).xquery(SUM)).toEqual([(2001 * 2002) / 2]);
  },
);
