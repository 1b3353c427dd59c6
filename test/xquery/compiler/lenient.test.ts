import { describe } from "vitest";
import { testQueries } from "./run.ts";

const TYPED = `<a xsi:type="xs:integer">07</a>`;

describe("1.0-ml", () =>
  testQueries({}, [
    [
      `1 eq (2, 1), 1 eq (2, 3), count(1 eq ()), <a>01</a> eq 1, (1 eq 1) eq (2 gt (3, 1))`,
      "true false 0 true true",
    ],
    [`(1 to 5)[. eq (2, 4)], if (() ne 1) then "a" else "b", not(() eq 1)`, "2 4 b true"],
    [
      `declare function local:is($a, $b) { $a eq $b }; local:is(<a n="2"/>/@n, 2), local:is("2", 2)`,
      "error XPTY0004",
    ],
    [`(1, 2) * (3, 4), (1 to 2) ! . + 1`, "3 4 6 8 2 3"],
    [`declare option xdmp:mapping "false"; (1, 2) * 3`, "error XPTY0004"],
    [
      `data(${TYPED}) instance of xs:integer, ${TYPED}/data(), data(<a xsi:type="xs:boolean">1</a>)`,
      "true 7 true",
    ],
    [`data(<a xsi:type="cts:point">1,2</a>) instance of xs:untypedAtomic`, "true"],
    [`deep-equal((1, 2), data((<a>1</a>, <a>2.0</a>))), deep-equal(1, data(<a>x</a>))`, "true false"],
    [`(<cts:word-query/>, <a/>) ! (. instance of element(*, cts:query))`, "true false"],
    [`concat("a"), 1 to ceiling(3 div 2), remove((1, 2), 1e0)`, "a 1 2 2"],
    [`1 to 1.5`, "error XPTY0004"],
    [
      `declare function local:at($a, $i) { $a[$i] }; let $a := json:to-array((7, 8)) return ($a[2], local:at($a, 1), local:at((4, 5), 2), $a[3])`,
      "8 7 5",
    ],
    [
      `let $a := json:to-array((7, 8)) return ($a[json:array-size($a)], $a[xs:integer(2) - 1], count($a[exists($a)]))`,
      "8 7 1",
    ],
    [
      `array-node { 1, "a", object-node { "k": null-node {} } }/* ! xdmp:describe(.)`,
      `number-node{1} text{"a"} object-node{"k":null-node{}}`,
    ],
    [
      `try { 1 lt "a" } catch ($e) { string($e/error:message), contains($e/error:format-string, "xs:string") }`,
      "Items not comparable true",
    ],
    [
      `string(xdmp:from-json-string('{"a": [1.5, "b", null, true]}')), xdmp:describe(json:object())`,
      `{"a":[1.5,"b",null,true]} json:object()`,
    ],
    [`let $tree := <a><b>1</b></a> return string(xdmp:unpath("$tree/b"))`, "1"],
    [`try { validate strict { <a/> } } catch ($e) { string($e/error:code) }`, "XQST0075"],
    [
      `declare function local:f($a) { 1 }; ("count", "local:f", "xdmp:none") ! function-available(.), function-available("local:f", 2)`,
      "true true false false",
    ],
  ]));

describe("3.1", () =>
  testQueries({ dialect: "3.1" }, [
    [`1 eq (2, 1)`, "error XPTY0004"],
    [`<a>1</a> eq 1`, "error XPTY0004"],
    [`(1, 2) * 3`, "error XPTY0004"],
    [`data(${TYPED})`, "07"],
    [`map:new()`, "error XPST0017"],
    [`xquery version "3.0"; map:new((map:entry(1, "a"), map:entry(1, "b")))(1)`, "b"],
  ]));
