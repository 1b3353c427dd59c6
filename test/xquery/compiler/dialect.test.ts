import { describe, expect, test } from "vitest";
import { run, testQueries } from "./run.ts";

const PAIR = "declare function local:pair($a as xs:string, $b as xs:integer) { concat($a, $b) };";
const JSON_DOCUMENT = `document { object-node {
  "name": "Ada", "age": 36, "none": null-node {}, "tags": array-node { "x", "y" },
  "home": object-node { "city": "Oslo", "name": "flat" } } }`.replace(/\s+/g, " ");

describe("function mapping", () => {
  testQueries({}, [
    [`${PAIR} local:pair(("a", "b"), (1, 2))`, "a1 a2 b1 b2"],
    [`${PAIR} count(local:pair((), 1))`, "0"],
    [`${PAIR} local:pair(<r><s>a</s><s>b</s></r>/s, 1)`, "a1 b1"],
    [`declare option xdmp:mapping "false"; ${PAIR} local:pair((), 1)`, "error XPTY0004"],
    [`xquery version "1.0"; ${PAIR} local:pair(("a", "b"), 1)`, "error XPTY0004"],
    ['matches("abc", ("b", "z"))', "true false"],
    ['count(matches("abc", ()))', "0"],
    ['upper-case(("a", "b"))', "error XPTY0004"],
  ]);

  test("evaluates the other arguments once", () => {
    expect(run(`${PAIR} local:pair(("a", "b"), (xdmp:log("once"), 1))`).logged).toEqual(["once"]);
  });
});

describe("predicates and boolean values", () => {
  testQueries({}, [
    ["(11 to 20)[2 to 4]", "12 13 14"],
    ["let $n := 3 return (11 to 20)[$n to $n + 1]", "13 14"],
    ["(11 to 20)[last() - 1 to last()]", "19 20"],
    ["(11 to 20)[-5 to 1], (11 to 20)[4 to 2], (11 to 20)[() to 2]", "11"],
    ["(1 to 9000000000000)[. mod 2 = 0][1 to 2]", "2 4"],
    ["<r><a><b>1</b><b>2</b></a><a><b>3</b><b>4</b></a></r>/a/b[2 to 5]/string()", "2 4"],
    ['xquery version "3.1"; (11 to 20)[2 to 4]', "error FORG0006"],
    ['if (("a", "b")) then 1 else 0', "1"],
    ['xquery version "1.0"; if (("a", "b")) then 1 else 0', "error FORG0006"],
  ]);
});

describe("xdmp:set", () => {
  testQueries({}, [
    ["let $x := 1 return ($x, xdmp:set($x, (2, 3)), $x)", "1 2 3"],
    ["let $sum := 0 return (for $i in 1 to 4 return xdmp:set($sum, $sum + $i), $sum)", "10"],
    ["for $i in 1 to 2 return (xdmp:set($i, $i * 10), $i)", "10 20"],
    ["let $x := 1 let $y := $x return (xdmp:set($x, 2), $y)", "1"],
    ["let $n := 3 return for $i in (1 to 5)[. <= $n] return (xdmp:set($n, 0), $i)", "1 2 3"],
    [
      "declare variable $g := 1; declare function local:f() { xdmp:set($g, $g + 1) }; local:f(), local:f(), $g",
      "3",
    ],
    ['let $x as xs:integer := 1 return xdmp:set($x, "a")', "error XPTY0004"],
    ["let $x as xs:integer := <a>7</a> return $x + 1", "8"],
  ]);
});

describe("try and catch", () => {
  testQueries({}, [
    ["try { 1 div 0 } catch ($e) { $e/(error:code, error:name)/string() }", "XDMP-DIVBYZERO err:FOAR0001"],
    [
      'try { error(xs:QName("mine"), "BAD", (1, 2)) } catch ($e) { $e/error:code/string(), $e//error:datum/string() }',
      "BAD 1 2",
    ],
    ["try { (1, 2, error()) } catch ($e) { 0 }", "0"],
    ["try { 1,\n xs:integer('x') } catch ($e) { $e//error:line/string() }", "2"],
    ["try { 1 div 0 } catch ($e) { xdmp:rethrow() }", "error FOAR0001"],
    ["xdmp:rethrow()", "error XDMP-RETHROW"],
    [
      "declare function local:f($x as xs:integer) { $x }; try { local:f('a') } catch ($e) { $e/error:code/string() }",
      "XDMP-AS",
    ],
    ["<a>{ try { <b>{ error() }</b> } catch ($e) { <c/> } }</a>", "<a><c/></a>"],
  ]);
});

describe("JSON, binary and maps", () => {
  testQueries({}, [
    [
      'object-node { "a": 1, "b": ("x", "y"), "c": (), "d": true() }',
      '{"a":1,"b":["x","y"],"c":null,"d":true}',
    ],
    ['array-node { 1.5, number-node { "2" }, boolean-node { 0 }, null-node {} }', "[1.5,2,false,null]"],
    ['object-node { "a": 1, "a": 2 }', "error XDMP-JSONDUPKEY"],
    [`${JSON_DOCUMENT}/(name, tags, home/city)/string()`, "Ada x y Oslo"],
    [`${JSON_DOCUMENT}//name/string()`, "Ada flat"],
    [
      `${JSON_DOCUMENT}/(age + 1, count(data(none)), count(*/array-node("tags")), count(.//array-node("tags")))`,
      "37 0 0 1",
    ],
    ['string(binary { "cafe" })', "CAFE"],
    ['<a>{ map:entry("k", 1) }</a>/map:map/map:entry/string(@key)', "k"],
    ['map:count(map:entry("a", 1) + map:entry("b", 2))', "2"],
    ['map:keys(-map:entry("a", "z"))', "z"],
    ['xdmp:function(xs:QName("fn:concat"))("a", "b")', "ab"],
  ]);
});

testQueries({}, [
  ['<a xmlns:p="u"><b/></a>/b/namespace::p/(.., ancestor::*) ! name()', "a b"],
  ['let $a := <a xmlns:p="u"/> return $a/namespace::p is $a/namespace::p', "true"],
]);
