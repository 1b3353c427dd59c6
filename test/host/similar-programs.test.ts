// Queries that differ only in literals share a program. Each must still give its own answer.
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";

test("each of several similar queries gives its own answer", async () => {
  const db = await new Workspace().open();
  await db.xquery(
    'for $n in 1 to 9 return xdmp:document-insert("/" || $n, <k id="{$n}"><v>v{$n}</v></k>, (), "c" || $n)',
  );
  const families = [
    [(n) => `doc("/${n}")/k/v/string()`, (n) => `v${n}`],
    [(n) => `/k[@id = ${n}][v = 'v${n}']/@id + 1`, (n) => n + 1],
    [(n) => `count(/k[v][1 to ${n}])`, (n) => n],
    [(n) => `(11 to 19)[${n}]`, (n) => n + 10],
    [(n) => `count(cts:search(collection("c${n}"), "v${n}"))`, () => 1],
    [(n) => `${n} instance of xs:integer and "${n}" instance of xs:string`, () => true],
    [(n) => `${n}.5 * 2`, (n) => 2 * n + 1],
    [(n) => `"${n}""${n}"`, (n) => `${n}"${n}`],
    [(n) => `<a b="${n}">${n} "${n}"</a>`, (n) => `<a b="${n}">${n} "${n}"</a>`],
    [(n) => `namespace-uri(<a xmlns="urn:${n}"/>)`, (n) => `urn:${n}`],
    [(n) => `declare variable $v := "${n}"; $v || "${n}"`, (n) => `${n}${n}`],
    [(n) => `(: "${n}" :) "${n}"`, (n) => `${n}`],
    [(n) => `let $a-${n} := 1 return $a-${n} + ${n}`, (n) => n + 1],
    [(n) => `xdmp:eval('${n}') + xdmp:value("${n}")`, (n) => 2 * n],
    [(n) => `xdmp:spawn-function(function () { ${n} }, map:entry("result", true()))`, (n) => n],
    [(n) => `replace("123456789", "[^${n}]", "")`, (n) => `${n}`],
  ];
  for (const [query, answer] of families)
    for (const n of [1, 2, 3, 1]) expect(await db.xquery(query(n)), query(n)).toEqual([answer(n)]);
});

test("an error shows the text that was sent", async () => {
  const db = await new Workspace().open();
  for (const text of ["1", "2"]) await db.xquery(`xs:integer("${text}")`);
  await expect(db.xquery('xs:integer("x")')).rejects.toMatchObject({
    code: "FORG0001",
    sourceLine: 'xs:integer("x")',
  });
});
