import { open } from "lmdb";
import { afterEach, beforeEach, expect, test } from "vitest";
import { chooseMerge } from "../../src/database/commit/merge-policy.ts";
import { cleared } from "../../src/database/config/configuration.ts";
import { Import } from "../../src/database/import.ts";
import { NO_METADATA } from "../../src/database/metadata.ts";
import { parseDocument, parseInto } from "../../src/formats/parse.ts";
import { serializeNode } from "../../src/formats/serialize/node.ts";
import { EVERYTHING } from "../../src/index/query.ts";
import { storeFile } from "../../src/store/folder.ts";
import { openStore } from "../../src/store/lmdb-store.ts";
import { TestDatabase } from "./harness.ts";

let database;
beforeEach(() => void (database = new TestDatabase()));
afterEach(() => database.destroy());

const put =
  (uri, xml = "<a/>") =>
  (transaction) =>
    transaction.insert(uri, parseDocument(xml, "xml"));
const allUris = () =>
  database.read((transaction) => Array.from(transaction.search(EVERYTHING).documents(), ({ uri }) => uri));

async function withRawStore(use) {
  await database.store.close();
  const raw = open({
    path: storeFile(database.folder),
    noSubdir: true,
    encoding: "binary",
    useVersions: true,
  });
  await use(raw);
  await raw.close();
}

test("an update conflicts when a document that it scanned has changed", async () => {
  await database.update(put("/read.xml"));
  const { transaction, commit } = database.begin();
  transaction.search(EVERYTHING).next();
  put("/other.xml")(transaction);
  await database.update(put("/read.xml", "<b/>"));
  expect(await commit()).toBe(false);
  expect(allUris()).toEqual(["/read.xml"]);
});

test("a lock keeps other writers out until it is released", async () => {
  const loser = database.begin();
  put("/hot.xml")(loser.transaction);
  const lock = database.committer.lock(loser.transaction.prepare(), "loser");
  expect(await database.update(put("/hot.xml"))).toBe(false);
  expect(await database.update(put("/cold.xml"))).toBe(true);
  expect(await loser.commit("loser")).toBe(true);
  lock.release();
  expect(await database.update(put("/hot.xml"))).toBe(true);
});

test("commits made together share one entry of the log", async () => {
  await Promise.all([1, 2, 3].map((n) => database.update(put(`/${n}.xml`))));
  expect(database.read(({ snapshot }) => snapshot.position)).toBe(1);
});

test("many commits leave few stands and a short log, with documents in the order written", async () => {
  const uris = Array.from({ length: 600 }, (_, n) => `/${n}.xml`);
  for (const uri of uris) {
    await database.update(put(uri));
    await database.mergeAll();
  }
  await database.reopen();
  expect(allUris()).toEqual(uris);
  expect(database.check().stands).toBeLessThan(20);
  expect(database.store.readEntry(1)).toBeUndefined();
});

test("a document that is rewritten again and again leaves one stand", async () => {
  for (let n = 0; n < 20; n++) await database.update(put("/counter.xml", `<n>${n}</n>`));
  expect(database.check()).toMatchObject({ stands: 1, documents: 1 });
});

test("clearing a database outdates the work under way, and frees every blob", async () => {
  const large = (n) => put(`/${n}.xml`, `<a><n>${n}</n>${"<b>text</b>".repeat(20_000)}</a>`);
  const index = (localname) => ({ "scalar-type": "int", localname });
  await database.configure({ "range-element-index": [index("n")] });
  let merge;
  // Until a stand keeps the blocks of earlier ones, and another merge is due.
  for (let n = 0; !merge; n++) {
    await database.update(large(n));
    const sharesBlocks = database.read(({ snapshot }) => snapshot.states.some((stand) => stand.sharesBlocks));
    if (sharesBlocks) merge = await database.startMerge();
    else await database.mergeAll();
  }
  await database.update(put("/small.xml"));
  const late = database.begin();
  put("/0.xml")(late.transaction);
  await database.configure({ "range-element-index": [index("n"), index("m")] });
  const build = database.startBuild();

  await database.update((transaction) =>
    transaction.configure(cleared(transaction.configuration, "Documents")),
  );
  expect(await late.commit()).toBe(false);
  await Promise.all([merge.publish(), build.publish()]);
  await database.reopen();
  expect(allUris()).toEqual([]);
  await database.committer.collectGarbage();
  await withRawStore((raw) => expect([...raw.getKeys()].filter(([kind]) => kind === "blob")).toEqual([]));
  database.open();
});

test("a flipped byte is reported, and never returned as data", async () => {
  await database.update(put("/a.xml", "<a>precious</a>"));
  await withRawStore((raw) => {
    const blob = raw.getBinary(["blob", 1, 0]);
    blob[blob.indexOf("precious")] ^= 1;
    return raw.put(["blob", 1, 0], blob);
  });
  database.open();
  expect(() => database.read((transaction) => transaction.doc("/a.xml"))).toThrow("fails its checksum");
  expect(database.check().problems).toEqual([
    expect.stringContaining("part 0 of segment 1 fails its checksum"),
  ]);
});

test("a store of a later format is refused", async () => {
  await withRawStore((raw) => raw.put(["format"], Buffer.from("2")));
  expect(() => openStore(database.folder)).toThrow("is in storage format 2");
});

test("an owner that was replaced can commit nothing", async () => {
  const { transaction, commit } = database.begin();
  put("/a.xml")(transaction);
  const successor = openStore(database.folder);
  const owner = successor.owner();
  expect(successor.claim(owner, "successor")).toBe(true);
  expect(successor.claim(owner, "latecomer")).toBe(false);
  await expect(commit()).rejects.toThrow("has taken over");
  await successor.close();
  await database.reopen(false);
  expect(allUris()).toEqual([]);
});

test.each(["count", "exists"])(
  "an update conflicts when a document behind its %s has changed",
  async (purpose) => {
    await database.update(put("/counted.xml"));
    const { transaction, commit } = database.begin();
    expect(transaction.partition(EVERYTHING, purpose).sure).toBe(1);
    put("/other.xml")(transaction);
    await database.update((other) => other.delete("/counted.xml"));
    expect(await commit()).toBe(false);
  },
);

test.each([
  ["has changed", "/counted.xml", true],
  ["is as it was", "/other.xml", false],
])(
  "a count of an earlier snapshot outdates an update only if its document %s",
  async (_, uri, isOutdated) => {
    await database.update(put("/counted.xml"));
    const { transaction, release } = database.begin();
    const earlier = transaction.snapshot;
    await database.update(put(uri, "<b/>"));
    const { committer, reader } = database;
    transaction.moveTo(
      reader.snapshot(committer.latest, "Documents"),
      committer.writtenSince("Documents", earlier.position),
    );
    earlier.partition(EVERYTHING, "count", transaction.onCounted);
    expect(transaction.reads.isOutdated).toBe(isOutdated);
    release();
  },
);

test("a document that cannot be compared with its stored version does not disturb the rest of an import", async () => {
  await database.update(put("/a.xml"));
  await withRawStore((raw) => raw.put(["blob", 1, 0], Buffer.from("damaged")));
  database.open();
  const { transaction } = database.begin();
  const batch = new Import(transaction.snapshot, "replace");
  const add = (name) =>
    batch.add(`/${name}.xml`, NO_METADATA, (builder) => parseInto(builder, `<${name}/>`, "xml"));
  expect(() => add("a")).toThrow("fails its checksum");
  add("b");
  await database.committer.commit({ update: batch.prepare() });
  expect(database.read((reading) => serializeNode(reading.doc("/b.xml")))).toBe("<b/>");
});

test.each([
  [{ deletedCount: 100 }, true],
  [{ deletedCount: 100, bornDeleted: 90 }, false],
  [{ deletedCount: 100, bytes: 2 ** 26 }, false],
])("the space of deleted documents is reclaimed from a large stand: %j", (state, expected) => {
  const stand = { documentCount: 1000, bytes: 2 ** 30, ...state };
  expect(chooseMerge([stand], () => false) !== undefined).toBe(expected);
});
