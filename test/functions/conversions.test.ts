import { describe, expect, test } from "vitest";
import { zip } from "../support/zip.ts";
import { evaluate, testExamples } from "./examples.ts";

const binary = (bytes: Buffer | string) => `binary { "${Buffer.from(bytes).toString("hex")}" }`;

describe("xdmp:with-namespaces", () => {
  testExamples("1.0-ml", [
    [
      'let $v := 2 return xdmp:with-namespaces(("p", "urn:" || $v), <p:a>{ $v }</p:a>)',
      '<p:a xmlns:p="urn:2">2</p:a>',
    ],
    ['xdmp:with-namespaces(("", "urn:x"), <a><b/></a>/b)', '<b xmlns="urn:x"/>'],
    [
      '<a><b xmlns="urn:x">1</b></a> ! xdmp:with-namespaces(map:entry("x", "urn:x"), x:b (: here :) /string())',
      "1",
    ],
    [
      'let $a := <a xmlns="urn:x">1</a> return xdmp:with-namespaces(("x", "urn:x"), xdmp:value("$a/self::x:a/string()"))',
      "1",
    ],
    [
      'declare function local:f() { 1 }; xdmp:with-namespaces(("a", "urn:a"), xdmp:with-namespaces(("b", "urn:b"), count((<a:a/>, <b:b/>))) + local:f())',
      "3",
    ],
    ["xdmp:with-namespaces((), <p:a/>)", "error XPST0081"],
    ['xdmp:with-namespaces("p", 1)', "error XDMP-ARG"],
    ["<p:a/>, xdmp:with-namespaces((), 1)", "error XPST0081"],
  ]);
});

describe("a numeric predicate on a function's json:array", () => {
  testExamples("1.0-ml", [
    ['json:to-array(("a", "b"))[2], xdmp:from-json-string("[[1, 2], 3]")[2]', "b|3"],
    ['let $i := 2 return map:get(map:entry("k", json:to-array((5, 6))), "k")[$i]', "6"],
    [
      "declare function local:f($x) { $x }; local:f(json:to-array((5, 6)))[1], local:f((7, 8))[2], local:f(9)[2]",
      "5|8",
    ],
  ]);
});

describe("dates", () => {
  testExamples("1.0-ml", [
    [
      'xdmp:parse-dateTime("[Y0001]-[M01]-[D01]T[h01]:[m01]:[s01].[f1][Z]", "2021-03-04T17:05:06.25-08:00")',
      "2021-03-04T17:05:06.25-08:00",
    ],
    ['xdmp:parse-dateTime("[Y0001][M01][D01][H01][m01][Z]", "202103041705Z")', "2021-03-04T17:05:00Z"],
    [
      'xdmp:parse-dateTime("[FNn], [D] [MNn] [Y] [h]:[m] [P] [z]", "Thu, 4 March 21 12:05 am GMT+1")',
      "2021-03-04T00:05:00+01:00",
    ],
    ['xdmp:parse-dateTime("[Y]/[d] [Z]", "2020/366 PST")', "2020-12-31T00:00:00-08:00"],
    ['xdmp:parse-dateTime("[Y]-[M]-[D]", "2021-02-29")', "error XDMP-PATTERNVALUEMISMATCH"],
    ['xdmp:parse-dateTime("[Y].[M]", "2021x02")', "error XDMP-PATTERNVALUEMISMATCH"],
    ['xdmp:parse-dateTime("[W]", "2")', "error XDMP-ARG"],
    ['xdmp:parse-dateTime("[Y]", "2021", "de")', "error XDMP-ARG"],
    [
      `xdmp:parse-yymmdd("dd MMM yyyy 'at' h:mma Z", "04 Mar 2021 at 5:05PM +0530")`,
      "2021-03-04T17:05:00+05:30",
    ],
    ['xdmp:parse-yymmdd("yyyy-MM-ddTHH:mm:ssZ", "2021-03-04T17:05:06Z")', "2021-03-04T17:05:06Z"],
    [
      `xs:date("2021-01-03") ! (xdmp:dayname-from-date(.), xdmp:month-name-from-date(.), xdmp:quarter-from-date(.),
        xdmp:week-from-date(.), xdmp:weekday-from-date(.), xdmp:yearday-from-date(.)), xdmp:week-from-date(())`,
      "Sunday|January|1|53|7|3",
    ],
    ['xs:dayTimeDuration(xdmp:query-meters()/*:elapsed-time) lt xs:dayTimeDuration("PT1H")', "true"],
  ]);
});

describe("tokens", () => {
  testExamples("1.0-ml", [
    [
      'cts:word("a") instance of cts:word, cts:space(" ") instance of cts:token, cts:punctuation("!")',
      "true|true|!",
    ],
  ]);
});

describe("repair", () => {
  const repaired = (text: string) => `xdmp:unquote('${text.replaceAll("&", "&amp;")}', (), "repair-full")`;
  testExamples("1.0-ml", [
    [repaired("<a><b>1</a>"), "<a><b>1</b></a>"],
    [repaired("<a>1</b>2</a></c>"), "<a>12</a>"],
    [repaired('<a b="x&y">&eacute; & &odd; &lt;'), '<a b="x&amp;y">é &amp; &amp;odd; &lt;</a>'],
    [repaired("<a/> <b>1"), "<a/>|<b>1</b>"],
    ['xdmp:unquote("<a><b></a>", (), "repair-none")', "error XDMP-DOCNOENDTAG"],
  ]);
});

describe("xdmp:tidy", () => {
  const body = (html: string, options = "()") =>
    `xdmp:tidy('${html}', ${options})[2]/*:html/*:body/node() ! replace(xdmp:quote(.), ' xmlns=".*?"', "")`;
  testExamples("1.0-ml", [
    [
      'xdmp:tidy("<P>a") ! (local-name(), namespace-uri(*[1]))',
      "status|xdmp:tidy||http://www.w3.org/1999/xhtml",
    ],
    [
      body("<p>a<br><p CLASS=x a:b=1 @c>b&amp;copy;<p></p><o:p>c</o:p><!--d--e-->"),
      '<p>a<br/></p>|<p class="x">b©</p>|<o_p>c</o_p>|<!--d=-e-->',
    ],
    [
      body(
        "<!--a--><font><b>b</b></font><p></p>",
        'map:new((("hideComments", "dropFontTags", "logicalEmphasis") ! map:entry(., "yes"), map:entry("dropEmptyParas", "no")))',
      ),
      "<strong>b</strong>|<p/>",
    ],
    [
      `xdmp:tidy("<A><b></A>", <options xmlns="xdmp:tidy"><input-xml>yes</input-xml><indent>yes</indent></options>)[2]`,
      "<A><b/></A>",
    ],
    ['xdmp:tidy("", map:entry("word2000", "yes"))', "error XDMP-INVOPTNAM"],
    ['xdmp:tidy("<constructor>", map:entry("logical-emphasis", "yes"))[2]//*:body/* ! name()', "constructor"],
  ]);
});

describe("xdmp:document-filter", () => {
  const filtered = (file: Buffer | string) =>
    evaluate(
      `xdmp:document-filter(${binary(file)})/*/(*/*:meta[@name = "content-type"]/replace(@content, ".*[/.]", ""), .//(*:title | *:p)/string())`,
      "1.0-ml",
    );
  const core = { "docProps/core.xml": "<core><title>Toys</title></core>" };
  test.each([
    ["text", "one\n\ntwo", "plain|one|two"],
    ["UTF-16", Buffer.from("\ufeffé", "utf16le"), "plain|é"],
    ["HTML", "<html><title>T</title><script>x</script><p>a<b>b</b><li>c", "html|T|ab|c"],
    ["XML", "<a><b>1</b><b>2</b></a>", "xml|1|2"],
    [
      "Word",
      zip({
        ...core,
        "word/document.xml": "<d><p><t>k</t><t>ite</t><tab/><t>2</t><instrText>x</instrText></p></d>",
      }),
      "document|Toys|kite 2",
    ],
    [
      "slides",
      zip({ "ppt/slides/slide10.xml": "<s><p>b</p></s>", "ppt/slides/slide2.xml": "<s><p>a</p></s>" }),
      "presentation|a|b",
    ],
    [
      "a sheet",
      zip({
        "xl/sharedStrings.xml": "<s><si><t>kite</t></si></s>",
        "xl/worksheets/sheet1.xml": '<w><row><c t="s"><v>0</v></c><c><v>7</v></c></row></w>',
      }),
      "sheet|kite, 7",
    ],
    [
      "OpenDocument",
      zip({ mimetype: "application/vnd.oasis.opendocument.text", "content.xml": "<d><h>a</h><p>b</p></d>" }),
      "text|a|b",
    ],
    ["an image", "GIF89a\0", "gif"],
    ["PDF", "%PDF-1.4", "error XDMP-UNSUPPORTEDFORMAT"],
    ["another zip", zip({ a: "" }), "error XDMP-UNSUPPORTEDFORMAT"],
    ["other bytes", "a\0b", "error XDMP-UNSUPPORTEDFORMAT"],
  ])("%s", (_, file, expected) => expect(filtered(file)).toBe(expected));
});

describe("sounds and archives", () => {
  testExamples("1.0-ml", [
    ['spell:double-metaphone("smith"), spell:levenshtein-distance("kite", "kitten")', "sm0|xmt|2"],
    ['xdmp:gunzip(xdmp:gzip(<a>é</a>), map:entry("format", "xml"))/a/string()', "é"],
    [`xdmp:gunzip(${binary("no")}, ())`, "error XDMP-INVZIP"],
    [
      `xdmp:zip-manifest(${binary(zip({ "a.txt": "abc" }))})/*/(string(), string(@uncompressed-size))`,
      "a.txt|3",
    ],
    [`xdmp:zip-manifest(${binary("no")})`, "error XDMP-INVZIP"],
    ['xdmp:zip-create(<parts xmlns="xdmp:zip"><part>a</part></parts>, ())', "error XDMP-ARG"],
  ]);
});
