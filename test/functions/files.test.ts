import { expect, test } from "vitest";
import { sharedDatabase } from "../javascript/shared-database.ts";

const stylesheet = (body: string) =>
  `<xsl:stylesheet xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xdmp="http://marklogic.com/xdmp" xmlns:l="urn:l" version="2.0">${body}</xsl:stylesheet>`;

const { db, root, script } = await sharedDatabase({
  "in/a.xml": "\ufeff<a>é</a>",
  "in/b.json": `{"n": 1}`,
  "in/sub/c.txt": "c",
  "xsl/lib.xqy": `module namespace l = "urn:l"; declare function l:twice($n) { 2 * $n, <c>x</c> };`,
  "xsl/more.xsl": stylesheet(
    `<xsl:template name="more">|<xsl:value-of select="l:twice(//@n)"/></xsl:template>`,
  ),
  "xsl/main.xsl":
    stylesheet(`<xsl:include href="more.xsl"/><xdmp:import-module namespace="urn:l" href="lib.xqy"/>
    <xsl:template match="r"><xsl:value-of select="xdmp:quote(a/b)"/><xsl:call-template name="more"/>|<xsl:value-of
      select="xdmp:database-name(xdmp:database()) = 'Documents'"/></xsl:template>`),
});

const FUNCTX = `import module namespace f = "http://www.functx.com" at "/MarkLogic/functx/functx-1.0-nodoc-2007-01.xqy";`;
const CVT = `import module namespace c = "http://marklogic.com/cpf/convert" at "/MarkLogic/conversion/convert.xqy";`;
const ENCODED = `xdmp:multipart-encode("b", <m><part/><part><headers><X-URI>/é</X-URI></headers></part></m>, (<a/>, object-node { "n": 1 }))`;

/** They share a database, in order. A string is the code of an error. */
const CASES: [query: string, expected: unknown[] | string][] = [
  [
    `xdmp:filesystem-directory("in")/dir:entry/concat(dir:filename, " ", dir:type)`,
    ["a.xml file", "b.json file", "sub directory"],
  ],
  [`xdmp:filesystem-directory("none")`, "SVC-DIROPEN"],
  [`xdmp:filesystem-file("in/a.xml"), ("in/b.json", "in") ! xdmp:filesystem-file-length(.)`, ["<a>é</a>", 8]],
  [
    `xdmp:filesystem-filepath("in/sub/..") eq xdmp:modules-root() || "in", count(xdmp:filesystem-file-get-time("in"))`,
    [true, 2],
  ],
  [`xdmp:filesystem-directory-create("x/y")`, "SVC-DIRCREAT"],
  [
    `xdmp:filesystem-directory-create("x/y", map:entry("createParents", true())),
     xdmp:save("x/y/a.xml", <a>é雪</a>, map:entry("outputEncoding", "ISO-8859-1")), string(xdmp:document-get("x/y/a.xml"))`,
    ["é雪"],
  ],
  [`xdmp:filesystem-directory-delete("x/y")`, "SVC-DIRREM"],
  [
    `xdmp:filesystem-file-delete("x/y/a.xml"), xdmp:filesystem-directory-delete("x/y"), xdmp:filesystem-file-exists("x/y")`,
    [false],
  ],
  [
    `xdmp:document-get("in/b.json")/n + 1, string(xdmp:document-get("in/b.json", map:entry("format", "text")))`,
    [2, `{"n": 1}`],
  ],
  [`xdmp:document-get("in/none.xml")`, "SVC-FILOPN"],
  [
    `xdmp:document-load("in/a.xml", <options xmlns="xdmp:document-load"><uri>/a.xml</uri><collections><collection>c</collection></collections></options>);
     collection("c")/a`,
    ["<a>é</a>"],
  ],
  [`("/in/a.xml", "/in", "/../in/none") ! xdmp:uri-is-file(.)`, [true, false, false]],
  [`xdmp:document-delete("/none.xml", map:entry("ifNotExists", "allow")), xdmp:directory-create("/d/")`, []],
  [
    `let $f := xdmp:database-forests(xdmp:database()) return (cts:uris((), (), (), (), $f), xdmp:document-assign("/a.xml", 3))`,
    ["/a.xml", 1],
  ],
  [`cts:search(/a, "é", (), (), 7)`, "XDMP-NOSUCHFOREST"],
  [`let $a := <a><b/></a> return (validate lax { $a/b }) ! (., exists(..))`, ["<b/>", false]],
  [
    `xdmp:eval('xdmp:document-insert("s.xsd", <s/>)', (), map:entry("database", xdmp:database("Schemas"))); validate lax { <a/> }`,
    "XQST0075",
  ],
  [`xdmp:set-request-time-limit(1), xdmp:sleep(60000)`, "XDMP-EXTIME"],
  [
    `let $p := xdmp:multipart-decode("b", ${ENCODED}) return ($p[1]/part/headers/(Content-Type, X-URI)/string(), $p[2]/a, $p[3]/n + 1)`,
    ["application/xml", "application/json", "/é", "<a/>", 2],
  ],
  [`xdmp:multipart-encode("b", <m><part/></m>, text { "--b" })`, "XDMP-ARG"],
  [
    `${CVT} c:basepath("/a/b.xml"), c:basename("/a/b.xml?c/d"), c:destination-uri("/a.b/c.doc", ".xml")`,
    ["/a", "b.xml", "/a.b/c_doc.xml"],
  ],
  [
    `${FUNCTX} f:trim(" a b&#10;"), f:trim(" "), f:substring-after-last("a.b.c", "."), f:substring-before-last("a.b.c", "."), f:escape-for-regex("a.[b]"),
     f:pad-integer-to-length(7, 3), f:replace-multi("abc", ("a", "c"), "x"), f:total-seconds-from-duration(xs:dayTimeDuration("PT1M1S")),
     count(f:distinct-deep((<a/>, <b/>, <a/>))), f:substring-after-if-contains("ab", "c"), f:value-except((1, 2), 2)`,
    ["a b", "", "c", "a.b", String.raw`a\.\[b\]`, "007", "xb", 61, 2, "ab", 1],
  ],
];

test.each(CASES)("%s", async (query, expected) => {
  const result = db.xquery(query, {}, { root });
  if (typeof expected === "string") await expect(result).rejects.toMatchObject({ code: expected });
  else expect(await result).toEqual(expected);
});

test("JavaScript lists a folder as objects", async () => {
  expect(
    await script(`xdmp.filesystemDirectory("in/sub").map((e) => e.filename + e.contentLength).join()`),
  ).toEqual(["c.txt1"]);
});

test.each([
  `xdmp:filesystem-file("in/a.xml")`,
  `xdmp:save("no.xml", <a/>)`,
  `xdmp:http-get("http://127.0.0.1:0/")`,
])("a query that may not read files is refused %s", (query) =>
  expect(db.xquery(query, {}, { root, readFiles: false })).rejects.toMatchObject({ code: "SEC-PRIV" }),
);

test("a stylesheet calls built-ins, and functions of a library, also from what it includes", async () => {
  const [result] = await db.xquery(
    `string(xdmp:xslt-invoke("/xsl/main.xsl", <r><a><b n="2"/></a></r>))`,
    {},
    { root },
  );
  expect(result).toBe(`<b n="2"/>|4 x|true`);
});
