import { afterAll, beforeAll, expect, test } from "vitest";
import { TestDatabase } from "../database/harness.ts";
import { Running, Workspace } from "../support/command.ts";
import { run, store } from "../xquery/planner/database.ts";

const database = new TestDatabase();
afterAll(() => database.destroy());

const element = (localname, type) => ({ localname, "scalar-type": type });
const attribute = (localname, type) => ({ ...element(localname, type), "parent-localname": "sale" });

beforeAll(async () => {
  await database.configure({
    "range-element-index": [
      element("toy", "string"),
      element("gift", "string"),
      element("age", "int"),
      element("at", "dateTime"),
    ],
    "range-element-attribute-index": [attribute("units", "int"), attribute("price", "decimal")],
    "range-path-index": [{ "path-expression": "/kid/age", "scalar-type": "double" }],
    field: [{ "field-name": "wish", "field-path": [{ path: "/kid/toy" }] }],
    "range-field-index": [{ "field-name": "wish", "scalar-type": "string" }],
    "geospatial-element-attribute-pair-index": [
      { "parent-localname": "sale", "latitude-localname": "lat", "longitude-localname": "lon" },
    ],
  });
  await store(database, [
    {
      uri: "/k/1.xml",
      text: "<kid><toy>kite</toy><toy>kite</toy><toy>Drum</toy><gift>kite</gift><age>4</age></kid>",
      collections: ["red"],
    },
    { uri: "/k/2.xml", text: "<kid><toy>gone</toy><age>99</age></kid>", collections: ["old"] },
    {
      uri: "/s.xml",
      text: '<day><at>2031-03-09T12:00:00Z</at><sale units="1" price="2.5" lat="1.5" lon="2"/><sale units="3" price="6.5"/></day>',
    },
  ]);
  await store(database, [
    {
      uri: "/k/2.xml",
      text: "<kid><toy>kite</toy><toy>éclair</toy><age>9</age><note>red kite</note></kid>",
      collections: ["red", "blue"],
    },
    { uri: "/k/10.json", text: '{"toy": ["ball", "kite"], "age": 9}' },
    { uri: "/K.xml", text: "<kid><age>12</age><note>kite red</note></kid>" },
  ]);
});

const PROLOG = `
  declare variable $toy := cts:element-reference(xs:QName("toy"));
  declare variable $age := cts:json-property-reference("age");
  declare variable $sale := ("units", "price") ! cts:element-attribute-reference(xs:QName("sale"), xs:QName(.));
  declare function local:counts($items as item()*) {
    for $item in $items
    let $parts := typeswitch ($item) case json:array return json:array-values($item) case element() return $item/* default return $item
    return string-join($parts ! string(.), "/") || "=" || cts:frequency($item)
  };`;

test.each([
  ["local:counts(cts:values($toy))", "ball=1 Drum=1 éclair=1 kite=3"],
  ['local:counts(cts:values($toy, (), ("item-frequency", "frequency-order", "limit=2")))', "kite=4 ball=1"],
  ['cts:values($toy, "drum"), cts:values($toy, "e", "descending")', "Drum éclair kite Drum ball"],
  ['local:counts(cts:element-values(("toy", "gift") ! xs:QName(.), "k"))', "kite=3"],
  ['local:counts(cts:values($toy, "", (), cts:collection-query("blue")))', "éclair=1 kite=1"],
  ['cts:values($age, (), (), "red kite")', "9"],
  ["cts:values($age, 4.5), cts:values($age)[1] instance of xs:int", "9 12 true"],
  [
    'let $all := cts:values($age), $red := cts:values($age, (), (), cts:collection-query("red")) return local:counts(($all[2], $red[2]))',
    "9=2 9=1",
  ],
  ['cts:values($toy)[. eq "kite"] instance of xs:string, cts:frequency("kite")', "true 0"],
  ['cts:field-values("wish"), cts:values(cts:path-reference("/kid/age"))', "Drum éclair kite 4 9 12"],
  ['cts:element-attribute-values(xs:QName("sale"), xs:QName("price"))', "2.5 6.5"],
  ['cts:element-values(xs:QName("at"), (), "timezone=-08:00")', "2031-03-09T04:00:00-08:00"],
  [
    'cts:element-attribute-pair-geospatial-values(xs:QName("sale"), xs:QName("lat"), xs:QName("lon"))',
    "1.5,2",
  ],
  ['map:keys(cts:values($age, 9, "map"))', "9 12"],
  [
    'cts:value-match($toy, "*e*"), cts:value-match($toy, "d???"), cts:value-match($toy, "K*")',
    "éclair kite Drum",
  ],
  ['cts:element-value-match(xs:QName("toy"), "d*", "case-sensitive"), cts:value-match($age, 9)', "9"],
  ["cts:uris()", "/K.xml /k/1.xml /k/10.json /k/2.xml /s.xml"],
  ['cts:uris("/k/10", "limit=2"), cts:uris("/k/10", "descending")', "/k/10.json /k/2.xml /k/1.xml /K.xml"],
  ['cts:uris((), (), cts:element-range-query(xs:QName("age"), ">", 9))', "/K.xml"],
  [
    'count(cts:uris((), "truncate=2", cts:true-query())), count(cts:uris((), "skip=5", cts:true-query()))',
    "2 1",
  ],
  [
    'cts:values($age, (), "sample=1", cts:element-range-query(xs:QName("age"), "=", 9)) ! cts:frequency(.)',
    "2",
  ],
  ['cts:uri-match("/k*.xml"), cts:uri-match("*.json")', "/K.xml /k/1.xml /k/2.xml /k/10.json"],
  ['local:counts(cts:collections()), cts:collection-match("r*")', "blue=1 red=2 red"],
  ["local:counts(cts:value-ranges($age, (5, 7, 10)))", "4/4/5=1 9/9/7/10=2 12/12/10=1"],
  ['local:counts(cts:element-value-ranges(xs:QName("age"), (0, 1, 100), "empties"))', "0/1=0 4/12/1/100=4"],
  ['local:counts(cts:value-tuples(($age, $toy), "limit=4"))', "4/Drum=1 4/kite=1 9/ball=1 9/éclair=1"],
  [
    'cts:value-tuples((cts:element-reference(xs:QName("toy"), "nullable"), $age))[1] => xdmp:to-json-string()',
    "[null,12]",
  ],
  [
    "local:counts(cts:value-tuples((cts:uri-reference(), cts:collection-reference()), 'descending'))",
    "/k/2.xml/red=1 /k/2.xml/blue=1 /k/1.xml/red=1",
  ],
  [
    'count(cts:value-tuples($sale)), local:counts(cts:value-tuples($sale, "proximity=0"))',
    "4 1/2.5=1 3/6.5=1",
  ],
  [
    'local:counts(cts:element-value-co-occurrences(xs:QName("age"), xs:QName("toy"), ("frequency-order", "limit=1")))',
    "9/kite=2",
  ],
  ['map:get(cts:value-co-occurrences($age, $toy, "map"), "4")', "Drum kite"],
  [
    "cts:min($age), cts:max($age), cts:sum-aggregate($age), cts:avg-aggregate($age), cts:variance($age)",
    "4 12 34 8.5 11",
  ],
  [
    'cts:count-aggregate($toy), cts:count-aggregate($toy, "item-frequency"), cts:max($age, (), cts:false-query())',
    "6 7",
  ],
  ['cts:correlation($sale[1], $sale[2], "proximity=0"), cts:covariance($sale[1], $sale[2])', "1 0"],
  [
    "let $ages := cts:values($age) return (cts:count($ages), cts:sum($ages), cts:avg($ages), cts:median($ages))",
    "4 34 8.5 9",
  ],
  ["cts:reference-scalar-type($age), cts:reference-collation($toy)", "int http://marklogic.com/collation/"],
  [
    "cts:values(cts:reference-parse(<a>{$sale[1]}</a>/*)), cts:values(cts:reference-parse(xdmp:to-json($age)))",
    "1 3 4 9 12",
  ],
])("%s", (query, text) => {
  expect(run(database, PROLOG + query).text).toBe(text);
});

test.each([
  ['cts:element-values(xs:QName("name"))', "XDMP-ELEMRIDXNOTFOUND"],
  ['cts:element-reference(xs:QName("age"), "type=date")', "XDMP-ELEMRIDXNOTFOUND"],
  ['cts:values(cts:path-reference("/a", "unchecked"))', "XDMP-PATHRIDXNOTFOUND"],
  ['cts:values($toy, (), "properties")', "XDMP-OPTION"],
  ['cts:values($toy, (), ("ascending", "descending"))', "XDMP-OPTION"],
  ["cts:values(($toy, $age))", "XDMP-ARG"],
  ["cts:value-ranges($age, (5, 5))", "XDMP-ARG"],
  ['cts:values($age, "old")', "FORG0001"],
])("%s raises %s", (query, code) => {
  expect(() => run(database, PROLOG + query)).toThrow(expect.objectContaining({ code }));
});

test("lexicons read no document that the indexes decide", () => {
  expect(
    run(
      database,
      `${PROLOG} cts:uris((), (), cts:collection-query("red")), cts:values($toy), cts:sum-aggregate($age)`,
    ).read,
  ).toBe(0);
});

test("one day in three timezones is three values, in the same order on any machine, and in JavaScript", async () => {
  const workspace = new Workspace({
    "indexes.json": JSON.stringify({
      "database-name": "Documents",
      "range-element-index": [element("day", "date"), element("toy", "string")],
    }),
  });
  await workspace.coppice("config", "apply", "indexes.json");
  await workspace.query(
    '("-09:00", "Z", "+13:00") ! xdmp:document-insert(., <a><day>2031-03-09{.}</day><toy>kite</toy></a>)',
  );
  for (const TZ of ["Pacific/Auckland", "America/Anchorage"]) {
    const { stdout } = await new Running(
      workspace.path,
      ["run", "-e", 'cts:element-values(xs:QName("day"))'],
      { TZ },
    ).ended;
    expect(stdout).toBe("2031-03-09+13:00\n2031-03-09Z\n2031-03-09-09:00\n");
  }
  const script = `const [toy, day] = ["toy", "day"].map((name) => cts.jsonPropertyReference(name));
    [...cts.values(toy), ...cts.valueRanges(toy), fn.head(cts.valueCoOccurrences(toy, day))]
      .map((item) => JSON.stringify(item) + cts.frequency(item)).join(" ")`;
  expect((await workspace.coppice("run", "--js", "-e", script)).stdout).toBe(
    '"kite"3 {"minimum":"kite","maximum":"kite"}3 ["kite","2031-03-09+13:00"]1\n',
  );
});
