import { existsSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { open as openLmdb } from "lmdb";
import { expect, onTestFinished, test } from "vitest";
import { segmentBlobs } from "../../src/database/stand/layout.ts";
import { storeFile } from "../../src/store/folder.ts";
import { openStore, openStoreReader } from "../../src/store/lmdb-store.ts";
import { Workspace } from "../support/command.ts";
import { IN_FOLDERS } from "../support/places.ts";

/** Random numbers do not compress. */
const FILL = `for $n in 1 to 2000 return xdmp:document-insert("/" || $n || ".xml",
  <r n="{$n}">{(1 to 40) ! xdmp:random()}</r>)`;
const SUM = "sum(/r/@n)";

async function filled(deleted: string) {
  const workspace = new Workspace();
  const db = await workspace.open();
  await db.configure({
    "range-element-attribute-index": [{ "scalar-type": "int", "parent-localname": "r", localname: "n" }],
  });
  await db.xquery(`${FILL}; /r[${deleted}] ! xdmp:document-delete(base-uri(.))`);
  return { workspace, db, file: join(workspace.folder, "store.mdb") };
}

test("compact frees the space of deleted documents, while the folder's owner reads and writes", async () => {
  const { workspace, db, file } = await filled("@n mod 5 = 0");
  const [sum] = await db.xquery<number>(SUM);
  const compacting = workspace.start("compact", "--json");
  let added = 0;
  do {
    await db.insert(`/new/${++added}.xml`, '<r n="1"/>');
    expect(await db.xquery(SUM)).toEqual([sum + added]);
  } while (compacting.child.exitCode === null);
  const ending = await compacting.ended;
  expect(ending).toMatchObject({ status: 0, stderr: "" });
  expect(JSON.parse(ending.stdout)).toMatchObject({ documentsRemoved: 400 });

  await db.xquery("/r[@n > 100] ! xdmp:document-delete(base-uri(.))");
  const { bytesBefore, bytesAfter } = await db.compact();
  expect(bytesAfter).toBeLessThan(bytesBefore / 3);
  if (IN_FOLDERS) expect(statSync(file)).toMatchObject({ size: bytesAfter, mode: 0o100600 });
  await db.insert("/last.xml", '<r n="1"/>');
  expect(await db.xquery(SUM)).toEqual([4000 + added + 1]);
  await db.close();
  expect((await workspace.coppice("compact")).stdout).toMatch(/^Removed 0 deleted documents, and freed/);
  expect(await workspace.query(SUM)).toBe(String(4000 + added + 1));
});

test("compact waits for a query that still reads the deleted documents", async () => {
  const { db } = await filled("false()");
  const reading = db.xquery(`xdmp:spawn-function(function () { /r ! xdmp:document-delete(base-uri(.)) },
    map:entry("update", "true")), xdmp:sleep(2000), count(/r)`);
  await expect.poll(() => db.xquery("count(/r)"), { timeout: 60_000 }).toEqual([0]);
  const { bytesBefore, bytesAfter } = await db.compact();
  expect(bytesAfter).toBeLessThanOrEqual(IN_FOLDERS ? bytesBefore / 3 : 0);
  expect(await reading).toEqual([2000]);
});

test.runIf(IN_FOLDERS)(
  "a compact that is killed as it copies loses nothing, and leaves nothing",
  async () => {
    const { workspace, db, file } = await filled("@n > 1000");
    await db.close();
    const compacting = workspace.start("compact");
    const watcher = watch(workspace.folder, (_, name) => name === "store.mdb.new" && void compacting.kill());
    await compacting.ended.finally(() => watcher.close());
    expect(await workspace.query(SUM)).toBe("500500");
    expect(existsSync(`${file}.new`)).toBe(false);
  },
);

test.runIf(IN_FOLDERS)(
  "a reader follows the store into its smaller file, which can free much at once",
  async () => {
    const { folder } = new Workspace();
    const store = openStore(folder);
    onTestFinished(() => store.close());
    store.claim(undefined, "test");
    const keys = segmentBlobs(1, 600);
    await store.write({ blobs: keys.map((key) => ({ key, bytes: Buffer.alloc(9000) })) });
    const reader = openStoreReader(folder);
    onTestFinished(() => reader.close());
    await store.shrink();
    // Without a list of free pages the next write would crash, though only now and then.
    const copy = openLmdb({ path: storeFile(folder), noSubdir: true, readOnly: true });
    onTestFinished(() => copy.close());
    expect(copy.getStats()).toMatchObject({ free: { entryCount: 1 } });
    await store.write({ removeBlobs: keys });
    expect(reader.readBlob(keys[0])).toBeUndefined();
  },
);

test("a merge that one command gives up is finished by the next that writes", async () => {
  const { workspace, db } = await filled("@n > 500");
  await db.close();
  await workspace.query('xdmp:document-insert("/next.xml", <next/>)');
  expect(await (await workspace.open()).compact()).toMatchObject({ documentsRemoved: 0 });
});
