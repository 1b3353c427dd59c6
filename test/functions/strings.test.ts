import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringLiteral } from "../../src/model/string-literal.ts";
import { evaluate, testExamples } from "./examples.ts";

const BLIND = '"http://www.w3.org/2013/collation/UCA?strength=primary"';

describe("strings", () => {
  testExamples("3.1", [
    [
      '("", string-join((1 to 300) ! "x")) ! (substring("a😀b😀c" || ., 2, 3), string-length("a😀b😀c" || .))',
      "😀b😀|5|😀b😀|305",
    ],
    [
      'let $s := string-join((1 to 20000) ! "a😀") return count((1 to 40000)[substring($s, ., 1) = "😀"])',
      "20000",
    ],
    ['concat#4("a", (), 1.50, true())', "a1.5true"],
    ['string-join(1 to 3, "-"), string-join(("a", "b"))', "1-2-3|ab"],
    ['substring("abcde", 1.5, 2.6), substring("abcde", 0, 3), substring("abcde", 4)', "bcd|ab|de"],
    ['substring("abc", 0e0 div 0), substring("abc", -1e0 div 0, 1e0 div 0)', "|"],
    ['string-length("a😀b"), substring("a😀b", 2, 1), string-to-codepoints("😀")', "3|😀|128512"],
    ['translate("a😀bc", "😀ab", "x😎")', "😎xc"],
    ['string-length(translate(string-join((1 to 100000) ! "aé"), "aa", "😀b"))', "200000"],
    ['tokenize("::a::::b", "::")', "|a||b"],
    ['normalize-space(" a &#10; b "), upper-case("ß"), lower-case("Ä")', "a b|SS|ä"],
    ['string-length(normalize-unicode("é", " nfd "))', "2"],
    ['normalize-unicode("a", "NFX")', "error FOCH0003"],
    ["codepoints-to-string((72, 105))", "Hi"],
    ["codepoints-to-string(0)", "error FOCH0001"],
    ['compare("a", "B"), compare("a", ()), codepoint-equal("a", "a")', "1|true"],
    ['contains("abc", ""), starts-with("abc", "b"), ends-with("abc", "bc")', "true|false|true"],
    ['substring-before("a=b=c", "="), substring-after("a=b=c", "="), substring-after("a", "x")', "a|b=c|"],
    [`contains("Växjö", "VAX", ${BLIND}), substring-after("Växjö", "AX", ${BLIND})`, "true|jö"],
    [`collation-key("É", ${BLIND}) eq collation-key("e", ${BLIND})`, "true"],
    ['contains-token("red green", " green "), contains-token("red", "re")', "true|false"],
    ['contains("a", "a", "urn:none")', "error FOCH0002"],
  ]);
  testExamples("1.0-ml", [['compare("a", "B"), string-pad("ab", 2)', "-1|abab"]]);
});

describe("regular expressions", () => {
  testExamples("3.1", [
    ['("b", "e") ! matches(., "^[a-z-[aeiou]]$")', "true|false"],
    ['("α", "a") ! matches(., "\\p{IsGreek}"), matches("a", "[\\P{IsGreek}]")', "true|false|true"],
    ['("x-1", "1x") ! matches(., "^\\i\\c*$")', "true|false"],
    ['matches("٣", "\\d"), matches("_", "\\w"), matches("&#160;", "\\s")', "true|false|false"],
    ['matches("abab", "^(ab)\\1$"), matches("aa0", "^(a)\\10$")', "true|true"],
    ['("", "s") ! matches("a&#10;b", "a.b", .)', "false|true"],
    ['matches("a&#10;b", "^b", "m"), matches("a&#10;", "^$", "m")', "true|false"],
    [
      'matches("AB", "ab", "i"), matches("a", "\\p{Lu}", "i"), matches("xA", "X\\p{Lu}", "i")',
      "true|false|true",
    ],
    ['matches("ab", "a b", "x"), matches("a b", "a[ ]b", "x")', "true|true"],
    ['replace("a.b", ".", "$1\\", "q")', "a$1\\b"],
    ['replace("abc", "(a)(x)?", "[$0$1$2$3$10\\$\\\\]")', "[aaa0$\\]bc"],
    ['replace("a", "a", "$")', "error FORX0004"],
    ['replace("a", "x*", "")', "error FORX0003"],
    ['matches("a", "a", "g")', "error FORX0001"],
    ['tokenize(",a,b", "(,)"), tokenize(" c  d "), count(tokenize("", ","))', "|a|b|c|d|0"],
    [
      'analyze-string("-ab", "(a(b))")//* ! concat(local-name(), @nr, "=", .)',
      "non-match=-|match=ab|group1=ab|group2=b",
    ],
    ...["(", ")", "[]", "[b-a]", "a{2,1}", "a**", "(?=a)", "\\b", "(a\\1)", "\\p{IsNowhere}", "[a[b]]"].map(
      (pattern) => [`matches("", "${pattern}")`, "error FORX0002"] as const,
    ),
  ]);
});

describe("URIs", () => {
  testExamples("3.1", [
    [
      '("g", "../../../g", "?y", "#s", "//h", "", ".") ! resolve-uri(., "http://a/b/c?q")',
      "http://a/b/g|http://a/g|http://a/b/c?y|http://a/b/c?q#s|http://h|http://a/b/c?q|http://a/b/",
    ],
    ['resolve-uri("a", "b/c")', "error FORG0002"],
    ['resolve-uri("a")', "error FONS0005"],
    [
      'encode-for-uri("a/é ~"), iri-to-uri("a/é %"), escape-html-uri("a/é ")',
      "a%2F%C3%A9%20~|a/%C3%A9%20%|a/%C3%A9 ",
    ],
  ]);
});

test.each([
  ["xdmp:url-encode", "xdmp:url-decode"],
  ["xdmp:base64-encode", "xdmp:base64-decode"],
  ["xdmp:encode-for-NCName", "xdmp:decode-from-NCName"],
  ["xdmp:to-json-string", "xdmp:from-json-string"],
  ["string-to-codepoints", "codepoints-to-string"],
])("%s is undone by %s", (encode, decode) => {
  const texts = fc.string({ unit: fc.constantFrom(...'a2_ +%"&\\é😀') });
  const roundTrips = fc.property(texts, (text) => {
    expect(evaluate(`${decode}(${encode}(${stringLiteral(text)}))`, "1.0-ml")).toBe(text);
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 50 });
});
