import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { library, Workspace } from "../support/command.ts";

const folder = mkdtempSync(join(tmpdir(), "coppice-updates-"));
const db = await library.open(folder);
afterAll(() => db.close().then(() => rmSync(folder, { recursive: true })));

beforeEach(async () => {
  await db.xquery(`xdmp:directory-delete("/")`);
  await db.insert("/x.xml", `<r a="1" xmlns:p="urn:one">s<b><c/></b>t<d/></r>`, { collections: ["one"] });
  await db.insert("/j.json", { k: 1, list: [1, 2], o: { s: "v" } });
});

const PROLOG = `declare variable $r := doc("/x.xml")/r; declare variable $j := doc("/j.json");`;
const run = (code) => db.xquery(`${PROLOG} ${code}`);
const after = async (update, look) => (
  await run(update),
  (await run(`(${look}) ! xdmp:quote(.)`)).join(" | ")
);
const r = (inside, attributes = `a="1"`) => `<r xmlns:p="urn:one" ${attributes}>${inside}</r>`;

describe("XML nodes", () => {
  test.each([
    [
      "xdmp:node-insert-child($r/b, <e/>), xdmp:node-insert-child($r/b, <f/>)",
      r("s<b><c/><e/><f/></b>t<d/>"),
    ],
    [
      "xdmp:node-insert-before($r/b, <e/>), xdmp:node-insert-after($r/b, <f/>)",
      r("s<e/><b><c/></b><f/>t<d/>"),
    ],
    ["xdmp:node-replace($r/b, <e/>), xdmp:node-insert-after($r/b, <f/>)", r("s<e/><f/>t<d/>")],
    ["xdmp:node-delete($r/*)", r("st")],
    ["xdmp:node-replace($r/@a, attribute z { 2 })", r("s<b><c/></b>t<d/>", `z="2"`)],
    ["xdmp:node-insert-child($r, attribute z { 2 })", r("s<b><c/></b>t<d/>", `a="1" z="2"`)],
    ["xdmp:node-insert-child($r, ())", r("s<b><c/></b>t<d/>")],
    ["xdmp:node-replace($r, <new/>)", "<new/>"],
    ["xdmp:node-replace($r/.., document { <new/> })", "<new/>"],
    ["xdmp:node-delete($r/..)", ""],
    ["xdmp:node-delete($r/d), try { xdmp:node-delete($r/b), error() } catch ($e) { () }", r("s<b><c/></b>t")],
    ["xdmp:node-delete($r/b), try { xdmp:node-delete($r/b/c) } catch ($e) { () }", r("st<d/>")],
  ])("%s", async (update, expected) => expect(await after(update, 'doc("/x.xml")')).toBe(expected));

  test("text joins its neighbours", async () => {
    expect(await after("xdmp:node-replace($r/b, text { '-' })", "$r/text()")).toBe("s-t");
  });

  test("an attribute keeps its namespace when its prefix is taken", async () => {
    const update = `xdmp:node-insert-child($r/d, attribute { QName("urn:two", "p:z") } { 2 })`;
    expect(await after(update, `$r/d ! (namespace-uri(@*), namespace-uri-for-prefix("p", .))`)).toBe(
      "urn:two | urn:one",
    );
  });
});

describe("JSON nodes", () => {
  test.each([
    [`xdmp:node-replace($j/k, array-node { true() })`, `{"k":[true],"list":[1,2],"o":{"s":"v"}}`],
    [`xdmp:node-replace($j/list[2], text { "two" })`, `{"k":1,"list":[1,"two"],"o":{"s":"v"}}`],
    [
      `xdmp:node-insert-child($j/array-node("list"), null-node {})`,
      `{"k":1,"list":[1,2,null],"o":{"s":"v"}}`,
    ],
    [
      `xdmp:node-insert-child($j/o, object-node { "t": "w" }/t)`,
      `{"k":1,"list":[1,2],"o":{"s":"v","t":"w"}}`,
    ],
    [
      `xdmp:node-delete(($j/number-node("k"), $j/object-node("o"), $j/number-node("list")[1]))`,
      `{"list":[2]}`,
    ],
    [`xdmp:node-delete(($j/k, $j/o/s))`, `{"list":[1,2],"o":{}}`],
  ])("%s", async (update, expected) => {
    expect(await after(update, "$j")).toBe(expected);
  });
});

describe("metadata", () => {
  const COLLECTIONS = `xdmp:document-get-collections("/x.xml")`;
  const PROPERTIES = `xdmp:document-properties("/x.xml")/*/*/string()`;
  const ALL = `${COLLECTIONS}, xdmp:document-get-quality("/x.xml"), xdmp:document-get-metadata-value("/x.xml", "k"),
    xdmp:document-get-permissions("/x.xml")/sec:capability/string()`;
  const READ = `xdmp:permission("staff", "read")`;
  test.each([
    [`xdmp:node-delete($r/b)`, COLLECTIONS, "one"],
    [`xdmp:document-insert("/x.xml", <a/>)`, COLLECTIONS, ""],
    [`xdmp:document-add-collections("/x.xml", ("two", "one"))`, COLLECTIONS, "one | two"],
    [`xdmp:document-remove-collections("/x.xml", "one")`, `count(collection("one"))`, "0"],
    [`xdmp:collection-delete("one")`, `doc() ! xdmp:node-uri(.)`, "/j.json"],
    [`xdmp:document-insert("/x.xml", <a/>, ${READ}, "c", 3)`, ALL, "c | 3 | read"],
    [
      `xdmp:document-insert("/x.xml", <a/>, <options xmlns="xdmp:document-insert">
        <collections><collection>c</collection></collections><quality>3</quality>
        <metadata>{ map:entry("k", 5) }</metadata><permissions>{ ${READ} }</permissions></options>)`,
      ALL,
      "c | 3 | 5 | read",
    ],
    [
      `xdmp:document-insert("/x.xml", <a/>, map:map() => map:with("collections", ("c", "d"))
        => map:with("permissions", xdmp:permission("staff", "update", "object")))`,
      ALL,
      "c | d | 0 | update",
    ],
    [
      `xdmp:document-set-properties("/x.xml", <p>1</p>); xdmp:document-insert("/x.xml", <a/>)`,
      PROPERTIES,
      "1",
    ],
    [
      `xdmp:document-add-properties("/x.xml", (<p>1</p>, <q>2</q>)); xdmp:document-set-property("/x.xml", <p>3</p>)`,
      PROPERTIES,
      "2 | 3",
    ],
    [
      `xdmp:document-set-properties("/x.xml", <p>1</p>);
       xdmp:node-replace(xdmp:document-properties("/x.xml")//p/text(), text { 2 })`,
      PROPERTIES,
      "2",
    ],
  ])("%s", async (update, look, expected) => expect(await after(update, look)).toBe(expected));
});

test.each([
  [`xdmp:document-insert("/n.xml", <a/>), xdmp:document-insert("/n.xml", <b/>)`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:document-insert("/x.xml", <a/>), xdmp:node-delete($r/b)`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:document-insert("/x.xml", <a/>), xdmp:document-delete("/x.xml")`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:node-insert-child($r/b, <e/>), xdmp:node-replace($r/b, <f/>)`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:node-replace($r/b, <e/>), xdmp:node-replace($r/b, <f/>)`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:document-set-quality("/x.xml", (1, 2))`, "XDMP-CONFLICTINGUPDATES"],
  [`xdmp:document-delete("/none.xml")`, "XDMP-DOCNOTFOUND"],
  [`xdmp:node-delete(<a><b/></a>/b)`, "XDMP-UPCONSTNODES"],
  [`xdmp:node-insert-child($r, document { <a/> })`, "XDMP-CHILDNODEKIND"],
  [`xdmp:node-insert-before($r/b, attribute z { 1 })`, "XDMP-CHILDNODEKIND"],
  [`xdmp:node-insert-after($r, <second/>)`, "XDMP-MULTIROOT"],
  [`xdmp:node-insert-child($r, attribute a { 2 })`, "XDMP-DUPATTR"],
  [`xdmp:node-insert-child($j/o, number-node { 1 })`, "XDMP-CHILDUNNAMED"],
  [`xdmp:node-insert-child($j/o, $j/o/s)`, "XDMP-JSONDUPKEY"],
  [`xdmp:document-insert("/n.xml", <a/>, map:entry("colections", "c"))`, "XDMP-OPTION"],
  [`xdmp:document-insert(string-join((1 to 4097) ! "u"), <a/>)`, "XDMP-URI"],
])("%s is %s, and nothing changes", async (update, code) => {
  const before = await after("()", "doc()");
  await expect(run(update)).rejects.toMatchObject({ code });
  expect(await after("()", "doc()")).toBe(before);
});

test("an element in no namespace stays so inside a default namespace, after reopening", async () => {
  const workspace = new Workspace();
  await workspace.query(`xdmp:document-insert("/a.xml", <box xmlns="urn:box"/>);
    xdmp:node-insert-child(doc("/a.xml")/*, <memo/>)`);
  expect(await workspace.query(`count(/*/memo), doc("/a.xml")`)).toBe(
    `1\n<box xmlns="urn:box"><memo xmlns=""/></box>`,
  );
});
