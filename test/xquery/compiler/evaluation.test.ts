import { describe, expect, test } from "vitest";
import { builtins } from "../../../src/functions/index.ts";
import { UntypedAtomic } from "../../../src/model/atomic/strings.ts";
import { compile } from "../../../src/xquery/index.ts";
import { run, testQueries } from "./run.ts";

const STANDARD = { dialect: "3.1" } as const;

describe("numbers", () => {
  testQueries(STANDARD, [
    [
      "9007199254740991 + 2, -9007199254740991 - 2, 94906267 * 94906267",
      "9007199254740993 -9007199254740993 9007199515875289",
    ],
    [
      "9007199254740990 to 9007199254740993",
      "9007199254740990 9007199254740991 9007199254740992 9007199254740993",
    ],
    ["sum((1 to 2) ! 9007199254740991)", "18014398509481982"],
    ["1e0 div (0 * -1), 1e0 div (-4 mod 2), 1e0 div (-1 idiv 2)", "INF INF INF"],
    ["declare function local:f($i as xs:integer) { $i }; local:f(xs:byte(1)) instance of xs:byte", "true"],
    ["<a>1.5</a> * 2, sum(<a><b>1</b><b>2</b></a>/b), sum(<a/>/b) instance of xs:integer", "3 3 true"],
  ]);
});

describe("clauses", () => {
  testQueries(STANDARD, [
    ["for $x allowing empty at $i in () return ($i, count($x))", "0 0"],
    ["for $x in (3, 1, 2) order by $x descending count $n return $n * 10 + $x", "13 22 31"],
    ["for $x in 1 to 5 group by $odd := $x mod 2 order by $odd return sum($x)", "6 9"],
    [
      "for tumbling window $w in 1 to 5 start at $s when true() end at $e when $e > $s return sum($w)",
      "3 7 5",
    ],
    [
      "for sliding window $w in 1 to 4 start at $s when true() only end at $e when $e > $s return sum($w)",
      "3 5 7",
    ],
    ["(for $i in 1 to 3 return function() { $i }) ! .()", "1 2 3"],
    ['concat("a", ?, "c")("b"), map { "k": [1, 2] }?k?2', "abc 2"],
  ]);
});

describe("nodes", () => {
  const nested = "<a><b><b><c>1</c></b><c>2</c></b><b><c>3</c></b></a>";
  testQueries(STANDARD, [
    [`${nested}//b/c/string()`, "1 2 3"],
    [`count(${nested}//b//c), count(${nested}//c/..)`, "3 3"],
    [`(${nested}//c)[1]/ancestor::*[1]/count(*), (${nested}//c)[1]/ancestor::*/name()`, "1 a b b"],
    ["<a>{ 1, 2 }{ 3, <b/>, 4 }</a>", "<a>1 23<b/>4</a>"],
    ["<a>{ let $b := <b><c/></b> return ($b/c, count($b/..)) }</a>", "<a><c/>0</a>"],
    ["<a>x{ attribute b {} }</a>", "error XQTY0024"],
    ['<a b="">{ attribute b {} }</a>', "error XQDY0025"],
    ['<a b="1">{ namespace p { "urn:p" } }</a>', '<a xmlns:p="urn:p" b="1"/>'],
    ["deep-equal((for $i in 1 to 9000 return <a><b>{ $i }</b></a>)/b/xs:integer(.), 1 to 9000)", "true"],
  ]);
});

describe("recursion", () => {
  testQueries({}, [
    [
      "declare function local:f($n, $sum) { if ($n = 0) then $sum else local:f($n - 1, $sum + 1) }; local:f(500000, 0)",
      "500000",
    ],
    [
      `declare function local:even($n as xs:integer) as xs:boolean { if ($n = 0) then true() else local:odd($n - 1) };
       declare function local:odd($n as xs:integer) as xs:boolean { if ($n = 0) then false() else local:even($n - 1) };
       local:even(500001)`,
      "false",
    ],
    ["declare function local:f($n as xs:integer) { local:f($n[. > 0] - 1) }; count(local:f(500000))", "0"],
    ["declare function local:f($n) { 1 + local:f($n + 1) }; local:f(0)", "error XPDY0130"],
    ["declare variable $a := local:f(); declare function local:f() { $a }; $a", "error XQDY0054"],
    ["count(reverse(1 to 9000000000))", "error XPDY0130"],
  ]);
});

describe("a statement", () => {
  test("casts an untyped external variable to its declared type", () => {
    const variables = new Map([["n", [new UntypedAtomic("41")]]]);
    expect(run("declare variable $n as xs:integer external; $n + 1", {}, { variables }).text).toBe("42");
    expect(run("declare variable $n external; $n").error?.markLogicCode).toBe("XDMP-EXTVAR");
  });

  test("reports a dynamic error in the module where it arose", () => {
    const library = {
      uri: "/lib.xqy",
      text: 'module namespace l = "urn:l";\ndeclare function l:f($s) {\n  xs:integer($s)\n};',
    };
    const query = 'import module namespace l = "urn:l" at "/lib.xqy"; l:f("x")';
    const options = { uri: "/main.xqy", loadModules: () => [library] };
    expect(run(query, options).error?.location).toEqual({ uri: "/lib.xqy", line: 3, column: 3 });
    expect(compile(query, { functions: builtins, ...options }).modules).toEqual([library]);
  });

  test("emits items before it has found the later ones", () => {
    const [statement] = compile("1 to 9000000000000", { functions: builtins }).statements;
    const stop = (): never => {
      throw new Error("enough");
    };
    expect(() => statement.run({ now: 0 } as never, {}, stop)).toThrow("enough");
  });

  test("keeps text that looks like JavaScript as text", () => {
    const text = "`${process.exit(1)}`'); throw 1; /* \\ \u2028";
    expect(
      run(`let $constants := "${text}" return (concat($constants, ""), <at a="{$constants}"/>/string(@a))`)
        .text,
    ).toBe(`${text} ${text}`);
  });
});
