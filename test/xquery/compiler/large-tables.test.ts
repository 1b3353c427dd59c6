// A large table answers a path from a list once it has been walked often, so each path is followed several times.
import { expect, test, vi } from "vitest";
import { parseDocument } from "../../../src/formats/parse.ts";
import { TableLists } from "../../../src/model/nodes/table-lists.ts";
import { XNode } from "../../../src/model/nodes/node.ts";
import { NodeTable } from "../../../src/model/nodes/table.ts";
import { run } from "./run.ts";

/** With the order of a stored table, which is listed soonest. */
function stored(text: string, format: "xml" | "json"): XNode {
  const { table, row } = parseDocument(text, format);
  return new XNode(new NodeTable(table, table.rowCount, 1), row);
}

const item = (n: number): string =>
  n % 7 === 0
    ? `<a><a id="in${n}"><b>${n}</b></a><b/><b k="x">x<c>${n}</c>y</b></a>`
    : `<a id="${n}" xmlns:p="urn:p"><b k="${n % 3}">${n % 10}</b>${n % 2 ? `<p:c>é${n}</p:c>` : ""}</a>`;
const member = (n: number): unknown =>
  n % 7 === 0 ? [{ b: [n, [n]] }, { a: { b: "x" } }] : { b: `${n % 10}` };
const numbers = Array.from({ length: 20_000 }, (_, n) => n);
const documents = {
  XML: stored(`<r>${numbers.map(item).join("")}</r>`, "xml"),
  JSON: stored(JSON.stringify({ r: { a: [...numbers, ...numbers].map(member) } }), "json"),
};

/** The same steps with a wildcard, which is never listed. */
const spelledOut = (query: string): string =>
  query.replace(/(?<=[/[])(@?)(?:p:)?(a|b|c|id|k)\b/g, '$1*[local-name-from-QName(node-name(.)) eq "$2"]');

test.each([
  ["XML", 'string-join(/r/a/b, " ")'],
  ["XML", "<o>{ /r/a/b/text() }</o>"],
  ["XML", "<o>{ /r/a/@id[. = '5'], /r/a/p:c }</o>"],
  ["XML", 'string-join(//a/b/text(), " ")'],
  ["XML", 'string-join((/r/a, /r/a/a, /r/a)/b/@k, " ")'],
  ["XML", 'for $a in reverse(/r/a) return <n v="{ $a/b/@k }">{ $a/b[1]/text(), count($a/a/b) }</n>'],
  ["XML", 'count(/r/a[b = "3"][@id > 100]), count(/r/a[empty(./b/text())])'],
  ["XML", "for $k in /r/a/b/@k return (name($k/..), $k is $k/../@k)"],
  ["XML", "count(/r/a/b/text()/..), count(/r/a/b | //b)"],
  ["JSON", 'string-join(/r/a/b ! string(), " ")'],
  ["JSON", "for $a in /r/a return count($a/a/b)"],
] as const)("%s: %s", (format, query) => {
  const answer = (body: string): string =>
    run(
      `declare namespace p = "urn:p"; let $d := . return (${body.replace(/(?<![\w.)\]])(?=\/[r/])/g, "$$d")})`,
      {},
      { contextItem: documents[format] },
    ).text;
  const expected = answer(spelledOut(query));
  expect(expected).not.toMatch(/^(error|$)/);
  for (let round = 0; round < 3; round++) expect(answer(query) === expected).toBe(true);
});

test("a loop over more paths than there is room to list does not list them again and again", () => {
  const names = Array.from({ length: 12 }, (_, n) => `f${n}`);
  const record = `<a>${names.map((name) => `<${name}>${"v".repeat(40)}</${name}>`).join("")}</a>`;
  const document = stored(`<r>${record.repeat(3000)}</r>`, "xml");
  const lengths = names.map((name) => `string-length($a/${name})`).join(" + ");
  const forgetting = vi.spyOn(TableLists.prototype, "forgetPaths");
  expect(run(`sum(for $a in ./r/a return ${lengths})`, {}, { contextItem: document }).text).toBe("1440000");
  expect(document.table.lists?.paths.length).toBeGreaterThan(0);
  expect(forgetting).not.toHaveBeenCalled();
});
