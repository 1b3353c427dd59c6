import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "./run.ts";

const PROLOG = `declare variable $doc := <r><a k="1"><b>1</b><a k="2"><b>2</b><b k="1">3</b></a></a><b k="2">4</b></r>;
  declare function local:twice($n as xs:integer) as xs:integer { $n * 2 };
  declare function local:half($n as xs:double?) as xs:double? { $n div 2 };
  declare function local:same($items) { $items };`;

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

// An optimized query may skip an error, such as one after the item it needs, so only values are compared.
test("neither rewrites nor static types change the value of a query", () => {
  let compared = 0;
  fc.assert(
    fc.property(expression(3), (body) => {
      const plain = run(inLoops(disguised(body)), { optimize: false });
      const optimized = run(inLoops(body));
      if (plain.error) return;
      compared++;
      expect(optimized.text).toBe(plain.text);
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(compared).toBeGreaterThan(100);
}, 60_000);
