import { expect, test } from "vitest";
import { run } from "./run.ts";

const DATA =
  'let $r := <r><p id="a"/><p id="b"/><o by="b" n="1"/><o by="a" n="2"/><o by="b" n="3.0"/></r> return ';

const cases: [rewrite: string, query: string, text: string, applies: boolean][] = [
  ["dropUnusedLet", "let $x := 1 to 5 return 2", "2", true],
  ["dropUnusedLet", "let $x as xs:string := 1 return 2", "error XPTY0004", false],
  ["inlineLet", "let $x := 1 to 5 return count($x)", "5", true],
  ["inlineLet", "let $x := <a/> return count((1, 2) ! $x | ())", "1", false],
  ["inlineLet", "let $x := 1 div 0 return try { $x } catch * { 0 }", "error FOAR0001", false],
  ["inlineLet", "for $i in (2, 1) let $x := 1 to $i order by $i return count($x)", "1 2", true],
  ["headToPosition", "head(3 to 5)", "3", true],
  ["subsequenceToRange", "subsequence(11 to 20, 3, 2)", "13 14", true],
  ["subsequenceToRange", "subsequence(11 to 20, 1.5, 2)", "12 13", false],
  ["positionTestToRange", "(11 to 20)[position() < 3]", "11 12", true],
  ["positionTestToRange", "(11 to 20)[position() = 2 to 3]", "12 13", true],
  ["positionTestToRange", "(3, 2, 1)[position() <= .]", "3 2", false],
  ["countToExists", "count((1 to 9)[. > 8]) > 0", "true", true],
  ["countToExists", "count((1 to 9)[. > 8]) > 1", "false", false],
  [
    "limitOrderBy",
    "(for $i in 1 to 50 order by $i mod 7 descending return $i)[position() <= 3]",
    "6 13 20",
    true,
  ],
  ["limitOrderBy", "(for $i in 1 to 50 order by $i return $i[. > 9])[1]", "10", false],
  ["hoistInvariant", "for $i in 1 to 2 return $i + sum(1 to 3)", "7 8", true],
  ["hoistInvariant", "for $i in 1 to 2 return sum(1 to $i)", "1 3", false],
  ["indexedJoin", `${DATA} for $p in $r/p return count($r/o[@by = $p/@id])`, "1 2", true],
  [
    "indexedJoin",
    `${DATA} for $p in $r/p, $o in $r/o where $p/@id = $o/@by and $o/@n > 1 return data($o/@n)`,
    "2 3.0",
    true,
  ],
  ["indexedJoin", `${DATA} for $n in (3, 1) return $r/o[@n = $n]/data(@n)`, "3.0 1", true],
  ["indexedJoin", `${DATA} for $i in 1 to 1 return $r/o[@by = ("a", "b", "a")[$i]]/data(@n)`, "2", true],
  ["indexedJoin", `${DATA} for $p in $r/p return count($r/o[@by != $p/@id])`, "2 1", true],
  ["indexedJoin", `${DATA} for $n in (2, 5) return count($r/o[$n < @n * 2])`, "2 1", true],
  ["indexedJoin", `${DATA} for $n in (2, 5) return count($r/o[@n * $n > $n])`, "2 2", false],
  ["indexedJoin", `${DATA} for $p in $r/p return count($r/o[@by eq $p/@id])`, "1 2", true],
  [
    "indexedJoin",
    `declare function local:f($s, $k) { $s[. = $k] }; let $s := 1 to 20 return (3 to 9) ! local:f($s, .)`,
    "3 4 5 6 7 8 9",
    true,
  ],
  ["indexedComparison", "let $s := (1 to 40)[. mod 2 = 0] return (3 to 6)[. = $s]", "4 6", true],
  ["indexedComparison", "let $s := (1 to 40)[. mod 2 = 0] return (3 to 6)[. != $s]", "3 4 5 6", false],
  ["splitJoinPredicate", `${DATA} for $p in $r/p return count($r/o[@n > 1 and @by = $p/@id])`, "1 1", true],
  [
    "splitJoinPredicate",
    `${DATA} for $p in $r/p return count($r/o[position() > 1 and @by = $p/@id])`,
    "1 1",
    false,
  ],
  ["liftJoinPredicate", `${DATA} for $p in $r/p return $r/o[@by = $p/@id][1]/data(@n)`, "2 1", true],
  [
    "liftJoinPredicate",
    `${DATA} for $p in $r/p return ($r, <r><o by="a" n="4"/></r>)/o[@by = $p/@id][1]/data(@n)[. = 4]`,
    "4",
    false,
  ],
  ["someToJoin", `${DATA} for $n in (2, 4) return some $o in $r/o satisfies $o/@n = $n`, "true false", true],
  [
    "someToJoin",
    `${DATA} for $n in (2, 4) return every $o in $r/o satisfies $o/@n = $n`,
    "false false",
    false,
  ],
  [
    "moveJoinUp",
    `${DATA} for $p in $r/p, $o in $r/o, $i in 1 to 2 where $o/@by = $p/@id return $i`,
    "1 2 1 2 1 2",
    true,
  ],
  [
    "moveJoinUp",
    `${DATA} for $n in 2 to 2, $p in $r/p where $p/@id castable as xs:integer and xs:integer($p/@id) = $n return 1`,
    "",
    false,
  ],
  [
    "moveJoinUp",
    `${DATA} for $p in $r/p, $o in $r/o where $p/@id != "a" and $o/@by = $p/@id return 1`,
    "1 1",
    true,
  ],
  [
    "moveJoinUp",
    `xquery version "3.1"; ${DATA} for $p in $r/p, $o in $r/o, $i in 1 where $o/@by eq $p/@id return $i`,
    "1 1 1",
    true,
  ],
  [
    "moveJoinUp",
    `${DATA} for $n in 1 to 2, $a in $r/o/@* where $a castable as xs:double and $a = $n return $n`,
    "1 2",
    false,
  ],
  [
    "moveJoinUp",
    `${DATA} for $id in ("a", "c"), $p in ($r/p, 1) where $p instance of node() and $p/@id = $id return $id`,
    "a",
    false,
  ],
  [
    "moveJoinUp",
    `xquery version "3.1"; ${DATA} for $id in ("a", "c"), $e in $r/* where count($e/@*) = 1 and $e/@* eq $id return $id`,
    "a",
    false,
  ],
  [
    "whereToJoin",
    `${DATA} for $n in 2 to 2, $p in $r/p where $p/@id castable as xs:integer and xs:integer($p/@id) = $n return 1`,
    "",
    true,
  ],
  ["whereToJoin", `${DATA} for $p in $r/p, $o at $i in $r/o where $o/@by = $p/@id return $i`, "2 1 3", false],
  ["splitWhere", "for $i in 1 to 9 where $i > 2 and $i < 5 return $i", "3 4", true],
  ["ifToWhere", "for $i in 1 to 4 return if ($i > 2) then $i else ()", "3 4", true],
  ["ifToWhere", "for $i in 1 to 2 return if ($i > 1) then $i else 0", "0 2", false],
  ["dropIdentityLoop", "for $i in 1 to 2 return $i", "1 2", true],
  ["dropIdentityLoop", "for $i as xs:string in 1 to 2 return $i", "error XPTY0004", false],
  ["forEachToLoop", "for-each(1 to 2, function($i) { $i * 2 })", "2 4", true],
  ["forEachToLoop", "5 ! for-each(1 to 2, function($i) { . })", "error XPDY0002", false],
  ["positionTestToRange", "(11 to 14)[position() > last() - 2]", "13 14", true],
  [
    "countWhileGrouping",
    "for $i in 1 to 5 let $v := 1 to $i group by $k := $i mod 2 return count($v)",
    "9 6",
    true,
  ],
  ["countWhileGrouping", "for $i in 1 to 5 group by $k := $i mod 2 return count($i) + $i[1]", "4 4", false],
];

for (const [rewrite, query, text, applies] of cases) {
  test(`${rewrite}: ${query}`, () => {
    const outcome = run(query, { dialect: "3.1" });
    expect(outcome.text).toBe(text);
    expect(outcome.rewrites.includes(rewrite)).toBe(applies);
    expect(run(query, { dialect: "3.1", optimize: false })).toMatchObject({ text, rewrites: [] });
  });
}
