import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";

const SAME = `map:entry("isolation", "same-statement")`;
const inModules = `map:entry("database", xdmp:database("Modules"))`;

const FILES = {
  "double.xqy": "declare variable $n external; 2 * $n",
  "sub/outer.xqy": `xdmp:invoke("inner.xqy"), xdmp:invoke("/double.xqy", (xs:QName("n"), 1))`,
  "sub/inner.xqy": `"inner"`,
  "triple.sjs": "3 * n",
  "plain.xml": "<a>b</a>",
  "note.txt": "text",
  "lib.xqy": `module namespace l = "urn:l"; declare function l:one() { 1 };`,
};

/** They share a database, in order. A string is the code of an error. */
const CASES: [query: string, expected: unknown[] | string][] = [
  [`xdmp:eval("1 + 1, 'a'")`, [2, "a"]],
  [`xdmp:eval("xs:date('2020-01-02')") instance of xs:date`, [true]],
  [`xdmp:eval("declare variable $a external; $a", (xs:QName("a"), <x/>))`, ["<x/>"]],
  [`xdmp:eval("declare variable $Q{u}a external; sum($Q{u}a)", (map:entry("{u}a", 1 to 3), map:map()))`, [6]],
  [`xdmp:eval("1", xs:QName("a"))`, "XDMP-ARG"],
  [`xdmp:invoke("sub/outer.xqy"), xdmp:invoke("plain.xml")`, ["inner", 2, "<a>b</a>"]],
  [`xdmp:invoke("inner.xqy", (), map:entry("root", xdmp:modules-root() || "sub"))`, ["inner"]],
  [`xdmp:invoke("missing.xqy")`, "XDMP-MODNOTFOUND"],
  [`xdmp:invoke("../double.xqy")`, "XDMP-MODNOTFOUND"],
  [`try { xdmp:eval("1 div 0") } catch ($e) { string($e/error:code) }`, ["XDMP-DIVBYZERO"]],
  [`xdmp:eval("1", (), map:entry("userId", 1))`, "SEC-USERDNE"],
  [`xdmp:eval("1", (), <options xmlns="xdmp:eval"><update>maybe</update></options>)`, "XDMP-INVOPTVAL"],
  [`xdmp:eval("error()", (), map:entry("staticCheck", true()))`, []],
  [`xdmp:eval("1 +", (), map:entry("staticCheck", true()))`, "XPST0003"],
  [`xdmp:eval("xdmp:random()", (), map:entry("defaultXqueryVersion", "1.0"))`, "XPST0081"],
  [
    `xdmp:eval("'a' lt 'B'", (), map:entry("defaultCollation", "http://marklogic.com/collation/codepoint"))`,
    [false],
  ],
  // A join's index does not outlive what its keys were read from.
  [
    `declare option xdmp:update "true";
     let $uris := (1 to 2) ! ("/key" || .)
     for $text in ("old", "new")
     return (count($uris[string(doc(.)) = $text]), xdmp:eval("xdmp:document-insert('/key1', text { 'new' })"))`,
    [0, 1],
  ],

  [`xdmp:javascript-eval("n + 1", map:entry("n", 1)), xdmp:invoke("triple.sjs", (xs:QName("n"), 2))`, [2, 6]],
  [`xdmp:javascript-eval("declareUpdate(); xdmp.documentInsert('/j.json', {j: 1})"); number(/j)`, [1]],
  [
    `xdmp:javascript-eval("declareUpdate({explicitCommit: true}); xdmp.documentDelete('/j.json')"); count(/j)`,
    [1],
  ],
  [
    `xdmp:javascript-eval("declareUpdate(); xdmp.documentDelete('/j.json'); try { xdmp.rollback() } catch (e) {}"); count(/j)`,
    [1],
  ],
  [
    `xdmp:javascript-eval("xdmp.invokeFunction(() => { declareUpdate(); xdmp.documentDelete('/j.json') })"); count(/j)`,
    [0],
  ],
  [`xdmp:javascript-eval("declareUpdate()", (), ${SAME})`, "XDMP-OWNTXN"],

  // A query keeps its snapshot, and an update reads on from its evals' commits.
  [
    `xdmp:eval("xdmp:document-insert('/a.xml', <a>1</a>)"), doc("/a.xml"), xdmp:eval("doc('/a.xml')")`,
    ["<a>1</a>"],
  ],
  [`xdmp:eval('xdmp:eval("xdmp:document-insert(&quot;&quot;/q&quot;&quot;, <q/>)"), count(/q)')`, [0]],
  [`xdmp:database-name(xdmp:node-database(/a))`, ["Documents"]],
  [`xdmp:node-uri(xdmp:eval("/a"))`, ["/a.xml"]],
  [`xdmp:node-delete(xdmp:eval("/a/text()"))`, "XDMP-UPEXTNODES"],
  [
    `let $a := doc("/a.xml")/a return (xdmp:node-insert-child($a, <first/>),
      xdmp:eval("xdmp:document-insert('/b.xml', <b/>)"), doc("/b.xml"), $a is doc("/a.xml")/a,
      xdmp:node-insert-child(doc("/a.xml")/a, <second/>)); /a`,
    ["<b/>", true, "<a>1<first/><second/></a>"],
  ],
  [`xdmp:eval("xdmp:document-insert('/c.xml', <c/>)"), error()`, "FOER0000"],
  [`doc-available("/c.xml")`, [true]],
  [`xdmp:eval("xdmp:document-delete('/c.xml'); doc-available('/c.xml')")`, [false]],
  [
    `xdmp:eval("xdmp:document-delete('/b.xml')", (), map:entry("update", "false"))`,
    "XDMP-UPDATEFUNCTIONFROMQUERY",
  ],
  [`xdmp:eval("xdmp:document-delete('/b.xml')", (), ${SAME})`, "XDMP-UPDATEFUNCTIONFROMQUERY"],
  [
    `xdmp:document-delete("/b.xml"), xdmp:eval("xdmp:document-insert('/b.xml', <c/>)", (), ${SAME})`,
    "XDMP-CONFLICTINGUPDATES",
  ],
  [
    `declare option xdmp:update "true"; xdmp:eval("xdmp:document-delete('/b.xml')", (), ${SAME}); doc("/b.xml")`,
    [],
  ],
  [
    `xdmp:lock-for-update("/l"), xdmp:eval("xdmp:document-delete('/a.xml')", (), map:entry("preventDeadlocks", true()))`,
    "XDMP-PREVENTDEADLOCKS",
  ],
  [
    `let $then := map:entry("timestamp", xdmp:request-timestamp())
     return (xdmp:eval("xdmp:document-insert('/t.xml', <t/>)"), xdmp:eval("count(/t)", (), $then), xdmp:eval("count(/t)"))`,
    [0, 1],
  ],
  [`xdmp:eval("1", (), map:entry("timestamp", 1))`, "XDMP-OLDSTAMP"],
  [`xdmp:eval("1", (), map:entry("timestamp", 99999))`, "XDMP-NEWSTAMP"],

  // A closure reads in the transaction that it is called in, each time.
  [
    `xdmp:document-insert("/n.xml", <n>0</n>);
     for $i in 1 to 3 return xdmp:invoke-function(function() {
       let $n := doc("/n.xml")/n return (xdmp:node-replace($n, <n>{$n + $i}</n>), string($n)) }); string(/n)`,
    ["0", "1", "3", "6"],
  ],
  [`declare function local:f() { 7 }; xdmp:invoke-function(xdmp:function(xs:QName("local:f")))`, [7]],
  [`xdmp:invoke-function(function($a) { $a })`, "XPTY0004"],

  [
    `xdmp:databases() ! xdmp:database-name(.), xdmp:modules-database()`,
    ["Documents", "Modules", "Schemas", "Security", "Triggers", 0],
  ],
  [`xdmp:database("Nowhere")`, "XDMP-NOSUCHDB"],
  [`xdmp:eval("1", (), map:entry("database", 5))`, "XDMP-NOSUCHDB"],
  [
    `xdmp:invoke-function(function() { xdmp:database-name(xdmp:database()), count(/n) }, ${inModules})`,
    ["Modules", 0],
  ],
  [
    `for $version in 1 to 2 return (
       xdmp:invoke-function(function() {
         xdmp:document-insert("urn:app/m.xqy", text { 'import module namespace l = "urn:l" at "lib/l.xqy"; l:f(), xdmp:modules-root()' }),
         xdmp:document-insert("urn:app/lib/l.xqy", text { 'module namespace l = "urn:l"; declare function l:f() {', $version, '};' })
       }, ${inModules}),
       xdmp:invoke("m.xqy", (), map:entry("modules", xdmp:database("Modules")) => map:with("root", "urn:app/")))`,
    [1, "urn:app/", 2, "urn:app/"],
  ],
  [`xdmp:eval-in("count(doc())", xdmp:database("Modules"))`, [2]],

  [`declare variable $g := 1; let $l := 2 return xdmp:value("$g + $l")`, [3]],
  [`declare function local:f($x) { $x + 1 }; for $i in 1 to 2 return xdmp:value("local:f($i)")`, [2, 3]],
  [`import module namespace l = "urn:l" at "lib.xqy"; xdmp:value("l:one()")`, [1]],
  [`declare variable $never external; <a><b>x</b></a>/xdmp:value("string(b)")`, ["x"]],
  [`xdmp:value("string(p:b)", map:entry("p", "u"), <a><b xmlns="u">y</b></a>)`, ["y"]],
  [`xdmp:value("declare variable $x := 1; $x")`, "XPST0003"],
  [`xdmp:value("$unknown")`, "XPST0008"],
  [`xdmp:unpath(xdmp:path(/n, true())) is /n, xdmp:unpath("/n/string()")`, [true, "6"]],
  [
    `unparsed-text("note.txt"), xdmp:uri-format("a.json"), xdmp:uri-content-type("a.png")`,
    ["text", "json", "image/png"],
  ],
];

test("eval, invoke, value and their options", async () => {
  const workspace = new Workspace(FILES);
  const db = await workspace.open();
  for (const [query, expected] of CASES) {
    const outcome = await db.xquery(query, {}, { root: workspace.path }).catch((error) => error);
    if (typeof expected === "string") expect.soft(outcome, query).toMatchObject({ code: expected });
    else expect.soft(outcome, query).toEqual(expected);
  }
});

test("an eval's write is the first write, and what came before it is logged once", async () => {
  const workspace = new Workspace();
  expect(await workspace.coppice("run", "-e", `xdmp:eval("1")`)).toMatchObject({ stdout: "1\n", stderr: "" });
  const code = `xdmp:log("before"), xdmp:eval("xdmp:document-insert('/a.xml', <a/>)"), xdmp:log("after"); /a`;
  const { stdout, stderr } = await workspace.coppice("run", "-e", code);
  expect(stdout).toBe("<a/>\n");
  expect(stderr.match(/before|after/g)).toEqual(["before", "after"]);
});

test("--modules takes modules from a database, where configured mimetypes give formats", async () => {
  const workspace = new Workspace({
    "app/main.q": `xdmp:modules-root(), xdmp:uri-content-type("x.q"), xdmp:spawn("task.xqy")`,
    "app/task.xqy": `xdmp:log("from the database")`,
    "local.xqy": `xdmp:invoke("/app/main.q"), unparsed-text-available("local.xqy")`,
    "types.json": JSON.stringify({ mimetype: [{ name: "text/x-query", extension: ["q"], format: "text" }] }),
  });
  expect(await workspace.coppice("config", "apply", "types.json")).toMatchObject({ status: 0 });
  await workspace.coppice("load", "app", "--database", "Modules", "--uri-prefix", "/app/");
  const stored = await workspace.coppice("run", "main.q", "--modules", "Modules", "--root", "/app");
  expect(stored).toMatchObject({
    stdout: "/app/\ntext/x-query\n",
    stderr: expect.stringContaining("from the database"),
  });
  const local = await workspace.coppice("run", "local.xqy", "--modules", "Modules");
  expect(local).toMatchObject({ status: 0, stdout: "/\ntext/x-query\nfalse\n" });
});

test.each([
  [`unparsed-text("note.txt")`, "FOUT1170"],
  [`xdmp:eval("unparsed-text('../note.txt')", (), map:entry("root", "sub"))`, "FOUT1170"],
  [`xdmp:eval("1", (), map:entry("root", ".."))`, "SEC-PRIV"],
])("a request that may not read files is refused %s", async (query, code) => {
  const workspace = new Workspace(FILES);
  const db = await workspace.open();
  const options = { root: workspace.path, readFiles: false };
  await expect(db.xquery(query, {}, options)).rejects.toMatchObject({ code });
  expect(await db.xquery(`xdmp:invoke("sub/inner.xqy")`, {}, options)).toEqual(["inner"]);
});
