import { rmSync } from "node:fs";
import { join } from "node:path";
import { placeOf } from "../../src/store/place.ts";
import { expect, test, vi } from "vitest";
import { Workspace } from "../support/command.ts";

const LIBRARY = `module namespace l = "urn:l";
  declare variable $l:id := xdmp:random();
  declare private variable $l:factor as xs:double := 1.5e0;
  declare private function l:scale($x) { $x * $l:factor };
  declare function l:scaler($n) { function() { l:scale($n) } };
  declare function l:join($a, $b) { $a || $b };`;

const PROLOG = `import module namespace l = "urn:l" at "lib.xqy";
  declare variable $given external;
  declare variable $logged := (xdmp:log("initialized"), 5);
  declare function local:logged() { $logged };
  declare function local:typed($f as function() as xs:integer) { $f };
  declare function local:run($f) { xdmp:spawn-function($f, map:entry("result", true())) };`;

/** A string is the code of an error. */
const CASES: [query: string, expected: unknown[] | string][] = [
  [
    `for $i in 1 to 2 let $x := <x>{$i}</x> return local:run(function() { $i, $x })`,
    [1, "<x>1</x>", 2, "<x>2</x>"],
  ],
  [`local:run(l:scaler(2))`, [3]],
  [`local:run(function() { $l:id }) eq $l:id, local:run(function() { $given })`, [true, "outside"]],
  [`local:run(local:logged#0), local:run(true#0), local:run(local:typed(function() { 1 }))`, [5, true, 1]],
  [`let $given := "inner" return local:run(function() { $given })`, ["inner"]],
  [`let $p := l:join("a", ?), $u := upper-case#1 return local:run(function() { $u($p("b")) })`, ["AB"]],
  [
    `let $near := xdmp:function(xs:QName("local:logged")), $far := xdmp:function(xs:QName("l:join"), "lib.xqy")
     return local:run(function() { xdmp:apply($near), xdmp:apply($far, 1, 2) })`,
    [5, "12"],
  ],
  [
    `for $i in 1 return local:run(function() { xdmp:set($i, $i + 1), local:run(function() { xdmp:value("$i") }) })`,
    [2],
  ],
  [`for $i in (1, 1, 2) let $k := $i group by $k return local:run(function() { count($i) })`, [2, 1]],
  [
    `let $adder := local:run(function() { let $n := 1 return function($m) { $n + $m } }) return $adder(2)`,
    [3],
  ],
  [
    `let $q := cts:word-query("kid"), $box := cts:box(1, 2, 3, 4)
     return local:run(function() { cts:contains(<a>a kid</a>, $q), $box instance of cts:box })`,
    [true, true],
  ],
  [
    `local:run(function() { xdmp:document-insert("/a.xml", <a/>) }); xdmp:node-uri(xdmp:spawn-function(function() { /a }, map:entry("result", true())))`,
    ["/a.xml"],
  ],
  [
    `try { data(local:run(function() { error(xs:QName("local:e"), "MINE", "why") })) } catch ($e) { $e/(error:code, error:data)/string() }`,
    ["MINE", "why"],
  ],
  [
    `xdmp:spawn("call.xqy", (xs:QName("f"), function() { count(/a[. = ""]) }), map:entry("result", true()))`,
    [1],
  ],
  [`local:run(function() { 1 div 0 })`, "FOAR0001"],
];

test("a function and what it captures reach another process", async () => {
  const workspace = new Workspace({ "lib.xqy": LIBRARY, "call.xqy": "declare variable $f external; $f()" });
  let initialized = 0;
  const db = await workspace.open({
    onLog: (entry) => (initialized += Number(entry.includes("initialized"))),
  });
  for (const [query, expected] of CASES) {
    const outcome = await db
      .xquery(PROLOG + query, { given: "outside" }, { root: workspace.path })
      .catch((error) => error);
    if (typeof expected === "string") expect.soft(outcome, query).toMatchObject({ code: expected });
    else expect.soft(outcome, query).toEqual(expected);
  }
  expect(initialized).toBe(CASES.length);
});

test("a spawned function runs after a restart without its files, and its errors show its source", async () => {
  const workspace = new Workspace({
    "lib.xqy": LIBRARY,
    "main.xqy": `import module namespace l = "urn:l" at "lib.xqy";
      for $n in (2, 0) let $f := l:scaler($n)
      return xdmp:spawn-function(function() { xdmp:document-insert("/" || $n, <n>{6 idiv $f()}</n>) })`,
  });
  expect(await workspace.coppice("run", "main.xqy", "--no-wait")).toMatchObject({ status: 0 });
  for (const file of ["lib.xqy", "main.xqy"]) rmSync(join(workspace.path, file));
  const failure = { status: 1, stderr: expect.stringContaining("6 idiv $f()") };
  expect(await workspace.coppice("tasks", "wait")).toMatchObject(failure);
  expect(await workspace.query("/n")).toBe("<n>2</n>");
  // The source is kept for as long as a task, even a failed one, may need it.
  await workspace.coppice("tasks", "retry", "2");
  expect(await workspace.coppice("tasks", "wait")).toMatchObject(failure);
  await workspace.coppice("tasks", "purge");
  await workspace.query("/n");
  vi.stubEnv("COPPICE_HOST_FOLDER", workspace.folder);
  const store = await placeOf(workspace.data).open({ session: "test", create: false });
  expect(store.readRecords(["source"])).toEqual([]);
  await store.close();
});
