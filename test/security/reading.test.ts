// A user sees just what an administrator would see in a database that held only the readable documents.
import { beforeAll, expect, test } from "vitest";
import { sharedServer } from "../support/server.ts";
import { outcome, role } from "./support.ts";

const indexes = {
  "range-element-index": [
    { "scalar-type": "int", localname: "n" },
    { "scalar-type": "string", localname: "tag" },
  ],
  "geospatial-element-index": [{ localname: "at" }],
};

const server = sharedServer({
  configuration: [
    { "database-name": "Documents", ...indexes },
    { "database-name": "Open", ...indexes },
    role("staff", "xdbc-eval xdmp-eval xdmp-value xdmp-plan coppice-javascript", { role: ["rest-reader"] }),
    role("spies", ""),
  ],
  users: { clerk: ["staff"] },
});

const insert = (which: string): string => `
  for $n in (1 to 12)[${which}]
  let $word := if ($n mod 3 = 0) then "secret" else "open"
  let $uri := "/" || $word || "/" || $n || ".xml"
  let $may := if ($word = "open") then xdmp:permission("staff", "read") else (xdmp:permission("spies", "read"), xdmp:permission("staff", "insert"))
  return (
    xdmp:document-insert($uri, <r><n>{$n}</n><tag>{$word}</tag><at>{$n},1</at><p>common {$word} word{$n}</p></r>, $may, ("all", $word)),
    xdmp:document-set-properties($uri, <note>{$word}</note>)
  )`;

beforeAll(async () => {
  await server.query(`${insert(". le 6")}; ${insert(". gt 6")}`);
  await server.query(insert(". mod 3 != 0"), {}, "?database=Open");
});

const SORTED = (items: string): string => `for $each in ${items} order by string($each) return string($each)`;

const QUERIES = [
  'doc-available("/secret/3.xml"), doc("/secret/3.xml"), doc("/open/1.xml")//p',
  'xdmp:document-get-collections("/secret/3.xml"), xdmp:document-get-permissions("/secret/3.xml"), 1',
  'xdmp:document-get-quality("/secret/3.xml"), xdmp:document-get-metadata("/secret/3.xml"), 1',
  'xdmp:document-properties("/secret/3.xml"), count(xdmp:document-properties())',
  'count(xdmp:directory-properties("/", "infinity")), count(xdmp:collection-properties("all"))',
  'count(doc()), count(collection("all")), count(collection("secret")), count(xdmp:directory("/secret/"))',
  'count(/r), exists(/r[tag = "secret"]), count(//p[contains(., "secret")]), count(/r[not(tag = "open")])',
  "sum(/r/n), max(/r/n), count(/r[n > 8]), (for $r in /r order by xs:int($r/n) descending return $r/n)[1]",
  "distinct-values(/r/tag), for $r in /r group by $tag := $r/tag return count($r)",
  'xdmp:estimate(/r), xdmp:exists(/r[tag = "secret"]), cts:estimate(cts:not-query(cts:word-query("open")))',
  'count(cts:search(doc(), "common")), count(cts:search(doc(), "secret", "unfiltered")), cts:exists(cts:word-query("secret"))',
  'cts:search(doc(), cts:or-query(("common", "word1")))[1] ! (cts:score(.), cts:remainder(.))',
  'cts:search(doc(), cts:true-query(), cts:index-order(cts:element-reference(xs:QName("n")), "descending"))[1]//n',
  'count(cts:search(doc(), cts:element-range-query(xs:QName("n"), ">", 2)))',
  'count(cts:search(doc(), cts:properties-fragment-query(cts:word-query("secret"))))',
  'count(cts:search(doc(), cts:element-geospatial-query(xs:QName("at"), cts:box(0, 0, 50, 5))))',
  'cts:uris(), cts:uri-match("*3*"), cts:collections() ! (., cts:frequency(.))',
  'cts:element-values(xs:QName("tag")) ! (., cts:frequency(.)), cts:element-value-match(xs:QName("tag"), "s*")',
  'let $n := cts:element-reference(xs:QName("n")) return (cts:max($n), cts:sum-aggregate($n), cts:count-aggregate($n))',
  'cts:element-value-ranges(xs:QName("n"), 5)/cts:maximum',
  'cts:value-tuples((cts:element-reference(xs:QName("n")), cts:uri-reference()))',
  'cts:element-value-co-occurrences(xs:QName("n"), xs:QName("tag"))/string()',
  'cts:words(), cts:word-match("s*"), cts:element-words(xs:QName("tag"))',
  'xdmp:eval("count(doc())"), xdmp:value("count(/r)"), count(xdmp:unpath("/r"))',
  'xdmp:plan(/r[tag = "secret"])',
  'try { xdmp:document-delete("/secret/3.xml") } catch ($error) { $error/error:format-string/string() }',
  'try { xdmp:document-add-collections("/secret/3.xml", "a") } catch ($error) { $error/error:code/string() }',
  'xdmp:collection-delete("secret"), xdmp:directory-delete("/secret/"), 1',
  SORTED("/r ! xs:integer(n)"),
  '//\n[fn.count(fn.doc()), cts.doc("/secret/3.xml"), cts.estimate(cts.wordQuery("secret")), cts.uris().toArray()]',
  '//\n[fn.count(fn.collection("all")), fn.count(cts.search("common")), xdmp.directory("/secret/").toArray()]',
];

test.each(QUERIES)("%s", async (query) => {
  const expected = await outcome(server, "admin", query, "?database=Open");
  expect(expected).not.toMatch(/^(XDMP-(?!DOCNOTFOUND)|XP|JS-)/);
  expect(await outcome(server, "clerk", query)).toBe(expected);
});

test("the secrets are there for an administrator, and appear when their permissions allow", async () => {
  expect(await outcome(server, "admin", 'count(collection("secret"))')).toBe("4");
  await server.query(
    'xdmp:document-add-permissions("/secret/3.xml", xdmp:permission("rest-reader", "read"))',
  );
  expect(await outcome(server, "clerk", 'collection("secret")//n/string()')).toBe("3");
  await server.configure({ "user-name": "clerk", role: ["staff", "spies"] });
  expect(await outcome(server, "clerk", 'count(collection("secret"))')).toBe("4");
});
