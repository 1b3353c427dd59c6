import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "./run.ts";

const PROLOG = `declare variable $doc := <r><a k="1"><b>1</b><a k="2"><b>2</b><b k="1">3</b></a></a><b k="2">4</b></r>;
  declare function local:twice($n as xs:integer) as xs:integer { $n * 2 };
  declare function local:half($n as xs:double?) as xs:double? { $n div 2 };
  declare function local:same($items) { $items };
  declare function local:having($items, $value) { $items[. = $value] };
  declare variable $numbers := (1 to 20) ! (. * 7 mod 11);
  declare variable $rows := <r>{ $numbers ! <a k="{ . }" s="s{ . mod 3 }"><b>{ . div 2 }</b>{ if (. = 5) then <b>2</b> else () }</a> }</r>/a;`;

const LEAVES = [
  "1",
  "2",
  "0",
  "2.5",
  "2e0",
  '"1"',
  "()",
  "true()",
  "(1 to 3)",
  "$x",
  "$y",
  "$doc",
  "$doc//a",
  "$doc//b",
  "$doc//@k",
  "$numbers",
  "$rows",
  ".",
];

/** Each # is a hole for another expression. */
const FORMS = [
  ...[
    "#, #",
    "# + #",
    "# * #",
    "-#",
    "# = #",
    "# < #",
    "# eq #",
    "# or #",
    "# || #",
    "# | #",
    "# except #",
    "# ! #",
    "# to #",
  ],
  ...[
    "#[#]",
    "#[1]",
    "#[last()]",
    "#[2 to 3]",
    "#[position() <= #]",
    "#[. = #]",
    "#[@k = #]",
    "#[. * 2e0 > #]",
    "#[# <= .]",
  ],
  ...["#/#", "#/b", "#//b", "#/@k", "#/..", "#/text()", "#/b[@k = $x]", "#/ancestor::*[#]", "#/following::b"],
  ...[
    "count(#)",
    "sum(#)",
    "head(#)",
    "data(#)",
    "string(#)",
    "not(#)",
    "empty(#)",
    "max(#)",
    "abs(#)",
    "reverse(#)",
    "count(#) > 0",
  ],
  ...[
    "subsequence(#, 2, #)",
    "xs:integer(#)",
    "xs:double(#)",
    "xs:untypedAtomic(#)",
    "# instance of xs:integer",
  ],
  ...["local:twice(#)", "local:half(#)", "local:same(#)", "function($x) { # }(#)"],
  ...[
    "if (#) then # else #",
    "some $x in # satisfies #",
    "typeswitch (#) case $x as element() return # default $y return #",
  ],
  ...[
    "for $x in # return #",
    "for $x at $y in # return #",
    "let $x := # return #",
    "let $y := # for $x in # return #",
  ],
  ...[
    "for $x in # where $x = $y return #",
    "for $y in # order by # return #",
    "for $x in # group by $y := # return #",
  ],
  ...[
    "tail(#)",
    "remove(#, #)",
    "insert-before(#, 2, #)",
    "#[position() > #]",
    "#[last() - 1]",
    "distinct-values(#)",
    "sort(#)",
  ],
  ...[
    "for-each(#, function($x) { # })",
    "fold-left(#, #, function($y, $x) { $y, # })",
    "map { 1: # }?1",
    "[#, #](2)",
    "array { # }?*",
  ],
  ...[
    "for $x in # return if (#) then # else ()",
    "for $x in # return $x",
    "local:having(#, #)",
    "#[# and . = $x]",
  ],
  ...["<e>{ # }</e>", '<e k="{ # }"><b>{ # }</b></e>', "text { # }"],
];

function expression(depth: number): fc.Arbitrary<string> {
  const leaf = fc.constantFrom(...LEAVES);
  if (depth === 0) return leaf;
  const part = expression(depth - 1);
  const form = fc
    .tuple(fc.constantFrom(...FORMS), part, part, part)
    .map(([text, ...parts]) => `(${text.replace(/#/g, () => `(${parts.shift()})`)})`);
  return fc.oneof({ arbitrary: leaf, weight: 1 }, { arbitrary: form, weight: 3 });
}

/** Hides the type, order and size of every leaf from the compiler. */
function disguised(query: string): string {
  return query.replace(/\((\$[xy]|\$doc[/@\w]*|[\d.e]+)\)/g, "($hide($1))");
}

function inLoops(body: string): string {
  return `${PROLOG} declare variable $hide := function($items) { $items };
    for $y in (1, 2), $x in $doc//b return $x ! ("[", ${body}, "]")`;
}

/** These evaluate an operand whole, or sooner, so they may meet an error that the plain code never reaches. */
const EAGER_REWRITES = ["hoistInvariant", "indexedJoin", "indexedComparison"];

/** An optimized query may skip an error, such as one after the item it needs, so only values are compared. */
function expectAgreement(bodies: fc.Arbitrary<string>, numRuns: number): void {
  let compared = 0;
  fc.assert(
    fc.property(bodies, (body) => {
      const plain = run(inLoops(disguised(body)), { optimize: false });
      if (plain.error) return;
      const optimized = run(inLoops(body));
      if (optimized.error && optimized.rewrites.some((name) => EAGER_REWRITES.includes(name))) return;
      compared++;
      expect(optimized.text).toBe(plain.text);
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: numRuns * Number(process.env.ROUNDS ?? 1) },
  );
  expect(compared).toBeGreaterThan(numRuns / 4);
}

test(
  "neither rewrites nor static types change the value of a query",
  () => expectAgreement(expression(3), 400),
  600_000,
);

const KEYS = [
  "@/@k",
  "@/b",
  "@/@s",
  "@/b[1]",
  "number(@/@k)",
  "xs:decimal(@/@k) div 2",
  "xs:integer(@/@k)",
  "string(@/@k)",
  "number(@/@s)",
];
const OPERATORS = ["=", "=", "=", "<", "<=", ">", ">=", "!=", "eq", "lt", "ge"];
/** Each # is a comparison of a key of $i, the inner item, with one of $o, the outer. */
const JOINS = [
  "for $i in $rows where # return $i/@k",
  "count(for $i in $rows where # and # return $i)",
  "for $i in $rows, $n in 1 to 2 where $n > 1 and # return $i/b",
  "for $i in $rows let $b := $i/b where $b > 1 and # return ($b, $b)",
  "some $i in $rows satisfies # and #",
  "count($rows[#])",
  "exists($rows[#])",
  "$rows[#][2]/@k",
  "$rows[1]/../a[# and #][last()]/@k",
  "$rows/../a[#][#]/@k",
];

const comparison = fc
  .tuple(fc.constantFrom(...KEYS), fc.constantFrom(...OPERATORS), fc.constantFrom(...KEYS), fc.boolean())
  .map(([inner, operator, outer, isMirrored]) => {
    const sides = [inner.replace("@/", "$i/"), outer.replace("@/", "$o/")];
    return (isMirrored ? sides.reverse() : sides).join(` ${operator} `);
  });

const join = fc.tuple(fc.constantFrom(...JOINS), comparison, comparison).map(([form, ...conditions]) => {
  const filled = form.replace(/#/g, () => conditions.shift() ?? "");
  return `for $o in $rows return ("|", data(${form.includes("$i") ? filled : filled.replaceAll("$i/", "")}))`;
});

test("an indexed join finds what nested loops find", () => expectAgreement(join, 200), 600_000);
