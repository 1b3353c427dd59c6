import { describe, expect, test } from "vitest";
import { evaluate, testExamples } from "./examples.ts";

describe("XML", () => {
  testExamples("3.1", [
    ['parse-xml("<a>1</a>")/a, count(parse-xml-fragment("x<a/><b/>")/node())', "<a>1</a>|3"],
    ['parse-xml("<a>")', "error FODC0006"],
    ['serialize((<a/>, 1, 2)), serialize((1, 2), map {"item-separator": "+"})', "<a/>1 2|1+2"],
    ['serialize(<a>x</a>, map {"cdata-section-elements": xs:QName("a")})', "<a><![CDATA[x]]></a>"],
    ['serialize(<a>x</a>, map {"use-character-maps": map {"x": "y"}})', "<a>y</a>"],
    ['serialize(1, map {"indent": "yes"})', "error XPTY0004"],
  ]);
  testExamples("1.0-ml", [
    ['xdmp:quote((<a b="1">&lt;</a>, "<"))', '<a b="1">&lt;</a><'],
    [
      'xdmp:quote(<a><b/></a>, <options xmlns="xdmp:quote"><indent-untyped>yes</indent-untyped></options>)',
      "<a>\n  <b/>\n</a>",
    ],
    ['xdmp:quote(<a>x</a>, map:entry("method", "text"))', "x"],
    ["('<a/>', ' [1]') ! xdmp:node-kind(xdmp:unquote(.)/node())", "element|array"],
    ['xdmp:unquote("<a/>", (), "format-text")/text(), count(xdmp:unquote("")/node())', "<a/>|0"],
    [
      `xdmp:unquote('<a><b xmlns=""/></a>', "urn:d", "default-language=sv")`,
      '<a xmlns="urn:d" xml:lang="sv"><b xmlns=""/></a>',
    ],
    ['xdmp:unquote("<a/>", (), "fast")', "error XDMP-OPTION"],
  ]);
});

describe("JSON", () => {
  testExamples("3.1", [
    [`parse-json('{"a": [1, null, "x"], "a": 2}')?a?*`, "1|x"],
    [`parse-json('{"a": 1, "a": 2}', map {"duplicates": "use-last"})?a`, "2"],
    [`parse-json('{"a": 1, "a": 2}', map {"duplicates": "reject"})`, "error FOJS0003"],
    [
      `(map {}, map {"escape": true()}, map {"fallback": lower-case#1}) ! parse-json('"\\uFFFF"', .)`,
      "\uFFFD|\\uFFFF|\\uffff",
    ],
    ...["", "[1,]", "01", '"a', '"\\x"', "{a: 1}", "nul"].map(
      (json) => [`parse-json('${json}')`, "error FOJS0001"] as const,
    ),
    ['parse-json(string-join((1 to 100000) ! "["))', "error FOJS0001"],
    [
      `json-to-xml('{"a": [1.0, null]}')//* ! concat(local-name(), @key, text())`,
      "map|arraya|number1.0|null",
    ],
    [
      `xml-to-json(json-to-xml('{"a/": [1, true, null, "\\n"], "b": {}}'))`,
      '{"a\\/":[1,true,null,"\\n"],"b":{}}',
    ],
    [`xml-to-json(json-to-xml('{"a": [1]}'), map {"indent": true()})`, '{\n  "a": [\n    1\n  ]\n}'],
    ["xml-to-json(<map/>)", "error FOJS0006"],
  ]);
  testExamples("1.0-ml", [
    ['xdmp:to-json(("a", false(), 1.5, 1e6, <a/>)), xdmp:to-json(())', '["a",false,1.5,1000000,"<a/>"]|null'],
    ['xdmp:to-json-string(map:entry("id", 9007199254740993))', '{"id":"9007199254740993"}'],
    ["xdmp:to-json(0e0 div 0)", "error XDMP-JSONNUM"],
    ['map:map() ! xdmp:to-json(map:with(., "self", .))', "error XDMP-JSONDOC"],
    [`xdmp:from-json(xdmp:unquote('{"a": 1}')) => map:with("b", 2) => xdmp:quote()`, '{"a":1,"b":2}'],
    ["xdmp:from-json(<a/>)", "error XDMP-ARG"],
  ]);
});

describe("resources", () => {
  test("are those that the host offers", () => {
    const readResource = (uri: string) => (uri === "urn:list" ? Buffer.from("[1,\r\n2]\n") : undefined);
    const query =
      'unparsed-text-lines("urn:list"), json-doc("urn:list")?2, unparsed-text-available("urn:other")';
    expect(evaluate(query, "3.1", { readResource })).toBe("[1,|2]|2|false");
  });

  test("do not include files or the environment", () => {
    expect(evaluate(`unparsed-text("${import.meta.url}")`, "3.1")).toBe("error FOUT1170");
    expect(evaluate('count((environment-variable("PATH"), available-environment-variables()))', "3.1")).toBe(
      "0",
    );
  });
});
