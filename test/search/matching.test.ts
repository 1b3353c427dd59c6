import { describe, expect, test } from "vitest";
import { evaluate, testExamples } from "../functions/examples.ts";

const NOTE = `<note by="Ann Lee"><title>Café au lait</title><p>The cat ran; it's a well-known <b>black</b> cat.</p><n>5</n></note>`;
const JSON_NOTE = `{"tags": ["red fox", "blue"], "n": 1.50, "ok": true, "gone": null, "in": [{"a": "x"}, {"a": "y"}]}`;

const word = (text: string, ...options: string[]) =>
  `cts:word-query("${text}", (${options.map((option) => `"${option}"`).join(", ")}))`;
const name = (local: string) => `xs:QName("${local}")`;

function testQueries(node: string, cases: readonly (readonly [query: string, matches: boolean])[]): void {
  for (const [query, matches] of cases) {
    test(query, () => {
      // A query means the same after a trip through its XML form, its JSON form or its source.
      const forms = `$q, cts:query(<a>{$q}</a>/*), cts:query(xdmp:to-json($q)), ${evaluate(query, "1.0-ml")}`;
      const all = `let $q as cts:query := ${query} return distinct-values((${forms}) ! cts:contains(${node}, .))`;
      expect(evaluate(all, "1.0-ml")).toBe(String(matches));
    });
  }
}

describe("text", () =>
  testQueries(NOTE, [
    [word("cafe"), true],
    [word("café"), true],
    [word("cafè"), false],
    [word("Cafe"), true],
    [word("CAFE"), false],
    [word("CAFE", "case-insensitive"), true],
    [word("cafe", "diacritic-sensitive"), false],
    [word("café", "exact"), false],
    [word("Café au lait", "exact"), true],
    [word("Café  au", "exact"), false],
    [word("ann"), false],
    [word(""), false],
    [word("ca"), false],
    [word("cat ran it s"), true],
    [word("well known"), true],
    [word("well-known"), true],
    [word("cat-ran"), false],
    [word("ran;"), true],
    [word("ran."), false],
    [word(";"), true],
    [word("known black"), false],
    [word("bl*"), false],
    [word("bl*", "wildcarded"), true],
    [word("*ck", "wildcarded"), true],
    [word("c?t r*", "wildcarded"), true],
    [word("Bl*", "wildcarded"), false],
    [word("running"), false],
    [word("running", "stemmed"), true],
    [word("cats run", "stemmed"), true],
    [word("runner", "stemmed"), false],
    [word("Running", "stemmed"), false],
    [word("cat", "min-occurs=2"), true],
    [word("cat", "max-occurs=1"), false],
    [`cts:word-query(("dog", "cat"))`, true],
    [`cts:element-word-query(${name("p")}, "cat")`, true],
    [`cts:element-word-query(${name("p")}, "black")`, false],
    [`cts:element-attribute-word-query(${name("note")}, ${name("by")}, "lee")`, true],
    [`cts:element-value-query(${name("title")}, "cafe au lait")`, true],
    [`cts:element-value-query(${name("title")}, "cafe au")`, false],
    [`cts:element-value-query(${name("title")}, "cafe *", "wildcarded")`, true],
    [`cts:element-value-query(${name("p")}, "*", "wildcarded")`, false],
    [`cts:element-value-query(QName("urn:x", "title"), "cafe au lait")`, false],
    [`cts:element-attribute-value-query(${name("note")}, ${name("by")}, "ann lee")`, true],
    [`cts:element-attribute-value-query(${name("p")}, ${name("by")}, "ann lee")`, false],
  ]));

describe("combinations", () =>
  testQueries(NOTE, [
    ["cts:and-query(())", true],
    ["cts:or-query(())", false],
    ["cts:true-query()", true],
    ["cts:not-query(cts:false-query())", true],
    [`cts:and-query(("cat", "lait"))`, true],
    [`cts:and-query(("cat", "lait"), "ordered")`, false],
    [`cts:and-not-query("cat", "lait")`, false],
    [`cts:boost-query("cat", "dog")`, true],
    [`cts:not-in-query("cat", "the cat")`, true],
    [`cts:not-in-query("known", "well known")`, false],
    [`cts:near-query(("lait", "cat"), 2)`, true],
    [`cts:near-query(("lait", "cat"), 1)`, false],
    [`cts:near-query(("cat", "lait"), 3, "ordered")`, false],
    [`cts:near-query(("black", "cat"), 3, "minimum-distance=2")`, false],
    [`cts:near-query(("cat ran", "ran it"), 0)`, true],
    [`cts:near-query((cts:near-query(("cafe", "au"), 1), "the"), 2)`, true],
    [`cts:element-query(${name("p")}, "black")`, true],
    [`cts:element-query(${name("p")}, "lait")`, false],
    [`cts:element-query(${name("b")}, cts:and-query(()))`, true],
    [`cts:element-query(${name("b")}, cts:not-query("cat"))`, true],
    [`cts:collection-query("a")`, false],
    [`cts:directory-query("/", "infinity")`, false],
  ]));

describe("JSON", () =>
  testQueries(`xdmp:unquote('${JSON_NOTE}')`, [
    [`cts:json-property-word-query("tags", "fox")`, true],
    [`cts:json-property-value-query("tags", "blue")`, true],
    [`cts:json-property-value-query("tags", "fox")`, false],
    [`cts:json-property-value-query("n", 1.5)`, true],
    [`cts:json-property-value-query("n", "1.50")`, false],
    [`cts:json-property-value-query("ok", true())`, true],
    [`cts:json-property-value-query("gone", ())`, true],
    [`cts:json-property-value-query("ok", ())`, false],
    [`cts:json-property-scope-query("in", cts:and-query(("x", "y")))`, true],
    [`cts:json-property-scope-query("in", "blue")`, false],
  ]));

describe("values, tokens and highlights", () =>
  testExamples("1.0-ml", [
    [`cts:word-query("a") instance of cts:query, "a" instance of cts:query`, "true|false"],
    [`cts:and-query-queries(cts:and-query(("a", "b"))) ! cts:word-query-text(.)`, "a|b"],
    [`cts:word-query-weight(cts:word-query("a", (), 2.5))`, "2.5"],
    [`cts:word-query("a", "exact")`, `cts:word-query("a", ("exact","lang=en"), 1)`],
    [
      `<a>{cts:word-query("x", "exact", 2)}</a>/*`,
      `<cts:word-query xmlns:cts="http://marklogic.com/cts" weight="2"><cts:text xml:lang="en">x</cts:text><cts:option>exact</cts:option></cts:word-query>`,
    ],
    [
      `xdmp:to-json(cts:not-query("x"))`,
      `{"notQuery":{"query":{"wordQuery":{"text":["x"],"options":["lang=en"]}}}}`,
    ],
    [
      `let $q := cts:element-range-query(${name("a")}, "<", xs:date("2031-03-09Z"))
       return (cts:query(<a>{$q}</a>/*), cts:query(xdmp:to-json($q))) ! (cts:element-range-query-value(.) instance of xs:date)`,
      "true|true",
    ],
    [
      `let $q := cts:element-geospatial-query(${name("a")}, cts:box(1, 2, 3, 4))
       return (cts:query(<a>{$q}</a>/*), cts:query(xdmp:to-json($q))) ! cts:box-east(cts:element-geospatial-query-region(.))`,
      "4|4",
    ],
    [`cts:word-query("a", "fuzzy")`, "error XDMP-OPTION"],
    [`cts:contains("a", ${word("a", "stemmed", "unstemmed")})`, "error XDMP-OPTION"],
    [`cts:contains("a", ${word("a", "stemmed", "lang=fr")})`, "error XDMP-LANG"],
    [`cts:element-range-query(${name("a")}, "~", 1)`, "error XDMP-ARG"],
    [`cts:query(<a/>)`, "error XDMP-QUERYNODE"],
    [`cts:query(<cts:not-query/>)`, "error XDMP-QUERYNODE"],
    [`cts:query(xdmp:unquote('{"wordQuery": {"txt": "a"}}'))`, "error XDMP-QUERYNODE"],
    [`cts:contains(<a b="cat"/>/@b, "cat"), cts:contains((), cts:true-query())`, "true|false"],
    [
      `for $t in cts:tokenize("It's  大雪!") return typeswitch ($t) case cts:word return $t case cts:space return "_" default return "P"`,
      "It|P|s|_|大|雪|P",
    ],
    [
      `("ran", "Geese", "hoping", "cities", "number", "boss", "larger") ! cts:stem(.)`,
      "run|Goose|hope|city|number|boss|large",
    ],
    [
      `cts:highlight(<p>A cat, <i>a Cat</i></p>, "cat", <b>{$cts:text}</b>)`,
      "<p>A <b>cat</b>, <i>a <b>Cat</b></i></p>",
    ],
    [`cts:highlight(<p>a b c a</p>, cts:or-query(("a b", "b c")), count($cts:queries))`, "<p>2 a</p>"],
    [`cts:highlight(<p>a b x x a</p>, cts:near-query(("a", "b"), 1), "!")`, "<p>! ! x x a</p>"],
    [`cts:highlight(<p>a a</p>, "a", ("b", xdmp:set($cts:action, "break")))`, "<p>b a</p>"],
    [`cts:highlight(xdmp:unquote('{"a": ["x y"]}'), "y", upper-case($cts:text))`, `{"a":["x Y"]}`],
    [`cts:highlight(text { "x y" }, "y", "z")`, "x z"],
    [`cts:walk(<p>é a <i>b a</i></p>, "a", name($cts:node/..) || $cts:start)`, "p3|i3"],
    [`let $n := 0 return (cts:walk(<p>a a a</p>, "a", xdmp:set($n, $n + 1)), $n)`, "3"],
  ]));
