import { afterAll, beforeAll, expect, test } from "vitest";
import { NO_METADATA } from "../../src/database/metadata.ts";
import { parseDocument } from "../../src/formats/parse.ts";
import { builtins } from "../../src/functions/index.ts";
import { compile } from "../../src/xquery/index.ts";
import { TestDatabase } from "../database/harness.ts";
import { Workspace } from "../support/command.ts";
import { run, store } from "../xquery/planner/database.ts";

const database = new TestDatabase();
const attribute = (localname: string) => ({ "parent-localname": "report", localname });
const report = (id: string, hour: string, lat: number, lon: number) =>
  `<report id="${id}" time="2031-03-09T${hour}:00:00Z" lat="${lat}" lon="${lon}"/>`;

beforeAll(async () => {
  await database.configure({
    "range-element-attribute-index": [{ ...attribute("time"), "scalar-type": "dateTime" }],
    "range-element-index": [{ localname: "year", "scalar-type": "int" }],
    "geospatial-element-attribute-pair-index": [
      { "parent-localname": "report", "latitude-localname": "lat", "longitude-localname": "lon" },
    ],
    field: [
      { "field-name": "heading", "field-path": [{ path: "/book/title" }] },
      { "field-name": "body", "include-root": true, "excluded-element": [{ localname: "title" }] },
    ],
  });
  await store(database, [
    { uri: "/1", text: "<book><title>Fox</title><p>a fox</p><year>1990</year></book>", collections: ["old"] },
    { uri: "/2", text: "<book><title>Owl</title><p>fox fox fox</p><p>an owl</p><year>2005</year></book>" },
    { uri: "/d/3", text: "<book><title>Hen</title><p>foxes and a Fox</p></book>" },
    { uri: "/d/e/4", text: `{"title": "Hare", "year": 1970, "price": 2.50}` },
    { uri: "/w/a", text: `<reports>${report("a1", "10", 0, 0)}${report("a2", "12", 50, 50)}</reports>` },
    { uri: "/w/b", text: `<reports>${report("b1", "10", 50, 50)}${report("b2", "11", -18, 178)}</reports>` },
  ]);
  await store(
    database,
    Array.from({ length: 200 }, (_, n) => ({
      uri: `/many/${n}`,
      text: `<m>${"many ".repeat(1 + (n % 4))}</m>`,
    })),
  );
  const properties = `<prop:properties xmlns:prop="http://marklogic.com/xdmp/property"><state>new</state></prop:properties>`;
  await database.update((transaction) => {
    transaction.insert("/q/1", parseDocument("<q>plum</q>", "xml"));
    transaction.insert("/q/2", parseDocument("<q>plum</q>", "xml"), {
      ...NO_METADATA,
      quality: 5,
      properties,
    });
  });
});
afterAll(() => database.destroy());

const uris = (query: string, rest = "") => `cts:search(doc(), ${query}${rest}) ! xdmp:node-uri(.)`;
const AT_TEN = `cts:element-attribute-range-query(xs:QName("report"), xs:QName("time"), "=", xs:dateTime("2031-03-09T10:00:00Z"))`;
const within = (region: string) =>
  `cts:element-attribute-pair-geospatial-query(xs:QName("report"), xs:QName("lat"), xs:QName("lon"), ${region})`;
const YEAR = `cts:element-reference(xs:QName("year"))`;
const LATEST = `cts:index-order(cts:element-attribute-reference(xs:QName("report"), xs:QName("time")), "descending")`;
const THEN_AND_THERE = `cts:and-query((${AT_TEN}, ${within("cts:circle(10, cts:point(50, 50))")}))`;

test.each([
  [uris(`"fox"`), "/2 /1 /d/3"],
  [uris(`"fox"`, `, "score-zero"`), "/1 /2 /d/3"],
  [uris(`"fox"`, `, cts:score-order("ascending")`), "/d/3 /1 /2"],
  [uris(`"fox"`, `, cts:document-order("descending")`), "/d/3 /2 /1"],
  [uris(`cts:boost-query("fox", cts:word-query("hen", (), 9))`), "/d/3 /2 /1"],
  [`cts:search(doc(), "fox", "score-simple") ! cts:score(.)`, "2048 2048 2048"],
  [`cts:search(/book, "fox")/title ! (cts:score(.) > 0), cts:score(doc("/1"))`, "true true true 0"],
  [`cts:search(doc(), "fox") ! cts:remainder(.)`, "3 2 1"],
  [uris(`"plum"`), "/q/2 /q/1"],
  [uris(`"plum"`, ", (), -1"), "/q/1 /q/2"],
  [uris("()"), ""],
  [uris(`"Fox"`, ", cts:unordered()"), "/1 /d/3"],
  [uris(`cts:word-query("h*", "wildcarded")`), "/d/3 /d/e/4"],
  [uris(`cts:word-query("h*", "wildcarded")`, `, "format-json"`), "/d/e/4"],
  [uris(`cts:word-query("hens", "stemmed")`), "/d/3"],
  [uris(`cts:json-property-value-query("price", 2.5)`), "/d/e/4"],
  [uris(`cts:collection-query("old")`), "/1"],
  [uris(`cts:directory-query("/d/")`), "/d/3"],
  [uris(`cts:directory-query("/d/", "infinity")`), "/d/3 /d/e/4"],
  [uris(`cts:document-query(("/2", "/none"))`), "/2"],
  [uris(`cts:properties-fragment-query("new")`), "/q/2"],
  [`cts:search(xdmp:document-properties("/q/2"), "new") ! string()`, "new"],
  [uris(`cts:field-word-query("heading", "fox")`), "/1"],
  [uris(`cts:field-word-query("body", ("owl", "hen"))`), "/2"],
  [uris(`cts:field-value-query("heading", "owl")`), "/2"],
  [uris(`cts:element-range-query(xs:QName("year"), "<", 1990.5)`), "/1 /d/e/4"],
  [`cts:search(//p, cts:not-query("fox")) ! string()`, "an owl"],
  [`cts:search(/book[year]/(title | p), "owl") ! name()`, "title p"],
  [`cts:search(doc("/2")//p, cts:true-query(), "unfiltered") ! string()`, "fox fox fox"],
  [
    `<a/> ! count(cts:search(//p, cts:true-query())), xdmp:estimate(cts:search(//p, cts:true-query()))`,
    "4 3",
  ],
  [`xdmp:estimate(/book[year]), xdmp:estimate(/m, 7), cts:estimate("many")`, "2 7 200"],
  [`xdmp:exists(/book/none), xdmp:exists(cts:search(/book, "hen")), cts:exists("none")`, "false true false"],
  [
    `string(xdmp:plan(cts:search(/book, cts:not-query(cts:collection-query("old"))))/*:final-plan)`,
    `path(/book) and not collection("old")`,
  ],
  [`cts:search(//report, ${THEN_AND_THERE})/@id ! string()`, "b1"],
  [uris(`cts:element-query(xs:QName("report"), ${THEN_AND_THERE})`), "/w/b"],
  [uris(THEN_AND_THERE), "/w/a /w/b"],
  [`cts:search(//report, ${within("cts:box(-25, 172, -10, -168)")})/@id ! string()`, "b2"],
  [`cts:contains(${report("x", "10", 50, 50)}, ${THEN_AND_THERE})`, "true"],
  [uris(`cts:query(xdmp:to-json(cts:query(<a>{cts:range-query(${YEAR}, ">", 1990)}</a>/*)))`), "/2"],
  [uris(`cts:word-query(("fox", "hare"))`, `, cts:index-order(${YEAR})`), "/d/e/4 /1 /2 /d/3"],
  [uris(`"fox"`, `, cts:index-order(${YEAR}, "descending")`), "/2 /1 /d/3"],
  [uris(`"fox"`, `, cts:index-order(cts:uri-reference(), "descending")`), "/d/3 /2 /1"],
  [`cts:search(//report, cts:true-query(), ${LATEST}) ! string(@id)`, "a2 b2 a1 b1"],
  [`cts:word-match("fo*")`, "fox Fox foxes"],
  [`cts:words("fox", ("limit=2", "skip=1"), cts:directory-query("/d/"))`, "foxes Hen"],
  [`cts:element-words(xs:QName("title"), (), "descending")`, "Owl Hen Hare Fox"],
  [`cts:element-attribute-word-match(xs:QName("report"), xs:QName("id"), "?2")`, "a2 b2"],
  [`cts:field-words("heading", "G")`, "Hen Owl"],
])("%s", (query, text) => expect(run(database, query).text).toBe(text));

test.each([
  [`let $all := <a/> return cts:search($all, "a")`, "XDMP-UNSEARCHABLE", /starts with a slash/],
  [uris(`"a"`, `, "fast"`), "XDMP-OPTION", /"fast"/],
  [uris(`cts:field-word-query("none", "a")`), "XDMP-NOFIELD", /"field-name":"none"/],
  [
    uris(`cts:element-range-query(xs:QName("day"), ">", xs:date("2031-03-09"))`),
    "XDMP-ELEMRIDXNOTFOUND",
    /{"range-element-index":\[{"scalar-type":"date","namespace-uri":"","localname":"day"}]}/,
  ],
  [
    uris(`cts:element-geospatial-query(xs:QName("at"), cts:point(1, 2))`),
    "XDMP-GIDXNOTFOUND",
    /geospatial-element-index/,
  ],
])("%s raises %s", (query, code, message) => {
  expect(() => run(database, query)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

test.each([
  [`count(cts:search(/m, "many")[1 to 10])`, "10", 10],
  [`cts:search(/m, "many")[1] ! string-length()`, "20", 1],
  [`count(subsequence(cts:search(doc(), "many"), 1, 5))`, "5", 5],
  [`let $found := cts:search(/m, "many") return exists($found)`, "true", 1],
  [`cts:search(doc(), cts:true-query(), cts:index-order(${YEAR}))[1] ! xdmp:node-uri(.)`, "/d/e/4", 2],
  [`count(cts:search(doc(), "many"))`, "200", 0],
  [`xdmp:estimate(cts:search(doc(), cts:not-query("many")))`, "8", 0],
  [`count(cts:search(//report, ${within("cts:point(0, 0)")}))`, "1", 1],
])("%s gives %s and reads %i documents", (query, text, read) => {
  expect(run(database, query)).toMatchObject({ text, read });
});

test("the command matches nodes without a data folder, and JavaScript searches without a path", async () => {
  const workspace = new Workspace();
  expect(await workspace.query(`cts:contains(<a>cat</a>, "cat")`)).toBe("true");
  const db = await workspace.open();
  await db.insert("/a.json", { pet: "a black cat" });
  await db.insert("/b.json", { pet: "cat, cat" });
  const script = `const query = cts.jsonPropertyWordQuery("pet", "cat");
    const found = [...cts.search(query.toObject())].map((node) => xdmp.nodeUri(node));
    found.join() + " " + cts.estimate(cts.andNotQuery(query, "black"))`;
  expect((await workspace.coppice("run", "--js", "-e", script)).stdout).toBe("/b.json,/a.json 1\n");
});

test("explain names the indexes of a search", () => {
  const [{ plan }] = compile(`cts:search(/book, cts:and-query((cts:word-query("a"), ${AT_TEN})))[1 to 10]`, {
    functions: builtins,
  }).statements;
  expect(plan.scans.join().split("\n  ")).toEqual([
    "Line 1: search the database",
    "path index: has /book",
    "word index: cts:word-query",
    "range index, node by node: cts:element-attribute-range-query",
    "reads: the documents that may match, in the order asked for, up to the end of the range",
  ]);
});
