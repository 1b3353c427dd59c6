import { afterAll, beforeAll, expect, test } from "vitest";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";
import { TestDatabase } from "../../database/harness.ts";
import { run, store } from "./database.ts";

const database = new TestDatabase();
afterAll(() => database.destroy());

// 50 hours, each a file with a report from 40 stations, which lie a degree apart across the antimeridian.
const at = (hour, minute = 0) => new Date(Date.UTC(2031, 0, 1, hour, minute)).toISOString();
const hours = Array.from({ length: 50 }, (_, hour) => {
  const reports = Array.from(
    { length: 40 },
    (_, n) =>
      `<r from="s${n}" at="${at(hour, n)}" lat="-18" lon="${n > 20 ? n - 200 : n + 160}" t="${hour}"/>`,
  );
  return { uri: `/feed/${hour}.xml`, text: `<feed hour="${hour}">${reports.join("")}</feed>` };
});
const kids = Array.from({ length: 100 }, (_, age) => ({
  uri: `/kids/${age}.json`,
  text: JSON.stringify({ kid: { age: String(age) } }),
}));

beforeAll(async () => {
  const attribute = (localname, type) => ({ "parent-localname": "r", localname, "scalar-type": type });
  await database.configure({
    "range-element-attribute-index": [attribute("from", "string"), attribute("at", "dateTime")],
    "range-element-index": [{ localname: "age", "scalar-type": "int", "invalid-values": "ignore" }],
    "range-path-index": [{ "path-expression": "/feed/r/@t", "scalar-type": "float" }],
    "geospatial-element-attribute-pair-index": [
      { "parent-localname": "r", "latitude-localname": "lat", "longitude-localname": "lon" },
    ],
  });
  await store(database, [...hours, ...kids]);
});

const PROLOG = `declare variable $six := xs:dateTime("${at(6)}"); declare variable $eight := xs:dateTime("${at(8)}");`;
const NEAR = "geo:distance(cts:point(@lat, @lon), cts:point(-18, 180)) <= 70";

test.each([
  ["count(/feed/r[@at >= $six and @at < $eight])", "80", 0],
  ['count(//r[$six > @at][@from = ("s1", "s2")])', "12", 0],
  ['/feed/r[@at >= $six][@at < $eight][@from = "s3"]/@t/string()', "6 7", 2],
  [
    'for $r in /feed/r where xs:dateTime($r/@at) lt $six and $r/@from eq "s3" return string($r/@t)',
    "0 1 2 3 4 5",
    6,
  ],
  [`/feed/r[@at >= $six and @at < $eight][${NEAR}]/@lon/string()`, "179 180 -179 179 180 -179", 2],
  ["count(/feed/r[@lat < 0][@lon >= 179])", "100", 0],
  ["count(/feed/r[@t > 48.5])", "40", 1],
  ["exists(/feed/r[@at > $eight][@t = 3])", "false", 0],
  ['count(/feed[@hour != "0"]/r[@at < $six][1])', "5", 6],
  ["count(distinct-values(/feed/r/@from)), distinct-values(/feed/r[@at = $six]/@from)", "40 s0", 0],
  ["max(/feed/r/xs:dateTime(@at)), min(//age)", "2031-01-03T01:39:00Z 0", 2],
  ['max(/feed/r[@from = "s7"]/@at ! xs:dateTime(.))', "2031-01-03T01:07:00Z", 1],
  [
    "(for $r in /feed/r order by xs:dateTime($r/@at) descending empty least return string($r/@from))[1 to 3]",
    "s39 s38 s37",
    1,
  ],
  [
    "subsequence(for $kid in /kid order by xs:int($kid/age) empty least return string($kid/age), 1, 2)",
    "0 1",
    2,
  ],
  ["count(/kid[age >= 10][age < 30])", "20", 0],
  ['count(/kid[age >= "95"])', "5", 100],
])("%s is %s, reading %i", (query, text, read) => {
  expect(run(database, PROLOG + query, false).text).toBe(text);
  expect(run(database, PROLOG + query)).toMatchObject({ text, read });
});

function explain(query) {
  const [statement] = compile(PROLOG + query, { functions: builtins }).statements;
  return database.read(({ snapshot }) => statement.planWith(snapshot.indexes).scans.join("\n"));
}

test.each([
  [
    "count(/feed/r[@at >= $six and @at < $eight])",
    "dateTime range index on r/@at: @at >= $six and @at < $eight\n  reads: no document",
  ],
  [`/feed/r[${NEAR}]`, "geospatial index on r/(@lat, @lon): (@lat, @lon) is within 70 of"],
  ["max(/kid/age)", "int range index on age: the greatest of"],
  [
    "count(/feed[@hour > 3])",
    'would help: a double range index on feed/@hour, which is {"range-element-attribute-index":[{',
  ],
  ['/kid[age > "7"]', "would help: a string range index on age"],
  ["/kid[geo:distance(cts:point(home), cts:point(0, 0)) < 5]", "would help: a geospatial index on home"],
])("explain says of %s: %s", (query, text) => {
  expect(explain(query)).toContain(text);
});

test("a value that an index leaves out still counts, and a guard still guards", async () => {
  await store(database, [
    { uri: "/kids/half.xml", text: "<kid><age>200.5</age></kid>" },
    { uri: "/kids/old.xml", text: "<kid><age>old</age></kid>" },
  ]);
  expect(run(database, "/kid[age castable as xs:double][age > 98]/age/string()").text).toBe("99 200.5");
  expect(() => run(database, "count(/kid[age > 98])")).toThrow('Cannot cast "old"');
});

test("a compiled statement follows the indexes as they change", async () => {
  const [statement] = compile("count(/feed[@hour > 46])", { functions: builtins }).statements;
  const outcome = () =>
    database.read((documents) => {
      const items = [];
      statement.run({ documents, now: 0 }, {}, (item) => items.push(item));
      return [...items, documents.documentsRead];
    });
  await database.configure({
    "range-element-attribute-index": [
      { "parent-localname": "feed", localname: "hour", "scalar-type": "int" },
    ],
  });
  expect(outcome()).toEqual([3, 50]);
  await database.buildAll();
  expect(outcome()).toEqual([3, 0]);
});
