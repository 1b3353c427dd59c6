import { describe, expect, test } from "vitest";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";
import { MAX_NESTING } from "../../../src/xquery/syntax/parser.ts";

const STANDARD = 'xquery version "3.1"; ';

const LIBRARIES = {
  "lib.xqy": `module namespace lib = "lib";
    declare private function lib:secret() { 1 };
    declare %private variable $lib:key := 1;
    declare function lib:open() { 2 };`,
  "broken.xqy": 'module namespace broken = "broken";\ndeclare function broken:f() { $missing };',
  "foreign.xqy": 'module namespace foreign = "foreign"; declare function local:f() { 1 };',
  "main.xqy": "1",
};
const IMPORT = 'import module namespace lib = "lib" at "lib.xqy"; ';

function errorOf(query) {
  const loadModules = (_, locations) =>
    locations.filter((uri) => uri in LIBRARIES).map((uri) => ({ uri, text: LIBRARIES[uri] }));
  try {
    compile(query, { functions: builtins, loadModules });
  } catch (error) {
    return error;
  }
  throw new Error("The query compiled.");
}

test.each([
  ["1 +", "XPST0003"],
  ["1 = 2 = 3", "XPST0003"],
  ["10div 3", "XPST0003"],
  ["/ * 5", "XPST0003"],
  ["<a>}</a>", "XPST0003"],
  ["nope:a + ", "XPST0003"],
  [`${STANDARD}1; 2`, "XPST0003"],
  [`${STANDARD}"&nbsp;"`, "XPST0003"],
  [`${STANDARD}try { 1 } catch ($e) { 2 }`, "XPST0003"],
  [`${STANDARD}binary { "00" }`, "XPST0003"],
  [`${STANDARD}<a/>/namespace::*`, "XPST0003"],
  [`${STANDARD}declare variable $a := 1; declare namespace p = "p"; 1`, "XPST0003"],
  ['module namespace m = "m";', "XPST0003"],
  ["declare variable $a := $a; 1", "XPST0008"],
  ["(for $a in 1 return $a), $a", "XPST0008"],
  ["declare variable $a := 1; $a; $a", "XPST0008"],
  ["schema-element(a)", "XPST0008"],
  ["declare function local:f() external; 1", "XPST0017"],
  ["1 instance of xs:nope", "XPST0051"],
  ["1 cast as xs:NOTATION", "XPST0080"],
  ["nope:a", "XPST0081"],
  ['(<a xmlns:p="p"/>, p:a)', "XPST0081"],
  ['import schema "s"; 1', "XQST0009"],
  ['<a xmlns="{1}"/>', "XQST0022"],
  ['xquery version "0.9-ml" define function f() { 1 } f()', "XQST0031"],
  ['xquery version "2.0"; 1', "XQST0031"],
  ['declare namespace p = "a"; declare namespace p = "b"; 1', "XQST0033"],
  ["declare function local:f() { 1 }; declare function local:f() { 2 }; 1", "XQST0034"],
  ['declare default collation "nope"; 1', "XQST0038"],
  ["function ($a, $a) { 1 }", "XQST0039"],
  ['<a p:b="" q:b="" xmlns:p="u" xmlns:q="u"/>', "XQST0040"],
  ["declare function f() { 1 }; 1", "XQST0045"],
  ['import module "foreign" at "foreign.xqy"; 1', "XQST0048"],
  ["declare variable $a := 1; declare variable $a := 2; 1", "XQST0049"],
  ['import module "lib" at "absent.xqy"; 1', "XQST0059"],
  ['import module "other" at "lib.xqy"; 1', "XQST0059"],
  ['import module "lib" at "main.xqy"; 1', "XQST0059"],
  ['declare namespace xml = "u"; 1', "XQST0070"],
  [`xquery version "3.1"; validate { <a/> }`, "XQST0075"],
  ['for $a in 1 order by $a collation "nope" return 1', "XQST0076"],
  ["(# local:hint #) {}", "XQST0079"],
  ["for $a at $a in 1 return 1", "XQST0089"],
  ['"&#0;"', "XQST0090"],
  ["let $a := 1 return for $b in 1 group by $a return 1", "XQST0094"],
  ['declare default decimal-format zero-digit = "1"; 1', "XQST0097"],
  ['declare default decimal-format percent = "."; 1', "XQST0098"],
  ["for tumbling window $w in 1 start $w when true() return 1", "XQST0103"],
  ["declare %private %public function local:f() { 1 }; 1", "XQST0106"],
  ["<a></b>", "XQST0118"],
  ['1; xquery version "1.0"; 2', "XDMP-XQUERYVERSIONSWITCH"],
  ["xdmp:set(1, 2)", "XDMP-SETVAR"],
  ['declare option xdmp:mapping "off"; 1', "XDMP-OPTION"],
])("%s raises %s", (query, code) => {
  expect(errorOf(query).code).toBe(code);
});

test.each([
  ["cuont((1, 2))", "Did you mean count?"],
  ['xdmp:docment-delete("/a")', "Did you mean xdmp:document-delete?"],
  ["declare function local:greet() { 1 }; greet()", "Did you mean local:greet?"],
  ["let $total := 1 return $totl", "Did you mean $total?"],
  ["xdpm:random()", "Did you mean xdmp?"],
  ["1 instance of integer", "Did you mean xs:integer?"],
  ["<a/>/decendant::b", "Did you mean descendant?"],
  ['substring("a")', "substring takes 2 or 3 arguments, not 1."],
  [`${IMPORT}lib:secret()`, "private"],
  [`${IMPORT}$lib:key`, "private"],
  ["1 +\u200b 2", "zero-width space (U+200B)"],
  ["let $a\u200d := 1 return $a + $b\u200d", "zero-width joiner (U+200D)"],
  ["concat(“a”, 1)", "curly left double quote (U+201C)"],
  [`${STANDARD}1\u00a0+ 2`, "no-break space (U+00A0)"],
  ["1 \u001b[2J", "escape character (U+001B)"],
  ['"R&D"', "Write &amp;"],
])("%j says %s", (query, message) => {
  expect(errorOf(query).message).toContain(message);
});

test.each([
  ["1 +\r\n  2 +\r\n  $x", { line: 3, column: 3 }],
  ['\ufeff1, "open', { line: 1, column: 4 }],
  ["1\n(: (: :)", { line: 2, column: 1 }],
  ["<a>\n  <b>\n", { line: 2, column: 4 }],
  ['import module "broken" at "broken.xqy"; 1', { uri: "broken.xqy", line: 2, column: 31 }],
])("%j fails at %o", (query, location) => {
  expect(errorOf(query).location).toMatchObject(location);
});

describe("nesting past the limit is refused", () => {
  const repeat = (text) => text.repeat(MAX_NESTING * 20);
  test.each([
    ["parentheses", repeat("(")],
    ["calls", repeat("count(")],
    ["elements", repeat("<a>")],
    ["attributes", repeat('<a b="{')],
    ["predicates", repeat("a[")],
    ["signs", repeat("-")],
    ["sums", repeat("1 + ")],
    ["steps", repeat("a/")],
    ["filters", `1${repeat("[1]")}`],
    ["arrows", `1${repeat(" => abs()")}`],
    ["conditions", repeat("if (1) then 1 else ")],
    ["types", `1 instance of ${repeat("array(")}`],
  ])("in %s", (_, query) => {
    expect(errorOf(query).code).toBe("XPDY0130");
  });
});
