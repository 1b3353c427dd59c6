import { describe, expect, test } from "vitest";
import { decodeText } from "../../src/formats/encoding.ts";
import { type Format, formatOfUri, mimetypeOf } from "../../src/formats/mimetypes.ts";
import { parseDocument, parseInto, type ParseOptions, parseXmlFragment } from "../../src/formats/parse.ts";
import { nodeBytes, serializeNode } from "../../src/formats/serialize/node.ts";
import { CoppiceError } from "../../src/model/errors.ts";
import { TreeBuilder } from "../../src/model/nodes/builder.ts";
import { XNode } from "../../src/model/nodes/node.ts";

/** The document written out again, or the error's code and place. */
function outcome(input: string | Uint8Array, format: Format, options?: ParseOptions): string {
  try {
    return serializeNode(parseDocument(input, format, options));
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    return `${error.code} ${error.location?.line}:${error.location?.column}`;
  }
}

const withDtd = (declarations: string, root: string) => `<!DOCTYPE a [${declarations}]>\n${root}`;
const declaring = (encoding: string, text: string) =>
  `<?xml version="1.0" encoding="${encoding}"?>\n<a>${text}</a>`;
const latin1 = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const repeated = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("");

describe("XML", () => {
  test.each([
    ["<a> <b></b>\r\n\r</a >", "<a> <b/>\n\n</a>"],
    [`<a b = 'x"\r\n\t&#9;&lt;'/>`, '<a b="x&quot;  &#x9;&lt;"/>'],
    ["<a>x<![CDATA[<&]]]]>&gt;&#x1F332;&#13;<![CDATA[]]></a>", "<a>x&lt;&amp;]]&gt;🌲&#xD;</a>"],
    ["<?xml version='1.0'?><!--c--> <?p  q ?><a/><?r?>", "<!--c--><?p q ?><a/><?r?>"],
    ['<p:a p:x="1" y="2" xmlns:p="u"/>', '<p:a xmlns:p="u" p:x="1" y="2"/>'],
    ['<a xmlns="u"><a xmlns=""/><a xml:lang="sv"/></a>', '<a xmlns="u"><a xmlns=""/><a xml:lang="sv"/></a>'],
    [
      '<träd art="björk" artnamn="x"><träd artnamn="y"/></träd>',
      '<träd art="björk" artnamn="x"><träd artnamn="y"/></träd>',
    ],
    ['<!DOCTYPE a SYSTEM "missing.dtd"><a/>', "<a/>"],
    [
      withDtd('<!ENTITY e "<b>&f;</b>"><!ENTITY f "x"><!ENTITY f "y">', '<a c="&f;">1&e;2</a>'),
      '<a c="x">1<b>x</b>2</a>',
    ],
    [withDtd(`<!ENTITY % p "<!ENTITY e 'x'>">%p;`, "<a>&e;&unknown;</a>"), "<a>x&amp;unknown;</a>"],
    [
      withDtd('<!ATTLIST a t NMTOKENS #IMPLIED d CDATA " 1 " xmlns CDATA #FIXED "u">', '<a t=" x  y "/>'),
      '<a xmlns="u" t="x y" d=" 1 "/>',
    ],
    [withDtd("<!ELEMENT a ((b|c)*,d?)+><!NOTATION n PUBLIC 'p'><!--c-->", "<a/>"), "<a/>"],
  ])("reads %j", (input, expected) => expect(outcome(input, "xml")).toBe(expected));

  test.each([
    ["", "XDMP-DOCUNEOF 1:1"],
    ["text", "XDMP-DOCROOTTEXT 1:1"],
    ["<a/>\ntext", "XDMP-DOCROOTTEXT 2:1"],
    ["<a/><b/>", "XDMP-MULTIROOT 1:5"],
    ["<a>\r\n<b>åäö</a>", "XDMP-DOCNOENDTAG 2:7"],
    ["<a/></a>", "XDMP-DOCUNENDTAG 1:5"],
    ["<a><b>", "XDMP-DOCUNEOF 1:7"],
    ["<a><!-- x", "XDMP-DOCUNEOF 1:10"],
    ["<a b=1/>", "XDMP-DOCSTARTTAGCHAR 1:6"],
    ['<a b="<"/>', "XDMP-DOCSTARTTAGCHAR 1:7"],
    ["<1a/>", "XDMP-DOCSTARTTAGCHAR 1:2"],
    ['<a b="1" b="2"/>', "XDMP-DOCDUPATTR 1:1"],
    ['<a xmlns:p="u" xmlns:q="u" p:b="1" q:b="2"/>', "XDMP-DOCDUPATTR 1:1"],
    ['<a><b xmlns:p="u"/><p:c/></a>', "XDMP-DOCNONSBIND 1:20"],
    ['<a xmlns:p=""/>', "XDMP-DOCNSDECL 1:1"],
    ["<a>R & D</a>", "XDMP-DOCENTITYREF 1:6"],
    ["<a>&nbsp;</a>", "XDMP-DOCENTITYREF 1:4"],
    ["<a>&#0;</a>", "XDMP-DOCCHARREF 1:4"],
    ["<a>\0</a>", "XDMP-DOCBADCHAR 1:4"],
    ["<a>]]></a>", "XDMP-DOCBADCHAR 1:4"],
    ["<a><!-- -- --></a>", "XDMP-DOCCOMMENT 1:11"],
    ['\n<?xml version="1.0"?><a/>', "XDMP-DOCXMLDECL 2:1"],
    [withDtd("<!ELEMENT a (b|c,d)>", "<a/>"), "XDMP-DOCDOCTYPE 1:30"],
    [withDtd('<!ENTITY e SYSTEM "other.xml">', "<a>&e;</a>"), "XDMP-DOCENTITYREF 2:7"],
    [withDtd('<!ENTITY % e SYSTEM "other.dtd">\n%e;', "<a/>"), "XDMP-DOCENTITYREF 2:4"],
    [withDtd('<!ENTITY e "&e;">', "<a>&e;</a>"), "XDMP-DOCENTITYREF 2:4"],
    [withDtd('<!ENTITY e "<b>">', "<a>&e;</b></a>"), "XDMP-DOCNOENDTAG 2:4"],
  ])("refuses %j", (input, expected) => expect(outcome(input, "xml")).toBe(expected));

  const laughs = `<!ENTITY e0 "">${repeated(12, (level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`)}`;
  test.each([
    ["entities that multiply", withDtd(laughs, "<a>&e12;</a>"), "XDMP-DOCENTITYLIMIT"],
    ["the same in an attribute", withDtd(laughs, '<a b="&e12;"/>'), "XDMP-DOCENTITYLIMIT"],
    [
      "a long entity used often",
      withDtd(`<!ENTITY e "${"x".repeat(1e5)}">`, `<a>${"&e;".repeat(1e5)}</a>`),
      "XDMP-DOCENTITYLIMIT",
    ],
    [
      "a long default used often",
      withDtd(`<!ATTLIST b c CDATA "${"x".repeat(1e5)}">`, `<a>${"<b/>".repeat(1e5)}</a>`),
      "XDMP-DOCENTITYLIMIT",
    ],
    ["deep elements", "<a>".repeat(10_001), "XDMP-DOCTOODEEP"],
  ])("refuses %s", (_, input, code) => expect(outcome(input, "xml")).toContain(code));

  test.each([
    ["nesting at the limit", `${"<a>".repeat(10_000)}x${"</a>".repeat(10_000)}`],
    ["many attributes", `<a${repeated(30_000, (n) => ` a${n}="${n}"`)}/>`],
    [
      "many namespaces",
      `<a${repeated(10_000, (n) => ` xmlns:p${n}="u${n}"`)}${repeated(10_000, (n) => ` p${n}:a=""`)}/>`,
    ],
  ])("keeps %s", (_, input) => expect(outcome(input, "xml") === input).toBe(true));

  test("a fragment has any children", () => {
    expect(serializeNode(parseXmlFragment('<?xml encoding="UTF-8"?>x<a/> <b/>'))).toBe("x<a/> <b/>");
    expect(() => parseXmlFragment("<a/></b>")).toThrow("has no start tag");
  });

  test("a failure leaves nothing behind, in the builder or in the parser", () => {
    const builder = new TreeBuilder();
    const first = parseInto(builder, "<a>1</a>", "xml");
    expect(() => parseInto(builder, '<p:a xmlns="v" xmlns:p="u"><p:b>', "xml")).toThrow("</p:b>");
    const second = parseInto(builder, "<b><c/></b>", "xml");
    expect([first, second].map((row) => serializeNode(new XNode(builder.table, row)))).toEqual([
      "<a>1</a>",
      "<b><c/></b>",
    ]);
    expect(second).toBe(3);
  });
});

describe("JSON", () => {
  test.each([
    [
      ' { "a" : [1.50, -0, 1E+400, 12345678901234567890] , "":{"a":null} }\r\n',
      '{"a":[1.50,-0,1E+400,12345678901234567890],"":{"a":null}}',
    ],
    ['["\\u00e5\\ud83c\\udf32\\n\\/", "", true, [], {}]', '["å🌲\\n/","",true,[],{}]'],
    ["null", "null"],
    ["", "XDMP-JSONDOC 1:1"],
    ['{"a":1', "XDMP-JSONDOC 1:7"],
    ["{}\n{}", "XDMP-JSONDOC 2:1"],
    ["[1,]", "XDMP-JSONCHAR 1:4"],
    ["[01]", "XDMP-JSONCHAR 1:3"],
    ["[1.]", "XDMP-JSONCHAR 1:4"],
    ["{a:1}", "XDMP-JSONCHAR 1:2"],
    ['["a\nb"]', "XDMP-JSONCHAR 1:4"],
    ['["\\ud83c"]', "XDMP-JSONCHAR 1:3"],
    ['["C:\\Users"]', "XDMP-JSONCHAR 1:5"],
    ['{"a":{"a":1},\n"\\u0061":2}', "XDMP-JSONDUPKEY 2:1"],
  ])("%j", (input, expected) => expect(outcome(input, "json")).toBe(expected));

  test("refuses nesting past the limit", () => {
    expect(outcome("[".repeat(10_001), "json")).toBe("XDMP-DOCTOODEEP 1:10001");
  });
});

describe("encodings", () => {
  test.each<[string, Uint8Array, string, string?]>([
    ["UTF-8 with a mark", Buffer.from("\ufeff<a>Växjö</a>"), "<a>Växjö</a>"],
    ["UTF-16LE", utf16(`\ufeff${declaring("UTF-16", "Växjö")}`), "<a>Växjö</a>"],
    ["UTF-16BE without a mark", utf16(declaring("UTF-16", "Växjö")).swap16(), "<a>Växjö</a>"],
    ["ISO-8859-1", latin1(declaring("ISO-8859-1", "Växjö\x80")), "<a>Växjö\x80</a>"],
    ["windows-1252", latin1(declaring("windows-1252", "Växjö\x80")), "<a>Växjö€</a>"],
    ["Shift_JIS", latin1(declaring("Shift_JIS", "\x96\xd8")), "<a>木</a>"],
    ["a named encoding over a declared one", latin1(declaring("UTF-8", "Växjö")), "<a>Växjö</a>", "latin1"],
    ["a mark over a named encoding", utf16(`\ufeff${declaring("UTF-8", "Växjö")}`), "<a>Växjö</a>", "latin1"],
    ["Latin-1 as UTF-8", latin1(declaring("UTF-8", "Växjö")), "XDMP-DOCUTF8SEQ 2:5"],
    ["Latin-1 as ASCII", latin1(declaring("US-ASCII", "Växjö")), "XDMP-DOCUTF8SEQ 2:5"],
    ["broken Shift_JIS", latin1(declaring("Shift_JIS", "\x96\xd8\x96 ")), "XDMP-DOCUTF8SEQ 2:5"],
    ["half a pair in UTF-16", utf16("\ufeff<a>\n\ud83c</a>"), "XDMP-DOCUTF8SEQ 2:1"],
    ["an overlong form", latin1("<a>\xe0\x80\xaf</a>"), "XDMP-DOCUTF8SEQ 1:4"],
    ["a declaration against the mark", utf16(`\ufeff${declaring("UTF-8", "")}`), "XDMP-ENCODING 1:1"],
  ])("%s", (_, bytes, expected, encoding) => expect(outcome(bytes, "xml", { encoding })).toBe(expected));

  test("text and JSON are decoded as strictly", () => {
    expect(decodeText(utf16("\ufeffVäxjö"))).toBe("Växjö");
    expect(outcome(latin1("ok\nVäxjö"), "text")).toBe("XDMP-DOCUTF8SEQ 2:2");
    expect(outcome(latin1('["Växjö"]'), "json")).toBe("XDMP-DOCUTF8SEQ 1:4");
    expect(() => decodeText(latin1("x"), { encoding: "runes" })).toThrow('"runes" is not supported');
  });

  test("a binary keeps its bytes", () => {
    expect(nodeBytes(parseDocument(latin1("\xff\0"), "binary"))).toEqual(latin1("\xff\0"));
  });
});

test.each([
  ["/a/b.XML", "xml", "application/xml"],
  ["/a.json", "json", "application/json"],
  ["/a.xqy", "text", "application/vnd.marklogic-xdmp"],
  ["/a.xml/b", "binary", "application/x-unknown-content-type"],
])("the format of %s", (uri, format, type) => {
  expect([formatOfUri(uri), mimetypeOf(uri).name]).toEqual([format, type]);
});
