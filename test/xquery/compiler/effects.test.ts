import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";
import { TestDatabase } from "../../database/harness.ts";
import { run as runOn, store } from "../planner/database.ts";
import { run, testQueries } from "./run.ts";

describe("an effect is neither dropped nor repeated", () => {
  const cases: [string, string][] = [
    ['let $unused := xdmp:log("a") return 1', "a"],
    ['declare variable $unused := xdmp:log("a"); 1', "a"],
    ['exists((1, xdmp:log("a")))', "a"],
    ['count((1, xdmp:log("a"))) > 0', "a"],
    ["(for $i in 1 to 3 return (xdmp:log($i), $i))[1]", "1 2 3"],
    ["(for $i in 1 to 3 order by -$i return count(xdmp:log($i)))[1]", "3 2 1"],
    ['for $i in 1 to 2 return count(xdmp:log("a"))', "a a"],
    ['declare function local:f() { xdmp:log("a") }; for $i in 1 to 2 return local:f()', "a a"],
    ['let $f := function() { xdmp:log("a") } for $i in 1 to 2 return $f()', "a a"],
    ['let $x := xdmp:log("a") return (xdmp:log("b"), $x, $x)', "a b"],
    ['if (false()) then xdmp:log("a") else ()', ""],
  ];
  for (const [query, logged] of cases) test(query, () => expect(run(query).logged.join(" ")).toBe(logged));
});

describe("nothing moves across a change", () => {
  const withMap = 'let $m := map:map() let $other := map:entry("z", 1)';
  testQueries({}, [
    [`${withMap} for $i in 1 to 3 return (map:put($m, string($i), 1), map:count($m))`, "1 2 3"],
    [`${withMap} let $before := map:count($m) return (map:put($m, "k", 1), $before)`, "0"],
    [`${withMap} let $before := <a>{ $m }</a> return (map:put($m, "k", 1), count($before//map:entry))`, "0"],
    [`${withMap} let $sum := $m + $other return (map:put($m, "k", 1), map:count($sum))`, "1"],
    [
      `${withMap} for $i in 1 to 2 return (map:put($m, string($i), 1), count(<a>{ $m }</a>//map:entry))`,
      "1 2",
    ],
    [
      `${withMap} for $i in (2, 1) let $_ := map:put($m, "k", $i) let $copy := <a>{ $m }</a> order by $i return string($copy)`,
      "1 2",
    ],
    ["for $i in 1 to 2 let $m := map:map() return (map:put($m, string($i), 1), map:count($m))", "1 1"],
    ["count(distinct-values(for $i in 1 to 20 return xdmp:random()))", "20"],
    ["count((for $i in 1 to 3 return <a/>) | ())", "3"],
    ["for $i in 1 to 2 return if ($i > 5) then xs:integer('x') else $i", "1 2"],
  ]);
});

describe("a statement is an update", () => {
  const insert = 'xdmp:document-insert("/a.xml", <a/>)';
  const cases: [string, boolean][] = [
    [`if (false()) then ${insert} else ()`, true],
    [
      `declare function local:a() { local:b() }; declare function local:b() { local:a(), ${insert} }; local:a()`,
      true,
    ],
    [`declare function local:unused() { ${insert} }; 1`, false],
    [`for-each(1, function($i) { ${insert} })`, true],
    ['xdmp:log("a"), xdmp:spawn("a.xqy")', false],
  ];
  for (const [query, isUpdate] of cases) {
    test(query, () => expect(compile(query, { functions: builtins }).statements[0].isUpdate).toBe(isUpdate));
  }
});

describe("on a database", () => {
  let database: TestDatabase;
  beforeAll(async () => {
    database = new TestDatabase();
    const boxes = Array.from({ length: 50 }, (_, index) => ({ uri: `/box/${index}.xml`, text: "<box/>" }));
    await store(database, [
      ...boxes,
      { uri: "/labels.xml", text: "<labels><label>a</label><label>b</label></labels>" },
    ]);
  });
  afterAll(() => database.destroy());

  test("a search in a loop that updates and draws random numbers is made once", () => {
    const { read } = runOn(
      database,
      `for $box in (/box)[1 to 10]
       let $choice := xdmp:random(count(/labels/label) - 1) + 1
       return xdmp:node-insert-child($box, (/labels/label)[$choice])`,
    );
    expect(read).toBe(12);
  });

  test("a function reads no further than its range", () => {
    const query = "declare function local:first($n as xs:integer) { (/box)[1 to $n] }; count(local:first(3))";
    expect(runOn(database, query)).toMatchObject({ text: "3", read: 3 });
  });

  test("the updates of a failed try are dropped", async () => {
    const query = `xdmp:document-insert("/kept.xml", <note/>),
      try { xdmp:document-insert("/dropped.xml", <note/>), error() } catch ($e) { () }`;
    const [statement] = compile(query, { functions: builtins }).statements;
    await database.update((documents) => statement.run({ documents, services: {}, now: 0 }, {}, () => {}));
    expect(runOn(database, "/note/xdmp:node-uri(.)").text).toBe("/kept.xml");
  });
});
