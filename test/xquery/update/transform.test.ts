import { describe, expect, test } from "vitest";
import { run, testQueries } from "../compiler/run.ts";

const changing = (changes: string) => `copy $c := <a x="1"><b>t</b><c/></a> modify (${changes}) return $c`;

const CHANGES = [
  [
    "insert node <l/> as last into $c, insert node <n/> after $c/c, insert node <p/> before $c/b, insert node <f/> as first into $c",
    '<a x="1"><f/><p/><b>t</b><c/><n/><l/></a>',
  ],
  ["insert nodes (attribute y {2}, 1, [2], <d/>) into $c/b", '<a x="1"><b y="2">t1 2<d/></b><c/></a>'],
  ["delete nodes ($c, $c/@x, $c/b, $c/b/text(), $c/b)", "<a><c/></a>"],
  [
    'rename node $c as "z", rename node $c/@x as "y", replace value of node $c/@x with (2, 3)',
    '<z y="2 3"><b>t</b><c/></z>',
  ],
  [
    "replace node $c/b with <n/>, delete node $c/b, insert node <lost/> into $c/b, insert node <k/> after $c/b",
    '<a x="1"><n/><k/><c/></a>',
  ],
  [
    'replace value of node $c with "v", insert node <lost/> before $c/c, insert node attribute y {2} into $c',
    '<a x="1" y="2">v</a>',
  ],
  ['replace value of node $c/b/text() with ""', '<a x="1"><b/><c/></a>'],
  ["delete node $c/@x, insert node attribute x {2} into $c", '<a x="2"><b>t</b><c/></a>'],
  ['rename node $c/b as QName("u", "p:b")', '<a x="1"><p:b xmlns:p="u">t</p:b><c/></a>'],
  ["for $e in $c/* return if ($e/text()) then delete node $e else ()", '<a x="1"><c/></a>'],
  [
    "try { delete node $c/b, insert node 1 div 0 into $c } catch * { delete node $c/c }",
    '<a x="1"><b>t</b></a>',
  ],
  ["1", "error XUST0002"],
  ["1, delete node $c/b", "error XUST0001"],
  ["delete node <d><e/></d>/e", "error XUDY0014"],
  ['put($c, "/a.xml")', "error XUDY0037"],
  ["insert node <d/> into $c/none", "error XUDY0027"],
  ["insert node <d/> into $c/*", "error XUTY0005"],
  ["insert node <d/> after $c", "error XUDY0029"],
  ["insert nodes (<d/>, attribute y {1}) into $c", "error XUTY0004"],
  ["insert node attribute x {2} into $c", "error XUDY0021"],
  ["replace node $c/@x with <d/>", "error XUTY0011"],
  ['for $i in (1, 2) return rename node $c as "d"', "error XUDY0015"],
  [
    'rename node $c as QName("u", "p:a"), insert node attribute {QName("v", "p:y")} {1} into $c',
    "error XUDY0024",
  ],
] as const;

describe.each(["1.0-ml", "3.1"] as const)("%s", (dialect) => {
  testQueries({ dialect }, [
    ...CHANGES.map(([changes, text]) => [changing(changes), text] as const),
    [
      "let $a := <a><b/></a> return (copy $c := $a modify delete node $c/b return $c, $a)",
      "<a/> <a><b/></a>",
    ],
    [
      'copy $a := attribute a {1}, $b := <b/> modify (rename node $a as "z", insert node $a into $b) return (name($a), $b)',
      'z <b a="1"/>',
    ],
    ["declare updating function local:f($n) { $n/* ! 1 }; 1", "error XUST0002"],
    [
      "declare updating function local:f($n) { for $e in $n/* return (rename node $e as 'e', local:f($e)) }; copy $c := <a><b><c/></b></a> modify local:f($c) return $c",
      "<a><e><e/></e></a>",
    ],
    ["declare function local:f($n) { delete node $n }; 1", "error XUST0001"],
    ["declare updating function local:f() { () }; local:f#0", "error XUST0001"],
    ["declare updating function local:f() { () }; count(function-lookup(xs:QName('local:f'), 0))", "0"],
    ["count(delete node <a/>)", "error XUST0001"],
    ["declare revalidation strict; 1", "error XUST0026"],
    ["<a><delete/><copy/></a>/(count(delete | copy), insert)", "2"],
  ]);
});

testQueries({}, [
  [
    'copy $c := object-node { "a": 1, "b": "x", "c": 2 } modify (delete node $c/a, replace value of node $c/b with "y", replace node $c/c with null-node {}) return $c',
    '{"b":"y","c":null}',
  ],
  ["copy $c := array-node { 1 } modify insert node <a/> into $c return $c", "error XDMP-CHILDNODEKIND"],
  [changing('xdmp:log("seen"), delete node $c/*'), '<a x="1"/>'],
]);

test("a hundred thousand edits of one element", () => {
  const changes =
    "for $b at $i in $c/b return (rename node $b as 'd', insert node <e/> as first into $c, insert node <f/> after $b, replace value of node $b with $i)";
  expect(
    run(`copy $c := <a>{(1 to 25000) ! <b/>}</a> modify ${changes} return (count($c/*), sum($c/d))`).text,
  ).toBe("75000 3.125125E8");
});
