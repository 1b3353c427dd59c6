import { afterAll, beforeAll, expect, test } from "vitest";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";
import { TestDatabase } from "../../database/harness.ts";
import { run, store } from "./database.ts";

const database = new TestDatabase();
afterAll(() => database.destroy());

// Of 3000 kids, 2000 are nice, and 500 of those have a toy.
const kids = Array.from({ length: 3000 }, (_, id) => {
  const content = id % 3 === 0 ? "<naughty/>" : id < 750 ? "<nice/><toy/>" : "<nice/>";
  return { uri: `/kids/${id}.xml`, text: `<kid id="k${id}">${content}</kid>` };
});

const others = [
  { uri: "/s/1.xml", text: "<s><code>K7</code></s>", collections: ["red"] },
  { uri: "/s/2.xml", text: '<s code="K7"/>', collections: ["red", "blue"] },
  { uri: "/s/old/3.xml", text: "<s><code>k7</code></s>" },
  { uri: "/class.xml", text: "<class><pupil><toy/></pupil><pupil/></class>" },
  { uri: "/order.json", text: '{"order": [{"item": "hat"}, {"size": 7}]}' },
];
const TOTAL = kids.length + others.length;

beforeAll(() => store(database, [...kids, ...others]));

test.each([
  ["count(/kid[./nice][not(./toy)])", "1500", 0],
  ["exists(/kid[./nice][not(./toy)])", "true", 0],
  ["empty(/kid[nice][naughty])", "true", 0],
  ['if (/kid[nice and not(toy)]) then "more" else "done"', "more", 0],
  ["count((/kid)[naughty or toy])", "1500", 0],
  ["count(doc())", String(TOTAL), 0],
  ["exists(//pupil)", "true", 0],
  ["declare function local:nice() { count(/kid/nice) }; local:nice()", "2000", 0],
  ["count(/kid[nice][not(toy)][1 to 1000])", "1000", 1000],
  ["count(//nice[11 to 20])", "10", 20],
  ["count(/kid[nice][1])", "2000", 2000],
  ["count(/kid[1 to 30][@id])", "30", 30],
  ['count(/s[code/text() = "K7" or @code = "K7"])', "2", 3],
  ['for $id in ("k5", "k6") return /kid[@id = $id]/*[1]/name()', "nice naughty", 2],
  ['for $kid in /kid let $id := string($kid/@id) where $kid/@id eq "k9" return $id', "k9", 1],
  ["count(/class/pupil)", "2", 1],
  ["count(/class/pupil[not(toy)])", "1", 1],
  ["count(/order[not(item)])", "1", 1],
  ['count(/order[size = xs:untypedAtomic("7.0")])', "1", 1],
  ['let $name := "red" return count(collection($name))', "2", 0],
  ['count(collection(("red", "blue"))/s[@code])', "1", 0],
  ["count(/s[code = <id>7</id>])", "0", 0],
  ["count(collection(()))", "0", 0],
  ['count(xdmp:directory("/s/")/s), count(xdmp:directory("/s/", "infinity")/s)', "2 3", 0],
  ["count(/absent[@id = error()])", "0", 0],
  ['let $bad := "x" return count(/absent[@id = xs:integer($bad)])', "0", 0],
  ["let $test := function ($kid) { true() } return count(/kid[toy][$test(.)])", "500", 500],
  ['xquery version "3.1"; count(collection("red")/s[code])', "1", 0],
  ['declare default collation "http://marklogic.com/collation/en/S1"; count(/s[code = "K7"])', "2", 2],
  ['let $code := "none" return count(/s[xdmp:set($code, "K7"), @code = $code])', "1", TOTAL],
])("%s is %s, reading at most %i", (query, text, read) => {
  const planned = run(database, query);
  expect(planned.text).toBe(text);
  expect(planned.read).toBeLessThanOrEqual(read);
  expect(run(database, query, false).text).toBe(text);
});

test.each([
  'count(/s[empty(xdmp:log("seen"))][@code])',
  'for $s in /s let $logged := xdmp:log("seen") where $s/@code return 1',
])("%s keeps its side effects", (query) => {
  expect(run(database, query).logged).toEqual(["seen", "seen", "seen"]);
});

test("without planning, every document is read", () => {
  expect(run(database, "count(/s)", false).read).toBe(TOTAL);
});

test.each([
  ["1 + 1", []],
  [
    "/kid[1 to 9]",
    [
      "Line 1: select from the database",
      "  path index: has /kid",
      "  reads: the documents that match, up to the end of the range",
    ],
  ],
  [
    "count(/kid[nice][not(toy)])",
    [
      "Line 1: count in the database",
      "  path index: has /kid",
      "  path index: has /kid/nice",
      "  path index: lacks /kid/toy",
      "  reads: no document, unless it repeats /kid",
    ],
  ],
  [
    'declare variable $code external;\ncollection("red")//s[@code = $code][last()]',
    [
      "Line 2: select from the database",
      '  collection index: in "red"',
      "  name index: has //s",
      "  name index: has //@code",
      "  value index: @code = $code",
      "  filtered: the parts at line 2, column 18; line 2, column 20; line 2, column 22; line 2, column 37",
      "  reads: the documents that may match, to check them",
    ],
  ],
  [
    "/*",
    [
      "Line 1: select from the database",
      "  filtered: the parts at line 1, column 2",
      "  reads: every document",
    ],
  ],
])("explains %j", (query, lines) => {
  const [{ plan }] = compile(query, { functions: builtins }).statements;
  expect(plan.scans.flatMap((paragraph) => paragraph.split("\n"))).toEqual(lines);
});
