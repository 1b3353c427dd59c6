import { describe } from "vitest";
import { testExamples } from "./examples.ts";

describe("sequences", () => {
  testExamples("3.1", [
    ["insert-before((1, 2), 2, (8, 9)), insert-before(1, 9, 2), insert-before(1, -1, 0)", "1|8|9|2|1|2|0|1"],
    ["remove(1 to 3, 2), remove(7, 0), reverse(1 to 2), tail(1 to 2)", "1|3|7|2|1|2"],
    ["subsequence#3(1 to 5, 1.5, 2), head#1(()), count#1(1 to 3)", "2|3|3"],
    ['distinct-values((1, 1.0, 1e0, "1", xs:untypedAtomic("1"), 0e0 div 0, 0e0 div 0))', "1|1|NaN"],
    ['index-of((1, "1", 1e0), 1)', "1|3"],
    ['deep-equal(<a b="1"/>, <a b="1"></a>), deep-equal((1, 2), (2, 1))', "true|false"],
    ["zero-or-one((1, 2))", "error FORG0003"],
    ["one-or-more(())", "error FORG0004"],
    ["exactly-one(())", "error FORG0005"],
    ['boolean#1(("a", "b"))', "error FORG0006"],
  ]);
  testExamples("1.0-ml", [['boolean#1(("a", "b"))', "true"]]);
});

describe("higher-order functions", () => {
  testExamples("3.1", [
    ["for-each(1 to 2, function($n) { $n, -$n }), filter(1 to 4, function($n) { $n > 3 })", "1|-1|2|-2|4"],
    ['fold-left(1 to 3, "", concat#2), fold-right(1 to 3, "x", concat#2)', "123|123x"],
    ["for-each-pair(1 to 3, 4 to 5, concat#2)", "14|25"],
    ["sort((2, -3, 1)), sort((2, -1, 1), (), abs#1)", "-3|1|2|-1|1|2"],
    ['sort((1, "a"))', "error XPTY0004"],
    ["filter(1, string#1)", "error XPTY0004"],
    ['apply(concat#2, ["a", "b"]), function-name(fn:abs#1), function-arity(abs#1)', "ab|fn:abs|1"],
    ["apply(abs#1, [])", "error FOAP0001"],
    ["fn:map(abs#1, -1)", "error XPST0017"],
    [
      'load-xquery-module("urn:shop", map {"location-hints": "/shop.xqy"})?functions(QName("urn:shop", "double"))?1(4)',
      "8",
    ],
    ['load-xquery-module("urn:none")', "error FOQM0002"],
  ]);
  testExamples("1.0-ml", [
    ["fn:map(abs#1, (-1, -2)), fn:map-pairs(concat#2, 1, 2)", "1|2|12"],
    ["let $big := function($n) { $n > 2 } return (filter($big, 1 to 3), filter(1 to 3, $big))", "3|3"],
    ['fold-left(concat#2, "", 1 to 3), fold-right(1 to 3, "x", concat#2)', "123|123x"],
  ]);
});

describe("W3C maps and arrays", () => {
  testExamples("3.1", [
    [
      'let $m := map {1: "a"} return (map:put($m, 1, "b")(1), map:get($m, 1.0), map:size(map:remove($m, 1)))',
      "b|a|0",
    ],
    [
      '("use-first", "use-last", "combine") ! map:merge((map {1: "a"}, map {1: "b"}), map {"duplicates": .})(1)',
      "a|b|a|b",
    ],
    ['map:merge((map {1: 1}, map {1: 2}), map {"duplicates": "reject"})', "error FOJS0003"],
    ['map:merge((), map {"duplicates": "maybe"})', "error FOJS0005"],
    ['map:find([map {"k": 1, "j": map {"k": 2}}], "k")', "[1,2]"],
    [
      'map:for-each(map {"a": 1}, concat#2), map:contains(map:entry(1, ()), 1), map:keys(map {2: 0})',
      "a1|true|2",
    ],
    ["array:put([1, 2], 1, 0), array:append([], ()), array:insert-before([1], 2, 5)", "[0,2]|[()]|[1,5]"],
    ["array:subarray([1, 2, 3], 2, 1), array:remove([1, 2, 3], (3, 1)), array:tail([1])", "[2]|[2]|[]"],
    ["array:subarray([1], 1, 2)", "error FOAY0001"],
    ["array:subarray([1], 1, -1)", "error FOAY0002"],
    ["array:tail([])", "error FOAY0001"],
    ["array:join(([1], [2])), array:reverse([1, 2]), array:flatten([1, [(2, [3])]])", "[1,2]|[2,1]|1|2|3"],
    [
      "array:sort([(1, 2), 1, ()]), array:filter([(), 1], exists#1), array:for-each([()], count#1)",
      "[(),1,(1,2)]|[1]|[0]",
    ],
    ['array:fold-left([1, 2], "x", concat#2), array:fold-right([1, 2], "x", concat#2)', "x12|12x"],
  ]);
});

describe("MarkLogic's maps and arrays", () => {
  testExamples("1.0-ml", [
    ['let $m := map:map() return (map:put($m, "a", (1, 2)), map:get($m, "a"), map:count($m))', "1|2|1"],
    ['map:entry("a", 1) => map:with("a", ()) => map:contains("a")', "false"],
    [
      'map:new((map:entry("a", 1), map:entry("a", 2), map:entry("b", 3))) ! (map:keys(.), map:get(., "a"))',
      "a|b|2",
    ],
    [
      'map:entry("a", 1) ! (map:delete(., "a"), map:count(.), map:put(., "b", 1), map:clear(.), map:count(.))',
      "0|0",
    ],
    ["for $n in 1 to 2 let $m := map:map() return (map:put($m, string($n), 1), map:count($m))", "1|1"],
    [
      `let $m := map:entry("n", (1, xs:date("2020-01-02"))) => map:with("e", <e/>) => map:with("m", map:entry("k", "v"))
       let $copy := map:map(<x>{$m}</x>/*)
       return (map:get($copy, "n") ! xdmp:type(.), name(map:get($copy, "e")), map:get(map:get($copy, "m"), "k"))`,
      "integer|date|e|v",
    ],
    ['json:object-define(("b", "a")) => map:with("a", 1)', '{"b":null,"a":1}'],
    ["json:array(<x>{xdmp:from-json-string('[1, null, {\"a\": [true]}]')}</x>/*)", '[1,null,{"a":[true]}]'],
    [
      "json:to-array(1 to 3, 2), json:to-array(1, 3, 0), json:subarray(json:to-array(1 to 5), 2, 2)",
      "[1,2]|[1,0,0]|[2,3]",
    ],
    [
      "json:array() ! (json:array-push(., 1), json:array-push(., ()), json:array-size(.), json:array-values(.))",
      "2|1",
    ],
    [
      "json:to-array(1 to 3) ! (json:array-pop(.), json:set-item-at(., 1, 9), json:array-resize(., 3), .)",
      "3|[9,2,null]",
    ],
    ["json:array-values(json:to-array(1) => json:array-with(json:to-array(2)), true())", "1|2"],
    ["json:set-item-at(json:to-array(1), 2, 0)", "error XDMP-ARRAYINDEXOUTOFBOUNDS"],
    ["json:to-array((), 1e12)", "error XDMP-ARRAYINDEXOUTOFBOUNDS"],
  ]);
});
