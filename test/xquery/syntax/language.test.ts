import { describe, expect, test } from "vitest";
import { itemText } from "../../../src/formats/serialize/item-text.ts";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";

const LIBRARIES = {
  "shop.xqy": `module namespace shop = "shop";
    declare variable $RATE := 2;
    declare private function scale($n) { $n * $RATE };
    declare function total($prices) { scale(sum($prices)) };`,
  "tax.xqy": 'module namespace shop = "shop"; declare variable $shop:tax := 5;',
  "till.xqy": 'module namespace till = "till"; import module "shop" at "tax.xqy";',
  "even.xqy": `module namespace even = "even"; import module namespace odd = "odd" at "odd.xqy";
    declare function even:test($n) { $n = 0 or odd:test($n - 1) };`,
  "odd.xqy": `xquery version "3.1"; module namespace odd = "odd"; import module namespace even = "even" at "even.xqy";
    declare function odd:test($n) { $n != 0 and even:test($n - 1) };`,
};

function evaluate(query) {
  const loadModules = (_, [uri]) => [{ uri, text: LIBRARIES[uri] }];
  const texts = [];
  for (const statement of compile(query, { functions: builtins, loadModules }).statements) {
    statement.run({ now: 0, services: { surroundings: { modules: { root: "/" } } } }, {}, (item) =>
      texts.push(itemText(item)),
    );
  }
  return texts.join("|");
}

describe("the standard grammar", () => {
  test.each([
    ["1 + 2 * 3 - -4 idiv 2", "9"],
    ["1 to 2, 1 || 2 = '12' and 0 or 1", "1|2|true"],
    ["<for><div>6</div></for> ! (div div div)", "1"],
    ["let $a-b := 5, $a := 1 return $a-b -$a", "4"],
    ["1 (: a (: nested :) comment :) + 1", "2"],
    ["'it''s', \"&lt;&#x41;\"", "it's|<A"],
    ["``[`{1, 2}` ` {x}]``", "1 2 ` {x}"],
    ["-2 => abs() => string()", "2"],
    ["concat(?, 'b')('a'), map { 'k': [1, 2] }?k?2", "ab|2"],
    ["Q{http://www.w3.org/2005/xpath-functions}count((1, 2))", "2"],
    ["<a> <b/> {1}{2} &#32;</a>", "<a><b/>12  </a>"],
    [
      "declare copy-namespaces no-preserve, inherit; <a><b xmlns:p='u'/>{<c xmlns:p='u'/>}</a>",
      '<a><b xmlns:p="u"/><c/></a>',
    ],
    ["declare boundary-space preserve; <a> {1} </a>", "<a> 1 </a>"],
    ["string(<a b='x\n{{{1, 2}}}'/>/@b)", "x {1 2}"],
    ["string(<a b='{namespace-uri(<p:c/>)}' xmlns:p='late'/>/@b)", "late"],
    ["for $n in 1 to 4 let $m := $n group by $k := $n mod 2 order by $k return sum($m)", "6|4"],
    ["for $n in 1 to 4 group by $a := $n mod 2 group by $b := 1 return count($n)", "4"],
    ["for tumbling window $w in 1 to 4 start at $s when true() end at $e when $e > $s return sum($w)", "3|7"],
    ["try { 1 div 0 } catch err:FOAR0001 { local-name-from-QName($err:code) }", "FOAR0001"],
    ["declare variable $a := $b + 1; declare variable $b := 1; $a", "2"],
    ["(# local:hint anything #) { unordered { 1 } }", "1"],
    ['import module namespace s = "shop" at "shop.xqy"; import module "till" at "till.xqy"; $s:tax', "5"],
    ['import module namespace even = "even" at "even.xqy"; even:test(10)', "true"],
  ])("%j", (query, result) => {
    expect(evaluate(`xquery version "3.1"; ${query}`)).toBe(result);
  });
});

describe("1.0-ml", () => {
  test.each([
    ["\ufeff1\u00a0+\r\n\u00a02", "3"],
    ["declare %local:tag() function local:f($a as xs:anySimpleType) { $a }; local:f(1)", "1"],
    ['"caf&eacute;"', "café"],
    ["1; declare variable $a := 2; $a;", "1|2"],
    ["(11 to 20)[2 to 1 + 2]", "12|13"],
    ["try { 1 div 0 } catch ($e) { string($e/error:code) }", "XDMP-DIVBYZERO"],
    ["let $a := 1 return (xdmp:set($a, 2), $a)", "2"],
    ['binary { "4142" } instance of binary()', "true"],
    ['document { object-node { "j": 1, "k": array-node { 2, 3 } } }/node("k")/string()', "[2,3]"],
    ['object-node { "j": 1, "k": 2 }/node() ! (. instance of node("k"))', "false|true"],
    ['object-node { "k": array-node { 1, null-node {} } }/array-node("k")/number-node()/data()', "1"],
    ['<a xmlns:p="u"/>/namespace::p/string()', "u"],
    ["declare function local:f($n as xs:integer) { -$n }; local:f((1, 2))", "-1|-2"],
    ['declare variable $a := 1; declare namespace p = "p"; $a', "1"],
    ["for $a in (<a/>, <a k='1'/>) order by $a/@k return count($a/@k)", "1|0"],
    ['import module namespace s = "shop" at "shop.xqy"; s:total((1, 2)), $s:RATE', "6|2"],
  ])("%j", (query, result) => {
    expect(evaluate(query)).toBe(result);
  });
});

test("runs of one operator are not limited like nesting", () => {
  expect(evaluate(`string-length(${Array(3000).fill("1").join(" || ")})`)).toBe("3000");
});

test("nested attributes with late namespace declarations do not take exponential time", () => {
  const nested = `${'<a b="{'.repeat(50)}1${'}" xmlns:p="u"/>'.repeat(50)}`;
  expect(evaluate(`count(${nested})`)).toBe("1");
});
