import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { library } from "../support/command.ts";
import { inline, pipelineOf, stylesheetOf } from "./pipelines.ts";

const folder = mkdtempSync(join(tmpdir(), "coppice-steps-"));
const db = await library.open(join(folder, "data"));
afterAll(async () => {
  await db.close();
  rmSync(folder, { recursive: true });
});

const FILES = {
  "wood.xml": '<wood><ash n="1">a</ash><elm/><ash n="2">b</ash></wood>',
  "note.txt": "1 < 2",
  "count.xqy": "declare variable $what external; count(collection($what))",
  "own/book.xml": '<!DOCTYPE book [<!ENTITY one SYSTEM "one.xml">]><book>&one;</book>',
  "own/one.xml": '<?xml encoding="UTF-8"?><chapter/>',
  "own/nosy.xml": '<!DOCTYPE book [<!ENTITY one SYSTEM "../wood.xml">]><book>&one;</book>',
  "library.xpl": `<p:library xmlns:p="http://www.w3.org/ns/xproc" xmlns:my="urn:mine" version="1.0">
    <p:pipeline type="my:fell"><p:option name="tree" required="true"/><p:delete match="*[name() = $tree]"/></p:pipeline></p:library>`,
  "copy.xsl": stylesheetOf('<xsl:mode on-no-match="shallow-copy"/>'),
};
mkdirSync(join(folder, "own"));
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);

async function run(steps: string): Promise<string> {
  writeFileSync(join(folder, "test.xpl"), pipelineOf(steps));
  const { outputs } = await library.runPipeline(db, join(folder, "test.xpl"), {
    inputs: { source: { file: join(folder, "wood.xml") } },
  });
  return String(outputs.result[0]).replaceAll(' xmlns:c="http://www.w3.org/ns/xproc-step"', "");
}

const ASHES = '<p:filter select="//ash"/>';
const ALL = '<p:wrap-sequence wrapper="all"/>';
const show = (select: string) =>
  `<p:add-attribute match="/*" attribute-name="is">${inline("source", "<it/>")}<p:with-option name="attribute-value" select="${select}"/></p:add-attribute>`;

test.each([
  ['<p:delete match="ash[@n = 1] | @n"/>', "<wood><elm/><ash>b</ash></wood>"],
  [`<p:unwrap match="ash"/><p:delete match="elm"/>${show("count(//text())")}`, '<it is="1"/>'],
  [
    '<p:delete match="elm"/><p:wrap match="ash" wrapper="row" group-adjacent="name()"/>',
    '<wood><row><ash n="1">a</ash><ash n="2">b</ash></row></wood>',
  ],
  [
    `<p:delete match="ash"/><p:insert match="elm" position="after">${inline("insertion", "<yew/>")}</p:insert>`,
    "<wood><elm/><yew/></wood>",
  ],
  [
    `<p:replace match="ash">${inline("replacement", "<yew/>")}</p:replace>`,
    "<wood><yew/><elm/><yew/></wood>",
  ],
  [
    '<p:delete match="*[@n = 1] | elm"/><p:rename match="@n" new-name="my:n"/>',
    '<wood><ash xmlns:my="urn:mine" my:n="2">b</ash></wood>',
  ],
  ['<p:delete match="ash"/><p:namespace-rename to="urn:x"/>', '<wood xmlns="urn:x"><elm/></wood>'],
  [`<p:string-replace match="ash" replace="concat(@n, '&amp;')"/>`, "<wood>1&amp;<elm/>2&amp;</wood>"],
  ['<p:delete match="ash"/><p:label-elements/>', '<wood xml:id="_1"><elm xml:id="_2"/></wood>'],
  [
    '<p:delete match="ash"/><p:hash match="elm" algorithm="md" value="a"/>',
    "<wood>0cc175b9c0f1b6a831c399e269772661</wood>",
  ],
  [`<p:uuid match="@n"/>${show("string-length(//ash[1]/@n)")}`, '<it is="36"/>'],
  [
    '<p:delete match="ash"/><p:www-form-urlencode match="elm"><p:with-param name="q" select="\'a b\'"/></p:www-form-urlencode>',
    "<wood>q=a+b</wood>",
  ],
  ['<p:delete match="ash"/><p:escape-markup/>', "<wood>&lt;elm/&gt;</wood>"],
  ["<p:escape-markup/><p:unescape-markup/>", FILES["wood.xml"]],
  [`${ASHES}<p:split-sequence test="position() = last()"/>`, '<ash n="2">b</ash>'],
  [`${ASHES}<p:count/>`, "<c:result>2</c:result>"],
  [
    `${ASHES}<p:for-each>${show("p:iteration-position()")}</p:for-each>${ALL}`,
    '<all><it is="1"/><it is="2"/></all>',
  ],
  [`<p:viewport match="ash">${show("/ash")}</p:viewport>`, '<wood><it is="a"/><elm/><it is="b"/></wood>'],
  [
    `<p:variable name="n" select="count(//ash)"/><p:choose><p:when test="$n = 1"><p:count/></p:when><p:otherwise>${show("$n")}</p:otherwise></p:choose>`,
    '<it is="2"/>',
  ],
  [
    `<p:try><p:group><p:error code="my:rot"/></p:group><p:catch name="c"><p:identity><p:input port="source"><p:pipe step="c" port="error"/></p:input></p:identity>${show("//c:error/@code")}</p:catch></p:try>`,
    '<it is="my:rot"/>',
  ],
  ['<p:import href="library.xpl"/><my:fell tree="ash"/>', "<wood><elm/></wood>"],
  [
    '<p:identity><p:input port="source"><p:data href="note.txt"/></p:input></p:identity>',
    '<c:data content-type="text/plain">1 &lt; 2</c:data>',
  ],
  [
    `<p:xinclude>${inline("source", '<a><include xmlns="http://www.w3.org/2001/XInclude" href="wood.xml" xpointer="element(/1/2)"/></a>')}</p:xinclude>`,
    "<a><elm/></a>",
  ],
  [
    `<p:load href="own/book.xml"/>${show("tokenize(base-uri(//chapter), '/')[last()]")}`,
    '<it is="one.xml"/>',
  ],
  [
    `${ASHES}<p:xquery>${inline("query", "<c:query>element n { sum(collection()/ash/@n) }</c:query>")}</p:xquery>`,
    "<n>3</n>",
  ],
  [
    `<p:xslt><p:input port="stylesheet"><p:document href="copy.xsl"/></p:input></p:xslt>${show("count(//ash), tokenize(base-uri(/), '/')[last()]")}`,
    '<it is="2wood.xml"/>',
  ],
  [
    `<ml:insert-document uri="/wood.xml" collections="woods"/><ml:invoke-module module="/count.xqy"><p:with-param name="what" select="'woods'"/></ml:invoke-module>`,
    "<c:result>1</c:result>",
  ],
  [
    `<ml:adhoc-query wrapper="n">${inline("source", '<q>xdmp:document-insert("/t", text { 7 }); string(doc("/t"))</q>')}</ml:adhoc-query>`,
    "<n>7</n>",
  ],
])("%s", async (steps, expected) => {
  expect(await run(steps)).toBe(expected);
});

test.each([
  ['<p:identity/>\n<p:delete name="prune" match="ash["/>', "XD0023", 'p:delete "prune"', 4],
  ['<!-- <p:sink/> -->\n\n<p:unwrap match="@n"/>', "XC0023", "p:unwrap", 5],
  ["<p:delete/>", "XS0018", 'needs the option "match"', 3],
  ['<p:delete match="/*"/>', "XD0001", "not a document", 3],
  [
    '<p:identity name="a"><p:input port="source"><p:pipe step="a" port="result"/></p:input></p:identity>',
    "XS0001",
    "its own output",
    3,
  ],
  ['<p:load href="own/nosy.xml"/>', "XD0011", "external entity", 3],
  ['<p:load href="ftp://ann:oak@localhost/a.xml"/>', "XD0012", "ftp://ann:***@localhost/a.xml", 3],
  ['<p:exec command="true"/>', "XD0017", "p:exec", 3],
  [
    '<ml:insert-document uri="/a" host="far"/><p:count><p:input port="source"><p:empty/></p:input></p:count>',
    "XDMP-ARG",
    "port",
    3,
  ],
])("%s is an error with a place", async (steps, code, message, line) => {
  await expect(run(steps)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
    location: { line },
  });
});

test("p:store writes a file as its options say", async () => {
  await run(
    `<p:delete match="ash"/><p:store href="out/a.xml" encoding="UTF-16" omit-xml-declaration="false"/>${show("1")}`,
  );
  expect(new TextDecoder("utf-16be").decode(readFileSync(join(folder, "out/a.xml")))).toMatch(
    /^<\?xml.*UTF-16.*<wood><elm\/><\/wood>$/s,
  );
});

test("p:http-request answers a challenge, and posts XML", async () => {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa("ann:oak")}`) response.writeHead(401).end();
    else request.pipe(response.writeHead(200, { "content-type": request.headers["content-type"] }));
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const request = `<c:request method="post" href="http://127.0.0.1:${(server.address() as AddressInfo).port}/"
    username="ann" password="oak" auth-method="Basic"><c:body content-type="application/xml"><é/></c:body></c:request>`;
  expect(await run(`<p:http-request>${inline("source", request)}</p:http-request>`)).toBe("<é/>");
});

const GREET = stylesheetOf(
  `<xsl:param name="who"/><xsl:template match="/"><hi n="{{count(//b)}}"><xsl:value-of select="$who"/></hi></xsl:template>`,
);

test.each([
  [`xdmp:xslt-eval(${GREET}, document { <a><b/></a> }, map:entry("who", 7))`, '<hi n="1">7</hi>'],
  ['xdmp:xslt-invoke("/copy.xsl", document { <a b="é"/> })', '<a b="é"/>'],
  [
    'xquery version "3.1"; transform(map { "stylesheet-location": "copy.xsl", "source-node": document { <a/> } })?output',
    "<a/>",
  ],
])("%s", async (query, expected) => {
  expect((await db.xquery(query, {}, { root: folder })).map(String)).toEqual([expected]);
});

test("a query's stylesheet reads no file outside the modules root", async () => {
  const stylesheet = stylesheetOf(
    `<xsl:template match="/"><xsl:value-of select="unparsed-text('file://${folder}/note.txt')"/></xsl:template>`,
  );
  await expect(
    db.xquery(`xdmp:xslt-eval(${stylesheet}, document { <a/> })`, {}, { root: join(folder, "own") }),
  ).rejects.toMatchObject({ code: "FOUT1170" });
});
