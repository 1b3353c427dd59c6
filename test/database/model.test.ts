import fc from "fast-check";
import { open } from "lmdb";
import { expect, test } from "vitest";
import { distinctValues } from "../../src/database/lexicon.ts";
import { NO_METADATA } from "../../src/database/metadata.ts";
import { borrowedBlobs } from "../../src/database/stand/layout.ts";
import { parseDocument } from "../../src/formats/parse.ts";
import { serializeNode } from "../../src/formats/serialize/node.ts";
import { EVERYTHING } from "../../src/index/query.ts";
import { XNode } from "../../src/model/nodes/node.ts";
import { storeFile } from "../../src/store/folder.ts";
import { TestDatabase } from "./harness.ts";

const INDEXES = [
  { "range-element-attribute-index": [{ "scalar-type": "int", "parent-localname": "d", localname: "v" }] },
  { "range-path-index": [{ "scalar-type": "string", "path-expression": "/d[more]/@v" }] },
];

const uri = fc.nat(24).map((n) => `/${n % 3}/${n}.xml`);
// The larger sizes fill blocks, which merges then share.
const write = fc.record({
  kind: fc.constantFrom("insert", "insert", "insert", "append", "delete", "read"),
  uri,
  size: fc.constantFrom(0, 0, 1, 30_000, 140_000),
  collection: fc.constantFrom("a", "b"),
});
const writes = fc.uniqueArray(write, { minLength: 1, maxLength: 6, selector: (each) => each.uri });
const step = fc.oneof(
  { weight: 10, arbitrary: fc.record({ kind: fc.constant("commit"), writes }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("begin"), writes }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("finish") }) },
  { weight: 6, arbitrary: fc.record({ kind: fc.constant("merge"), publish: fc.nat(5).map(Boolean) }) },
  { weight: 6, arbitrary: fc.record({ kind: fc.constant("build"), publish: fc.nat(5).map(Boolean) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("configure"), indexes: fc.subarray(INDEXES) }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("reopen"), clean: fc.boolean() }) },
);

/** Asks for the writes, and returns what they should do to the model. */
function request(transaction, model, list, version) {
  const changes = new Map();
  for (const { kind, uri, size, collection } of list) {
    const stored = transaction.doc(uri);
    if (kind === "insert") {
      const xml = `<d v="${version}"><t>.${"x".repeat(size)}</t></d>`;
      transaction.insert(uri, parseDocument(xml, "xml"), { ...NO_METADATA, collections: [collection] });
      changes.set(uri, { xml, collection });
    } else if (kind === "append" && stored) {
      transaction.editNode("append", stored.children()[0], parseDocument("<more/>", "xml").children());
      changes.set(uri, { ...model.get(uri), xml: model.get(uri).xml.replace("</d>", "<more/></d>") });
    } else if (kind === "delete" && stored) {
      transaction.delete(uri);
      changes.set(uri, undefined);
    }
  }
  return changes;
}

function expectState(transaction, model) {
  const urisOf = (query) =>
    Array.from(transaction.snapshot.search(query).documents(), ({ uri }) => uri).sort();
  const urisWhere = (holds) => [...model.keys()].filter((uri) => holds(model.get(uri), uri)).sort();
  const step = (local) => ({ namespace: "", local, attribute: false });

  const stored = new Map();
  for (const cursor = transaction.snapshot.search(EVERYTHING); cursor.next();) {
    stored.set(
      cursor.table.origin.documentUri(cursor.row),
      serializeNode(new XNode(cursor.table, cursor.row)),
    );
  }
  expect(urisOf(EVERYTHING)).toEqual(urisWhere(() => true));
  expect(urisWhere(({ xml }, uri) => stored.get(uri) !== xml)).toEqual([]);
  expect(urisOf({ kind: "collection", name: "a" })).toEqual(
    urisWhere(({ collection }) => collection === "a"),
  );
  expect(urisOf({ kind: "directory", uri: "/1/", deep: false })).toEqual(
    urisWhere((_, uri) => uri.startsWith("/1/")),
  );
  expect(urisOf({ kind: "not", query: { kind: "path", steps: [step("d"), step("more")] } })).toEqual(
    urisWhere(({ xml }) => !xml.includes("<more/>")),
  );

  const versionOf = ({ xml }) => /v="(\d+)"/.exec(xml)[1];
  for (const index of transaction.snapshot.indexes) {
    const valueOf = (document) =>
      index.type === "int"
        ? Number(versionOf(document))
        : document.xml.includes("<more/>")
          ? versionOf(document)
          : undefined;
    const low = index.type === "int" ? 30 : "30";
    expect(urisOf({ kind: "range", index, intervals: [{ low }] })).toEqual(
      urisWhere((document) => valueOf(document) >= low),
    );
    const values = [...model.values()]
      .flatMap((document) => valueOf(document) ?? [])
      .sort((a, b) => (a < b ? -1 : Number(a > b)));
    const indexed = [...distinctValues(transaction.snapshot, index)].flatMap(({ value, documents }) =>
      Array(documents).fill(String(value)),
    );
    expect(indexed).toEqual(values.map(String));
  }
}

async function expectNoStrayBlobs(database) {
  const needed = database.read(({ snapshot }) =>
    snapshot.states.reduce(
      (sum, state, index) =>
        sum +
        [state, ...state.columns].reduce((parts, { partCount }) => parts + partCount, 0) +
        borrowedBlobs(snapshot.view(index).stand.header.blocks).length,
      0,
    ),
  );
  await database.committer.collectGarbage();
  const raw = open({ path: storeFile(database.folder), noSubdir: true });
  expect(raw.getKeysCount({ start: ["blob"], end: ["blob", "~"] })).toBe(needed);
  await raw.close();
}

async function play(database, steps) {
  let model = new Map();
  let running = [];
  let pending = {};
  const begin = (list, version) => {
    const started = database.begin();
    const changes = request(started.transaction, model, list, version);
    return { ...started, changes, seen: model, touched: list.map(({ uri }) => uri), overtaken: false };
  };
  const finish = async (update) => {
    expectState(update.transaction, update.seen);
    const known = update.transaction.snapshot.indexes.map(({ id }) => id);
    const lacksIndex = database.read(({ snapshot }) =>
      snapshot.indexes.some(({ id }) => !known.includes(id)),
    );
    const isStale = lacksIndex && [...update.changes.values()].some(Boolean);
    const committed = await update.commit();
    expect(committed).toBe(update.changes.size === 0 || !(update.overtaken || isStale));
    if (!committed) return;
    model = new Map([...new Map([...model, ...update.changes])].filter(([, document]) => document));
    for (const other of running) other.overtaken ||= other.touched.some((uri) => update.changes.has(uri));
  };

  for (const [version, next] of steps.entries()) {
    if (next.kind === "commit") await finish(begin(next.writes, version));
    else if (next.kind === "begin") running.push(begin(next.writes, version));
    else if (next.kind === "finish" && running.length > 0) await finish(running.shift());
    else if (next.kind === "configure") await database.configure(Object.assign({}, ...next.indexes));
    else if (pending[next.kind]) {
      await (next.publish ? pending[next.kind].publish() : pending[next.kind].abandon());
      pending[next.kind] = undefined;
    } else if (next.kind === "merge") {
      pending.merge = await database.startMerge();
    } else if (next.kind === "build") {
      pending.build = database.startBuild();
    } else if (next.kind === "reopen") {
      await database.reopen(next.clean);
      running = [];
      pending = {};
    }
  }
  await database.reopen(false);
  await database.buildAll();
  database.read(({ snapshot }) =>
    expect(snapshot.indexes.filter((index) => !snapshot.isBuilt(index))).toEqual([]),
  );
  database.read((transaction) => expectState(transaction, model));
  expect(database.check()).toMatchObject({ documents: model.size, problems: [] });
  await expectNoStrayBlobs(database);
}

test("interleaved updates, merges, index builds and reopenings equal a simple model", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 120 }), async (steps) => {
    const database = new TestDatabase();
    await play(database, steps).finally(() => database.destroy());
  });
  await fc.assert(property, {
    seed: 7,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 15),
    endOnFailure: true,
  });
}, 120_000);
