import { expect, onTestFinished, test } from "vitest";
import { requireIndex } from "../../src/database/config/find-index.ts";
import { distinctValues } from "../../src/database/lexicon.ts";
import { parseDocument } from "../../src/formats/parse.ts";
import { matchingNodes } from "../../src/index/columns/nodes.ts";
import { bothRanges, intervalsFor, regionQuery } from "../../src/index/columns/range.ts";
import { fieldsOf } from "../../src/search/fields.ts";
import { every } from "../../src/search/logic.ts";
import { searchOptions } from "../../src/search/options.ts";
import { SearchPath } from "../../src/search/search-path.ts";
import { Search } from "../../src/search/search.ts";
import { TestDatabase } from "../database/harness.ts";
import { Workspace } from "../support/command.ts";

async function databaseWith(properties, documents = {}) {
  const database = new TestDatabase();
  onTestFinished(() => database.destroy());
  await database.configure(properties);
  await insert(database, documents);
  return database;
}

function insert(database, documents: Record<string, string>) {
  return database.update((transaction) => {
    for (const [uri, text] of Object.entries(documents)) {
      transaction.insert(uri, parseDocument(text, uri.endsWith(".json") ? "json" : "xml"));
    }
  });
}

const valuesOf = (database, options = {}) =>
  database.read(({ snapshot }) => [...distinctValues(snapshot, snapshot.indexes[0], options)]);
const textsOf = (database) => valuesOf(database).map(({ value }) => String(value));
const urisOf = (snapshot, query) => Array.from(snapshot.search(query).documents(), ({ uri }) => uri);

test.each([
  ["int", "10|-2| 3 |+3|2147483648|1.5", "-2|3|10"],
  ["unsignedInt", "4294967295|-1|0", "0|4294967295"],
  ["long", "9007199254740993|9007199254740992", "9007199254740992|9007199254740993"],
  ["unsignedLong", "18446744073709551615|1", "1|18446744073709551615"],
  ["float", "0.1|0.10000000001|-INF", "-INF|0.1"],
  ["double", "1e3|NaN|INF|2|", "2|1000|INF"],
  ["decimal", "0.10000000000000000001|0.1|0.100", "0.1|0.10000000000000000001"],
  ["date", "2031-03-09-09:00|2031-03-09Z|2031-03-09+13:00", "2031-03-09+13:00|2031-03-09Z|2031-03-09-09:00"],
  [
    "dateTime",
    "2031-01-01T00:00:00.5Z|2031-01-01T02:00:00+03:00",
    "2031-01-01T02:00:00+03:00|2031-01-01T00:00:00.5Z",
  ],
  ["time", "12:00:00Z|09:30:00Z|25:00:00", "09:30:00Z|12:00:00Z"],
  ["gYearMonth", "2031-11|2031-02", "2031-02|2031-11"],
  ["gYear", "10000|2031|-0044", "-0044|2031|10000"],
  ["gMonth", "--11|--02", "--02|--11"],
  ["gDay", "---30|---04", "---04|---30"],
  ["yearMonthDuration", "P1Y|P11M|P12M", "P11M|P1Y"],
  ["dayTimeDuration", "P1D|PT23H|P1Y", "PT23H|P1D"],
  ["anyURI", "b|B|a", "B|a|b"],
  ["string", "b|B|é|a|z|", "|a|b|B|é|z"],
  ["string codepoint", "b|B|é|z", "B|b|z|é"],
  ["string en/S1", "b|B|a|á", "a|b"],
])("an index of type %s orders its values", async (name, given, expected) => {
  const [type, collation] = name.split(" ");
  const index = {
    "scalar-type": type,
    localname: "v",
    "invalid-values": "ignore",
    collation: collation ? `http://marklogic.com/collation/${collation}` : "",
  };
  const database = await databaseWith(
    { "range-element-index": [index] },
    { "/a.xml": `<a><v>${given.replaceAll("|", "</v><v>")}</v></a>` },
  );
  expect(textsOf(database).join("|")).toBe(expected);
  expect(database.check().problems).toEqual([]);
});

const SOURCES = {
  "/a.xml": `<a xmlns:p="urn:p" n="1"><n>2<!-- and --></n><b n="3" m="0"><n><i>4</i>0</n><p:n>5</p:n></b>
    <place lat="1" lon="2"><lat>3</lat><lon>4</lon><at>5, 6</at></place><place lat="9"/><at>7 8</at></a>`,
  "/a.json": '{"n": [6, null, [7]], "b": {"n": "8"}, "place": {"lat": 10, "lon": 11, "at": [12, 13]}}',
};
const PAIR = { "parent-localname": "place", "latitude-localname": "lat", "longitude-localname": "lon" };

test.each([
  ["range-element-index", { localname: "n" }, "2|6|7|8|40"],
  ["range-element-index", { "namespace-uri": "urn:p", localname: "n" }, "5"],
  ["range-element-attribute-index", { "parent-localname": "b", localname: "n" }, "3"],
  ["range-path-index", { "path-expression": "b/n" }, "8|40"],
  ["range-path-index", { "path-expression": "b/n | b/@n" }, "3|8|40"],
  ["range-path-index", { "path-expression": "/a/b[@m = 0]/(@n | q:n)" }, "3|5"],
  ["range-field-index", { "field-name": "f" }, "1|5"],
  ["geospatial-element-index", { localname: "at" }, "5,6|7,8|12,13"],
  [
    "geospatial-element-child-index",
    { "parent-localname": "place", localname: "at", "point-format": "long-lat-point" },
    "6,5|13,12",
  ],
  ["geospatial-element-pair-index", PAIR, "3,4|10,11"],
  ["geospatial-element-attribute-pair-index", PAIR, "1,2"],
  ["geospatial-path-index", { "path-expression": "/a/at" }, "7,8"],
])("%s %j finds its values", async (property, settings, expected) => {
  const database = await databaseWith(
    {
      [property]: [{ ...(property.startsWith("range") && { "scalar-type": "int" }), ...settings }],
      "path-namespace": [{ prefix: "q", "namespace-uri": "urn:p" }],
      field: [
        {
          "field-name": "f",
          "field-path": [{ path: "/a/@n" }],
          "included-element": [{ "namespace-uri": "urn:p", localname: "n" }],
        },
      ],
    },
    SOURCES,
  );
  expect(textsOf(database).join("|")).toBe(expected);
});

const REPORTS = {
  "range-element-attribute-index": [
    { "scalar-type": "decimal", "parent-localname": "place", localname: "t", "invalid-values": "ignore" },
  ],
  "geospatial-element-attribute-pair-index": [PAIR],
};

test("a time and a place must hold for one node, and a value left out is only in doubt", async () => {
  const database = await databaseWith(REPORTS, {
    "/apart.xml": '<r><place t="1" lat="50" lon="0"/><place t="2" lat="10" lon="0"/></r>',
    "/together.xml": '<r><place t="2" lat="50" lon="0"/><place t="1" lat="10" lon="0"/></r>',
    "/doubt.xml": '<r><place t="1e0" lat="10" lon="0"/></r>',
  });
  database.read(({ snapshot }) => {
    const time = { kind: "range", index: snapshot.indexes[0], intervals: intervalsFor("=", [1]) };
    const place = regionQuery(snapshot.indexes[1], 0, 20, () => true);
    expect(urisOf(snapshot, { kind: "and", queries: [time, place] })).toEqual([
      "/apart.xml",
      "/together.xml",
    ]);
    expect(urisOf(snapshot, { kind: "same-node", queries: [time, place] })).toEqual(["/together.xml"]);
    const doubting = { kind: "same-node", queries: [{ ...time, orLeftOut: true }, place] };
    expect(urisOf(snapshot, doubting)).toEqual(["/together.xml", "/doubt.xml"]);
    expect(urisOf(snapshot, { kind: "not", query: doubting })).toEqual(["/apart.xml", "/doubt.xml"]);
  });
});

test("each further != adds one interval", async () => {
  const database = await databaseWith(REPORTS);
  const [index] = database.read(({ snapshot }) => snapshot.indexes);
  const unlike = [1, 2, 3, 3].map((value) => ({
    kind: "range",
    index,
    intervals: intervalsFor("!=", [value]),
  }));
  const { intervals } = unlike.reduce((a, b) => bothRanges(a, b));
  expect(intervals.map(({ low = "", high = "" }) => `${low}..${high}`)).toEqual([
    "..1",
    "1..2",
    "2..3",
    "3..",
  ]);
});

test("an update that asks whether a search finds anything rests on one document", async () => {
  const database = await databaseWith({}, { "/1.xml": "<a/>", "/2.xml": "<a/>" });
  database.read((transaction) => {
    expect(new Search(transaction, new SearchPath(), every([]), searchOptions()).countDocuments(1)).toBe(1);
    expect(transaction.reads.keys()).toHaveLength(1);
  });
});

test("a field's relative path matches at any depth for words too", async () => {
  const field = [{ "field-name": "f", "field-path": [{ path: "b" }] }];
  const database = await databaseWith({ field }, { "/1.xml": "<a><b>fox</b></a>" });
  database.read((transaction) => {
    const { table, row } = transaction.doc("/1.xml");
    expect(fieldsOf(["f"], transaction)[0].text.has(table, row + 3, row)).toBe(true);
  });
});

test("columns of many chunks keep their entries through deletions and merges", async () => {
  const database = await databaseWith(REPORTS);
  const places = (n) => `<r>${`<place t="${n}"/><place t="-1"/>`.repeat(1100)}</r>`;
  for (let commit = 0; commit < 8; commit++) {
    const numbers = Array.from({ length: 8 }, (_, at) => 8 * commit + at);
    await insert(database, Object.fromEntries(numbers.map((n) => [`/${n}.xml`, places(n)])));
  }
  await database.update((transaction) => ["/9.xml", "/63.xml"].forEach((uri) => transaction.delete(uri)));
  await database.mergeAll();
  expect(database.check()).toMatchObject({ stands: 1, problems: [] });
  const counted = valuesOf(database, { interval: { high: 10 }, descending: true }).map(
    ({ value, documents, entries }) => `${value} ${documents} ${entries}`,
  );
  expect([...counted.slice(0, 2), counted.at(-1)]).toEqual(["10 1 1100", "8 1 1100", "-1 62 68200"]);
  database.read(({ snapshot }) => {
    const query = {
      kind: "range",
      index: snapshot.indexes[0],
      intervals: [{ low: 40, high: 42, highOpen: true }],
    };
    expect(urisOf(snapshot, query)).toEqual(["/40.xml", "/41.xml"]);
    expect(matchingNodes(snapshot.view(0).stand, [query])).toHaveLength(2200);
  });
});

test("a build goes on where it was stopped, and answers are whole meanwhile", async () => {
  const database = await databaseWith({}, { "/1.xml": '<place t="1"/>' });
  await insert(database, { "/2.xml": '<place t="2"/>' });
  await database.configure({ "range-element-attribute-index": REPORTS["range-element-attribute-index"] });
  await database.startBuild().publish();
  database.startBuild();
  await database.reopen(false);
  expect(textsOf(database)).toEqual(["1", "2"]);
  await database.startBuild().publish();
  expect(database.startBuild()).toBeUndefined();
  expect(textsOf(database)).toEqual(["1", "2"]);
});

test("check finds a column that does not match its documents", async () => {
  const database = await databaseWith(REPORTS);
  const [right, wrong] = [1, 2].map((t) => {
    const { transaction } = database.begin();
    transaction.insert("/a.xml", parseDocument(`<place t="${t}"/>`, "xml"));
    return transaction.prepare();
  });
  const { shape } = right.stand;
  const parts = [...right.stand.parts.slice(0, shape.partCount), ...wrong.stand.parts.slice(shape.partCount)];
  await database.committer.commit({ update: { ...right, stand: { shape, parts } } });
  expect(database.check().problems).toEqual([expect.stringContaining("index on place/@t does not match")]);
});

test("a missing index raises MarkLogic's error, with properties that add it", async () => {
  const name = (local) => ({ namespace: "", local });
  const wanted = { source: { kind: "attribute", parent: name("a"), name: name("b") }, type: "date" };
  const database = await databaseWith({});
  const find = () => database.read(({ snapshot }) => requireIndex(snapshot.indexes, wanted));
  const error = await Promise.resolve()
    .then(find)
    .catch((raised) => raised);
  expect(error.code).toBe("XDMP-ELEMATTRRIDXNOTFOUND");
  await database.configure(JSON.parse(/\{.*\}$/.exec(error.message)[0]));
  expect(find()).toMatchObject(wanted);
});

// One table takes one document after another, so what is known about its rows must not outlast them.
test.each([
  ["/r/a[@k = 'x']/b", 17_000, ['<a k="x"><b>1</b></a>', '<a k="y"><b>2</b></a>'], ["1"]],
  ["//b", 300, ["<a/><a/><b>1</b>", "<b>2</b><a/><a/>"], ["1", "2"]],
])("documents of one size are each indexed at %s for themselves", async (path, count, items, expected) => {
  const index = { "scalar-type": "string", "path-expression": path };
  const fillsBlock = "c".repeat(140_000);
  const documents = items.map((item, at) => [`/${at}.xml`, `<r>${item.repeat(count)}${fillsBlock}</r>`]);
  const database = await databaseWith({ "range-path-index": [index] }, Object.fromEntries(documents));
  expect(textsOf(database)).toEqual(expected);
});

test("an index's path sees neither a DTD nor a URI, which a stored copy may lack", async () => {
  const db = await new Workspace().open();
  const paths = ["/r/i[id('k1')]/@n", "/r[contains(base-uri(.), 'first')]/i/@n"];
  await db.configure({
    "range-path-index": paths.map((path) => ({ "scalar-type": "int", "path-expression": path })),
  });
  await db.insert("/first.xml", '<!DOCTYPE r [<!ATTLIST i k ID #IMPLIED>]><r><i k="k1" n="1"/></r>');
  await db.xquery('xdmp:document-insert("/second.xml", doc("/first.xml"))');
  expect(
    await db.xquery("declare variable $paths external; count($paths ! cts:values(cts:path-reference(.)))", {
      paths,
    }),
  ).toEqual([0]);
  expect(await db.check()).toMatchObject({ ok: true });
});
