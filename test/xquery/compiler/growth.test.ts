// Each query does 100,000 steps. It would take minutes, and fail by its time limit, if a step cost as much as all before it.
import { expect, test } from "vitest";
import { run } from "./run.ts";

const N = "100000";
const ROWS = `let $rows := <r>{ (1 to ${N}) ! <a k="{.}"/> }</r>/a`;

const cases: [what: string, query: string, text: string][] = [
  ["append in a fold", `count(fold-left(1 to ${N}, (), function($all, $i) { $all, $i }))`, N],
  ["prepend in a fold", `fold-left(1 to ${N}, (), function($all, $i) { $i, $all })[2]`, "99999"],
  [
    "append to a typed parameter",
    `declare function local:f($all as xs:integer*, $i) as xs:integer* { if ($i = 0) then $all else local:f(($all, $i), $i - 1) };
     sum(local:f((), ${N}))`,
    "5000050000",
  ],
  [
    "head and tail",
    `declare function local:f($rest, $sum) { if (empty($rest)) then $sum else local:f($rest[position() > 1], $sum + head($rest)) };
     local:f(1 to ${N}, 0)`,
    "5000050000",
  ],
  [
    "append with xdmp:set",
    `xquery version "1.0-ml"; let $all := () return (for $i in 1 to ${N} return xdmp:set($all, ($all, $i)), count($all))`,
    N,
  ],
  [
    "push and pop",
    `count(fold-left(1 to ${N}, (), function($stack as xs:integer*, $i) { if ($i mod 4 = 0) then tail($stack) else ($i, $stack) }))`,
    "50000",
  ],
  [
    "append to a value of a map:map",
    `xquery version "1.0-ml"; let $map := map:map()
     return (for $i in 1 to ${N} return map:put($map, "k", (map:get($map, "k"), $i)), count(map:get(map:new($map), "k")))`,
    N,
  ],
  ["append to a string", `string-length(fold-left(1 to ${N}, "", function($text, $i) { $text || "x" }))`, N],
  [
    "join onto a string",
    `string-length(fold-left(1 to ${N}, "", function($text, $i) { string-join(($text, "ab"), ",") })) idiv 3`,
    N,
  ],
  [
    "put in a typed map",
    `map:size(fold-left(1 to ${N}, map {}, function($map as map(xs:integer, item()), $i) { map:put($map, $i, $i) }))`,
    N,
  ],
  [
    "append to a map's value",
    `count(fold-left(1 to ${N}, map {}, function($map, $i) { map:put($map, "k", ($map?k, $i)) })?k)`,
    N,
  ],
  [
    "join a typed array",
    `array:size(fold-left(1 to ${N}, [], function($array as array(item()), $i) { array:join(($array, [$i])) }))`,
    N,
  ],
  [
    "an untyped key and a number",
    `${ROWS} return sum((1 to ${N}) ! (let $i := . return count($rows[@k = $i])))`,
    N,
  ],
  [
    "a count below a bound",
    `${ROWS} return sum(for $i in 1 to ${N} return count($rows[@k < $i]))`,
    "4999950000",
  ],
  ["a value in a list", `${ROWS} return count($rows[@k = $rows/@k[. mod 2 = 0]])`, "50000"],
  [
    "a join in a function",
    `declare function local:find($rows, $k) { $rows[@k eq $k] }; ${ROWS}
     return count(for $row in $rows return local:find($rows, $row/@k))`,
    N,
  ],
];

test.each(cases)("%s", (_, query, text) => expect(run(query, { dialect: "3.1" }).text).toBe(text));
