import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { sharedDatabase } from "../javascript/shared-database.ts";

const { db, root, logs, script } = await sharedDatabase();

const stylesheetOf = (body: string) =>
  `<xsl:stylesheet xmlns:xsl="http://www.w3.org/1999/XSL/Transform" version="3.0"
    xmlns:ixsl="http://saxonica.com/ns/interactiveXSLT" xmlns:js="http://saxonica.com/ns/globalJS">
    <xsl:template match="/">${body}</xsl:template></xsl:stylesheet>`;

const valueOf = (expression: string) => `<xsl:value-of select="${expression}"/>`;
const javascript = (code: string) => valueOf(`ixsl:eval('${code.replaceAll("'", "''")}')`);

const XQUERY = `declare variable $xsl external;
  xdmp:xslt-eval(xdmp:unquote($xsl), document { <a/> }) ! string()`;
const SCRIPT = `const parse = (text) => fn.head(xdmp.unquote(text));
  Sequence.from(xdmp.xsltEval(parse(xsl), parse("<a/>")).toArray().map((result) => fn.string(result)))`;

describe.each([
  ["XQuery", (body: string) => db.xquery(XQUERY, { xsl: stylesheetOf(body) }, { root })],
  ["a script", (body: string) => script(SCRIPT, { xsl: stylesheetOf(body) })],
])("a stylesheet run from %s", (language, run) => {
  test.each([
    [
      javascript("[typeof process, typeof require, typeof xdmp, typeof JSON].join()"),
      "undefined,undefined,undefined,object",
    ],
    [valueOf("js:eval('typeof process + typeof require')"), "undefinedundefined"],
    [javascript("[].constructor.constructor('return typeof process')()"), "undefined"],
  ])("sees nothing of Node: %s", async (body, expected) => {
    expect(await run(body)).toEqual([expected]);
  });

  test("gets a result document as a value, and no file", async () => {
    const file = join(root, "written.xml");
    const body = `<xsl:result-document href="${pathToFileURL(file)}"><b>second</b></xsl:result-document><a>first</a>`;
    expect(await run(body)).toEqual(["first", "second"]);
    expect(existsSync(file)).toBe(false);
  });

  test("leaves nothing for the next request", async () => {
    const count = javascript("String(globalThis.runs = (globalThis.runs ?? 0) + 1)");
    for (let request = 0; request < 3; request++) expect(await run(count)).toEqual(["1"]);
  });

  test("logs its messages", async () => {
    await run(`<xsl:message>from ${language}</xsl:message>`);
    await expect.poll(() => logs.join()).toContain(`from ${language}`);
  });
});
