import { open as openLmdb } from "lmdb";
import { expect, onTestFinished, test } from "vitest";
import { NO_METADATA, permission } from "../../src/database/metadata.ts";
import { readSections, sealSections } from "../../src/database/sections.ts";
import { parseDocument } from "../../src/formats/parse.ts";
import { storeFile } from "../../src/store/folder.ts";
import { unseal } from "../../src/store/seal.ts";
import { Workspace } from "../support/command.ts";
import { IN_FOLDERS } from "../support/places.ts";
import { TestDatabase } from "./harness.ts";

const INDEXES = {
  "range-element-index": [{ "scalar-type": "int", localname: "n" }],
  "geospatial-element-index": [{ localname: "at" }],
};
const DOCUMENT = "<r><n>1</n><at>2,3</at><w>word</w></r>";
const PROPERTIES = '<prop:properties xmlns:prop="http://marklogic.com/xdmp/property"><p/></prop:properties>';
/** The parts of a stand of one document. */
const [NODES, CATALOG, TERMS, URI_FILTER, HEADER, RANGE, RANGE_SUMMARY, POINTS] = Array(8).keys();

function rawStore(folder: string) {
  const raw = openLmdb({ path: storeFile(folder), noSubdir: true, encoding: "binary", useVersions: true });
  onTestFinished(() => raw.close());
  return raw;
}

test.runIf(IN_FOLDERS)("check finds a flipped bit in any stored value, though it is cached", async () => {
  const workspace = new Workspace({ "task.xqy": "1" });
  const db = await workspace.open({ runTasks: "none" });
  await db.insert("/early.xml", DOCUMENT);
  await db.configure(INDEXES);
  await db.xquery(
    `xdmp:spawn("/task.xqy"), xdmp:spawn-function(function () { 1 })`,
    {},
    { root: workspace.path },
  );
  await db.insert("/late.xml", DOCUMENT);
  expect(await db.check()).toMatchObject({ ok: true, databases: { Documents: { documents: 2 } } });

  const raw = rawStore(workspace.folder);
  const keys = [...raw.getKeys()].filter((key) => Array.isArray(key));
  expect(new Set(keys.map(([kind]) => kind))).toEqual(new Set(["blob", "log", "record"]));
  for (const key of keys) {
    const value = raw.getBinary(key);
    raw.putSync(key, Buffer.from(value).fill(value[5] ^ 1, 5, 6));
    const found = await db.check().then(
      (report) => !report.ok && JSON.stringify(report),
      (error: Error) => error.message,
    );
    expect(found, key.join()).toContain("fails its checksum");
    if (key[1] === "source")
      expect(await workspace.coppice("check")).toMatchObject({
        status: 1,
        stdout: expect.stringContaining("1 problem\n  the record source") as unknown,
      });
    raw.putSync(key, value);
  }
});

const NOT_INDEXED = "its index does not match its documents";
const NO_COLUMN = "range index";

/** A part is replaced by that of a stand whose document differs, so every checksum holds. */
test.each([
  ["a word", NODES, { xml: DOCUMENT.replace("word", "other") }, NOT_INDEXED],
  ["a name", TERMS, { xml: DOCUMENT.replaceAll("w>", "v>") }, NOT_INDEXED],
  ["a collection", CATALOG, { collections: ["c"] }, NOT_INDEXED],
  ["a permission", CATALOG, { permissions: [permission("staff", "read")] }, NOT_INDEXED],
  ["properties", CATALOG, { properties: PROPERTIES }, NOT_INDEXED],
  ["a URI filter", URI_FILTER, { uri: "/other.xml" }, "cannot be found by its URI"],
  ["a range column", RANGE, { xml: DOCUMENT.replace("1", "9") }, NO_COLUMN],
  ["a column's extremes", RANGE_SUMMARY, { xml: DOCUMENT.replace("1", "9") }, NO_COLUMN],
  ["a point", POINTS, { xml: DOCUMENT.replace("2,3", "4,5") }, "geospatial"],
])("check finds that an index and its documents differ in %s", async (_, part, other, problem) => {
  const [database, donor] = await Promise.all([stored({}), stored(other)]);
  await database.store.write({ blobs: [{ key: [1, part], bytes: donor.store.readBlob([1, part]) }] });
  expect(database.check().problems).toEqual([expect.stringContaining(problem)]);
});

test("check finds terms that a lookup would miss", async () => {
  const database = await stored({});
  const [header] = readSections<object>(unseal(database.store.readBlob([1, HEADER]), "the header"));
  await database.store.write({
    blobs: [{ key: [1, HEADER], bytes: sealSections({ ...header, pageTerms: [1] }) }],
  });
  expect(database.check().problems).toEqual(["stand 1: page 0 of its index is out of order"]);
});

test("check names each missing part, and goes on to the other stands", async () => {
  const database = await stored({});
  await database.update((transaction) => transaction.insert("/b.xml", parseDocument(DOCUMENT, "xml")));
  await database.store.write({
    removeBlobs: [
      [2, URI_FILTER],
      [2, POINTS],
    ],
  });
  expect(database.check().problems).toEqual(
    [URI_FILTER, POINTS].map(
      (part) => `stand 2: The database is damaged: part ${part} of segment 2 is missing`,
    ),
  );
});

async function stored({ uri = "/a.xml", xml = DOCUMENT, ...metadata }) {
  const database = new TestDatabase();
  onTestFinished(() => database.destroy());
  await database.configure(INDEXES);
  await database.update((transaction) =>
    transaction.insert(uri, parseDocument(xml, "xml"), { ...NO_METADATA, ...metadata }),
  );
  return database;
}
