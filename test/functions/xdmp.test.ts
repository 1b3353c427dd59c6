import { describe, expect, test } from "vitest";
import { evaluate, testExamples } from "./examples.ts";

describe("random numbers", () => {
  testExamples("1.0-ml", [
    ["sort(distinct-values((1 to 1000) ! xdmp:random(2))), xdmp:random(0)", "0|1|2|0"],
    ["max((1 to 100) ! xdmp:random()) > 9223372036854775807", "true"],
    ["max((1 to 100) ! xdmp:random(5000000000)) ! (. > 2500000000 and . <= 5000000000)", "true"],
  ]);
});

describe("encodings and hashes", () => {
  testExamples("1.0-ml", [
    [
      'xdmp:url-encode("a é/"), xdmp:url-encode("a b", true()), xdmp:url-decode("a+%C3%A9%")',
      "a+%c3%a9%2f|a%20b|a é%",
    ],
    ['xdmp:base64-encode("é"), xdmp:base64-decode("w6k")', "w6k=|é"],
    ['xdmp:base64-decode("!")', "error XDMP-ARG"],
    ['string-to-codepoints(xdmp:url-decode("a%EF%BB%BFb"))', "97|65279|98"],
    ['xdmp:url-decode("%FF%FE%41%00")', "error XDMP-DOCUTF8SEQ"],
    [
      'xdmp:md5(""), xdmp:md5(binary { "" }, "base64")',
      "d41d8cd98f00b204e9800998ecf8427e|1B2M2Y8AsgTpgAmY7PhCfg==",
    ],
    ['xdmp:sha1("abc")', "a9993e364706816aba3e25717850c26c9cd0d89d"],
    ['xdmp:hmac-md5("Jefe", "what do ya want for nothing?")', "750c783e6ab0b503eaa86e310a5db738"],
    ['(xdmp:hash32(""), xdmp:hash64("")) ! xdmp:integer-to-hex(.)', "d41d8cd9|d41d8cd98f00b204"],
    [
      'xdmp:hex-to-integer("FFFFFFFFFFFFFFFF"), xdmp:integer-to-octal(8), xdmp:binary-to-integer("101")',
      "18446744073709551615|10|5",
    ],
    ['xdmp:hex-to-integer("g")', "error XDMP-ARG"],
    ["xdmp:add64(xdmp:not64(0), 2), xdmp:xor64(6, 3), xdmp:lshift64(1, 64), xdmp:rshift64(8, 2)", "1|5|0|2"],
    [
      'xdmp:encode-for-NCName("1 a_"), xdmp:diacritic-less("Växjö"), xdmp:initcap("one two")',
      "_31__20_a__|Vaxjo|One Two",
    ],
    [
      'xdmp:strftime("%a,%e %b %Y %I:%M %p %z %s", xs:dateTime("1970-01-02T13:05:00+01:00"))',
      "Fri, 2 Jan 1970 01:05 PM +0100 129900",
    ],
    ['xdmp:resolve-uri("../c.xml", "/a/b/d.xml")', "/a/c.xml"],
    [
      'binary { "41E942" } ! (xdmp:binary-size(.), xdmp:binary-decode(xdmp:subbinary(., 2), "ISO-8859-1"))',
      "3|éB",
    ],
  ]);
});

describe("queries and regions are equal by what they hold, and maps by identity", () => {
  testExamples("1.0-ml", [
    ["cts:point(1, 2) eq cts:point(1, 2), cts:point(1, 2) = cts:point(2, 1)", "true|false"],
    ['("a", "b") ! deep-equal(cts:not-query(.), cts:not-query("a"))', "true|false"],
    [
      "count(distinct-values((1, 2, 1) ! cts:point(., 0))), count(distinct-values((1, 2) ! map:map()))",
      "2|2",
    ],
  ]);
});

describe("descriptions", () => {
  testExamples("1.0-ml", [
    ['xdmp:describe("a&#13;b")', '"a&#xD;b"'],
    [
      'string(json:to-array((xdmp:to-json(map:entry("a", 1)), cts:true-query())))',
      '[{"a":1},{"trueQuery":{}}]',
    ],
    ['cts:collection-reference("nulable")', "error XDMP-OPTION"],
    ['xdmp:document-delete("/a", map:entry("ifNotExist", "allow"))', "error XDMP-INVOPTNAM"],
    ["xdmp:describe(()), xdmp:describe(1 to 5), xdmp:describe(1 to 4, ())", "()|(1, 2, 3, ...)|(1, 2, 3, 4)"],
    ['xdmp:describe(("a", true(), xs:date("2020-01-02")))', '("a", fn:true(), xs:date("2020-01-02"))'],
    ['xdmp:describe("abcdefghijk", 1, 8), xdmp:describe(document { <a/> })', '"abcde..."|document{<a/>}'],
    ["xdmp:type(1.5), xdmp:type(json:array()), xdmp:xquery-version()", "decimal|array|1.0-ml"],
    ['("1", "x") ! xdmp:castable-as("http://www.w3.org/2001/XMLSchema", "int", .)', "true|false"],
    ["xdmp:elapsed-time() instance of xs:dayTimeDuration", "true"],
  ]);
});

describe("function values", () => {
  testExamples("1.0-ml", [
    ['xdmp:apply(xdmp:function(xs:QName("fn:concat")), "a", "b", "c")', "abc"],
    ['declare function local:one() { 1 }; xdmp:apply(xdmp:function(xs:QName("local:one")))', "1"],
    ['xdmp:apply(xdmp:function(QName("urn:shop", "double"), "/shop.xqy"), 21)', "42"],
    ['xdmp:function(xs:QName("fn:count"))((1, 2))', "2"],
    ['(xdmp:function(xs:QName("fn:abs")), abs#1, 1) ! (. instance of xdmp:function)', "true|true|false"],
    [
      'declare function local:call($f as xdmp:function) { $f(-1) }; local:call(map:get(map:entry("f", xdmp:function(xs:QName("fn:abs"))), "f"))',
      "1",
    ],
    ["xdmp:apply(function($items) { count($items) }, ())", "0"],
    ['xdmp:apply(xdmp:function(xs:QName("local:none")))', "error XPST0017"],
    ["xdmp:apply(abs#1)", "error XPTY0004"],
    [
      'xdmp:function(xs:QName("fn:abs"), "/a.xqy") ! (xdmp:function-name(.), xdmp:function-module(.))',
      "fn:abs|/a.xqy",
    ],
    [
      "xdmp:function-signature(empty#1), xdmp:function-return-type(empty#1)",
      "function(item()*) as xs:boolean|xs:boolean",
    ],
  ]);
});

describe("diagnostics", () => {
  testExamples("1.0-ml", [
    ["let $unused := error() return 1", "error FOER0000"],
    [
      'try { error(xs:QName("NAME"), "SHOP-EMPTY", "shelf") } catch ($e) { $e/(error:code, error:name, error:data)/string() }',
      "SHOP-EMPTY|NAME|shelf",
    ],
  ]);

  test("fn:trace logs its value and returns it", () => {
    const lines: string[] = [];
    expect(evaluate('trace((1, "a"), "seen:")', "3.1", { log: (_, line) => lines.push(line) })).toBe("1|a");
    expect(lines).toEqual(['seen: (1, "a")']);
  });
});
