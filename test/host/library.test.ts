import { join } from "node:path";
import { expect, test } from "vitest";
import { library, Workspace } from "../support/command.ts";

test("documents are stored, and are there after reopening", async () => {
  const space = new Workspace();
  const db = await space.open();
  await db.insert("/kids/1.xml", "<kid><nice/></kid>", { collections: ["kids"] });
  await db.insert("/settings", { depth: [1, null, "x"] });
  const last = db.insert("/raw.bin", Uint8Array.of(0, 255));
  await db.close();
  await last;
  await expect(db.xquery("1")).rejects.toMatchObject({ code: "COPPICE-CLOSED" });

  const again = await space.open({ create: false });
  expect(await again.xquery('collection("kids"), doc("/settings"), doc("/raw.bin")')).toEqual([
    "<kid><nice/></kid>",
    { depth: [1, null, "x"] },
    Uint8Array.of(0, 255),
  ]);
  await expect(again.insert("/bad.xml", "<a>\n</b>")).rejects.toMatchObject({
    location: { uri: "/bad.xml", line: 2 },
  });
  await expect(again.insert("/a.xml", "<a/>", { collections: [String as never] })).rejects.toMatchObject({
    code: "XDMP-ARG",
  });
  await expect(library.open(join(space.path, "none"), { create: false })).rejects.toBeInstanceOf(
    library.CoppiceError,
  );
});

test("values cross in both directions", async () => {
  const db = await new Workspace().open();
  const echo = "declare variable $v external; $v";
  const values = [
    "é",
    true,
    7,
    0.5,
    -Infinity,
    2n ** 64n,
    new Date(1e12 + 1),
    Uint8Array.of(1),
    { a: [1, [null]] },
  ];
  expect(await db.xquery(echo, { v: values })).toEqual(values);
  expect(await db.xquery(echo, { v: null })).toEqual([]);
  await expect(db.xquery(echo, { v: new Map() as never })).rejects.toThrow("$v holds a Map");
  const w3c =
    'xquery version "3.1"; 1.5, xs:byte(3), xs:date("2020-01-02"), <a b="c"/>/@b, map { "k": [(), (1, 2)] }';
  expect(await db.xquery(w3c)).toEqual([1.5, 3, "2020-01-02", "c", { k: [null, [1, 2]] }]);
});

test("concurrent increments are all applied, and no loser's result is seen", async () => {
  const db = await new Workspace().open();
  await db.insert("/n.xml", "<n>0</n>");
  const increment = "let $n := xs:integer(/n) + 1 return (xdmp:node-replace(/n, <n>{$n}</n>), $n)";
  const seen = await Promise.all(Array.from({ length: 60 }, () => db.xquery<number>(increment)));
  expect(seen.flat().sort((a, b) => a - b)).toEqual(Array.from({ length: 60 }, (_, index) => index + 1));
});

test("modules come from the root, in any encoding, and are noticed when they change", async () => {
  const module = (body: string): string =>
    `module namespace m = "urn:m"; declare function m:f() { ${body} };`;
  const importing = (path: string): string => `import module namespace m = "urn:m" at "${path}"; m:f()`;
  const space = new Workspace({
    "root/a/relative.xqy": Buffer.from(`\ufeff${importing("../lib/m.xqy")}`, "utf16le"),
    "root/a/absolute.xqy": `\ufeff${importing("/lib/m.xqy")}`,
    "root/a/escape.xqy": importing("../../outside.xqy"),
    "outside.xqy": module("0"),
  });
  const db = await space.open();
  const root = join(space.path, "root");
  const run = (name: string): Promise<unknown[]> => db.run(join(root, "a", name), {}, { root });
  for (const text of ["ä", "ö", "ü"]) {
    space.write("root/lib/m.xqy", module(`"${text}"`));
    expect([await run("relative.xqy"), await run("absolute.xqy")]).toEqual([[text], [text]]);
  }
  await expect(run("escape.xqy")).rejects.toThrow("outside the modules root");
});

test("many small commits are merged in the background", async () => {
  const space = new Workspace();
  const db = await space.open();
  await Promise.all(Array.from({ length: 200 }, (_, index) => db.insert(`/${index}.xml`, `<a>${index}</a>`)));
  expect(await db.xquery("sum(/a)")).toEqual([19_900]);
  await db.close();
  const { Documents } = JSON.parse((await space.coppice("check", "--json")).stdout).databases;
  expect(Documents).toMatchObject({ documents: 200, problems: [] });
  expect(Documents.stands).toBeLessThan(80);
});

test("calls that overlap share commits, and each gets its own answer", async () => {
  const db = await new Workspace().open();
  const numbers = Array.from({ length: 60 }, (_, index) => index);
  const timestamp = async () => Number((await db.xquery("xdmp:request-timestamp()"))[0]);
  const insert = (n) => db.insert(`/${n}.xml`, n === 7 ? "<a>" : `<a>${n}</a>`).catch(({ code }) => code);
  const read = (n) => db.xquery(`data(doc("/${n}.xml"))`);
  for (let run = 100; run < 110; run++) await insert(run).then(() => read(run));
  const before = await timestamp();
  const failures = await Promise.all(numbers.map(insert));
  expect(numbers.filter((n) => failures[n] !== undefined)).toEqual([7]);
  expect((await timestamp()) - before).toBeLessThan(numbers.length - 1);
  expect(await Promise.all(numbers.map(read))).toEqual(numbers.map((n) => (n === 7 ? [] : [String(n)])));
});

test("large documents do not travel together, however small the last ones were", async () => {
  const db = await new Workspace().open();
  const timestamp = async () => Number((await db.xquery("xdmp:request-timestamp()"))[0]);
  for (let n = 0; n < 10; n++) await db.insert(`/small/${n}.bin`, Uint8Array.of(n));
  const before = await timestamp();
  await Promise.all([1, 2, 3, 4].map((n) => db.insert(`/large/${n}.bin`, new Uint8Array(300_000))));
  expect((await timestamp()) - before).toBeGreaterThanOrEqual(4);
});
