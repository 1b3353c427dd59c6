import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";
import { sharedDatabase } from "./shared-database.ts";

const { db, root, script } = await sharedDatabase({
  "lib/counter.sjs": "let count = 0; exports.next = () => ++count; this.sibling = require('./data.json').a",
  "lib/data.json": '{"a": 1}',
  "lib/whole.js": "#!/usr/bin/env node\nmodule.exports = (a) => a * 2 // no line end",
  "lib/faulty.sjs": "exports.fail = () => {\n  null.x }",
  "cycle/a.sjs": "exports.early = 1; exports.seen = require('b').seen; exports.late = 2",
  "cycle/b.sjs": "exports.seen = Object.keys(require('a'))",
  "lib/toys.xqy": `module namespace toys = "urn:toys";
    declare variable $toys:all-toys := ("kite", "drum");
    declare function toys:wrap-up($name as xs:string) as element() { toys:wrap-up($name, 1) };
    declare function toys:wrap-up($name as xs:string, $id as xs:unsignedLong) { <toy id="{$id}">{$name}</toy> };
    declare function toys:store($kid as map:map) { xdmp:document-insert("/stored.json", xdmp:to-json($kid)) };
    declare function toys:apply($f as function(item()) as item()) { $f(20) + 1 };
    declare function toys:fail() {\n 1 idiv xs:integer(xdmp:random(0)) };
    declare private function toys:hidden() { 1 };`,
  "es/values.mjs": `export let count = 0
    export function bump() { count++ }
    export const { a, b: [c] } = { a: 1, b: [2] }
    const hidden = 3
    export { hidden as "shown" }
    export default class { static size = 4 }
    [1].length`,
  "es/all.mjs":
    "export * from './values.mjs'; export * as values from './values.mjs'; export { default as Box } from './values.mjs'",
  "es/even.mjs": "import { odd } from './odd.mjs'; export function even(n) { return n === 0 || odd(n - 1) }",
  "es/odd.mjs":
    "import { even } from './even.mjs'; export const two = even(0); export function odd(n) { return n > 0 && even(n - 1) }",
  "es/main.mjs": `import { count, bump, a, c, shown, Box, values } from "all.mjs";
    import double from "/lib/whole.js";
    import { even } from "./even.mjs"
    import * as toys from "/lib/toys.xqy";
    bump();
    if (this === undefined) [count, a, c, shown, Box.size, values.count, double(external.n), even(4), toys.allToys.count, typeof n]`,
  "es/default.mjs": "export default ({ a: 1 })",
  "es/missing.mjs": "import { none } from './values.mjs'",
  "es/sloppy.mjs": "import {\n a } from './values.mjs';\nundeclared = a",
  "es/broken.mjs": "1;\nexport let",
  "add.sjs": "a + b",
  "store.sjs": "declareUpdate(); xdmp.documentInsert(uri, kid)",
  "double.xqy": "declare namespace t = 'urn:t'; declare variable $t:n external; $t:n * 2",
  "one-plus-one.sjs": "1 + 1",
});

test.each<[string, ...unknown[]]>([
  [
    "[require('/lib/counter.sjs').next(), require('lib/counter').next(), require('lib/counter').sibling]",
    [1, 2, 1],
  ],
  ["require('lib/whole')(4)", 8],
  ["require('cycle/a')", { early: 1, seen: ["early"], late: 2 }],
  ["require('es/values').default.size", 4],
  [
    "const toys = require('lib/toys'); [toys.allToys.toArray(), toys['all-toys'].count, 'hidden' in toys]",
    [["kite", "drum"], 2, false],
  ],
  ["require('lib/toys.xqy').wrapUp('kite')", '<toy id="1">kite</toy>'],
  [
    "require('lib/toys.xqy')['wrap-up']('kite', '18446744073709551615').getAttribute('id')",
    "18446744073709551615",
  ],
  ["require('lib/toys').apply((n) => n * 2)", 41],
  [
    "xdmp.apply(xdmp.function(fn.QName('urn:toys', 'wrap-up'), '/lib/toys.xqy'), 'top')",
    '<toy id="1">top</toy>',
  ],
  ["xdmp.eval('a.b + 1', { a: { b: 1 } })", 2],
  ["var secret = 1; xdmp.eval('typeof secret')", "undefined"],
  ["xdmp.xqueryEval('declare variable $a external; $a, 2', { a: 1 })", 1, 2],
  ["xdmp.invoke('add.sjs', { a: 1, b: 2 })", 3],
  ["xdmp.invoke('double.xqy', { [xdmp.keyFromQName(fn.QName('urn:t', 'n'))]: 4 })", 8],
  ["xdmp.invoke('double.xqy', [fn.QName('urn:t', 'n'), 5])", 10],
  [
    "xdmp.invokeFunction(() => xdmp.databaseName(xdmp.database()), { database: xdmp.database('Modules') })",
    "Modules",
  ],
  ["xdmp.spawn('/one-plus-one.sjs', null, { result: true }).next().value + 2", 4],
  ["try { xdmp.eval('null.x') } catch (e) { e.name }", "JS-JAVASCRIPT"],
])("%s", async (code, ...items) => expect(await script(code)).toEqual(items));

test.each([
  ["es/main.mjs", [1, 1, 2, 3, 4, 1, 10, true, 2, "undefined"]],
  ["es/default.mjs", { a: 1 }],
])("the value of %s", async (file, value) => {
  expect(await db.run(join(root, file), { n: 5 }, { root })).toEqual([value]);
});

test.each([
  ["require('none')", "XDMP-MODNOTFOUND", "<query>", 1],
  ["require('fs')", "XDMP-MODNOTFOUND", "<query>", 1],
  ["require('../outside.sjs')", "XDMP-MODNOTFOUND", "<query>", 1],
  ["require('lib/notes.txt')", "JS-ILLEGALMODULEPATH", "<query>", 1],
  ["require('double.xqy')", "XDMP-IMPORTMOD", "<query>", 1],
  ["require('lib/toys').wrapUp()", "XDMP-TOOFEWARGS", "<query>", 1],
  ["require('lib/faulty').fail()", "JS-JAVASCRIPT", "lib/faulty.sjs", 2],
  ["require('lib/toys').fail()", "FOAR0001", "lib/toys.xqy", 8],
  ["require('es/missing.mjs')", "JS-JAVASCRIPT", "es/missing.mjs", 1],
  ["require('es/sloppy.mjs')", "JS-JAVASCRIPT", "es/sloppy.mjs", 3],
  ["require('es/broken.mjs')", "JS-JAVASCRIPT", "es/broken.mjs", 2],
])("%s fails with %s in %s", async (code, errorCode, file, line) => {
  const uri = file === "<query>" ? file : join(root, file);
  await expect(script(code)).rejects.toMatchObject({ code: errorCode, location: { uri, line } });
});

test.each([
  ["last.mjs", "null.x", 6, "null"],
  ["default.mjs", "export default null.x", 21, "null"],
  ["thrown.sjs", "if (!1) throw 'a'; null.x", 25, "null"],
  ["await.mjs", "async function f() { await 1 } const x = await f()", 42, "no top-level await"],
  ["loop.mjs", "for await (const x of []);", 1, "no top-level await"],
])("an error in %s has the column that the user sees", async (file, text, column, words) => {
  writeFileSync(join(root, file), text);
  const error = await script(`require("${file}")`).catch((thrown: unknown) => thrown);
  expect(error).toMatchObject({ location: { line: 1, column } });
  expect(String(error)).toContain(words);
});

test("a changed module is noticed", async () => {
  for (const version of [1, 2]) {
    writeFileSync(join(root, "changing.sjs"), `exports.version = ${version}`);
    expect(await script("require('changing').version")).toEqual([version]);
  }
});

test.each([
  ["/stored.json", "declareUpdate(); require('lib/toys').store({ name: 'Ada' })"],
  ["/invoked.json", "xdmp.invoke('store.sjs', { uri: '/invoked.json', kid: { name: 'Ada' } })"],
  ["/spawned.json", "xdmp.spawn('store.sjs', { uri: '/spawned.json', kid: { name: 'Ada' } })"],
  [
    "/function.json",
    "xdmp.invokeFunction(() => { declareUpdate(); xdmp.documentInsert('/function.json', { name: 'Ada' }) })",
  ],
  [
    "/explicit.json",
    "declareUpdate({ explicitCommit: true }); xdmp.documentInsert('/explicit.json', { name: 'Ada' }); xdmp.commit()",
  ],
])("%s is stored by %s", async (uri, code) => {
  await script(code);
  await db.waitForTasks();
  expect(await script("cts.doc(uri)", { uri })).toEqual([{ name: "Ada" }]);
});

test("XQuery runs JavaScript", async () => {
  const query = 'xdmp:javascript-eval("[a, 2]", map:entry("a", 1)), xdmp:invoke("one-plus-one.sjs")';
  expect(await db.xquery(query, {}, { root })).toEqual([[1, 2], 2]);
});

test("the command runs a file or code, and shows where it failed", async () => {
  const space = new Workspace({ "hello.sjs": "\uFEFFconst a = { name };\r\na", "bad.sjs": "1;\r\n  none()" });
  const [file, code, bad] = await Promise.all([
    space.coppice("run", "hello.sjs", "--var", "name=Ada"),
    space.coppice("run", "--js", "-e", "Sequence.from(['a', 1])"),
    space.coppice("run", "bad.sjs"),
  ]);
  expect(file).toMatchObject({ status: 0, stdout: '{"name":"Ada"}\n' });
  expect(code).toMatchObject({ status: 0, stdout: "a\n1\n" });
  expect(bad.status).toBe(1);
  expect(bad.stderr).toMatch(/JS-JAVASCRIPT.*none is not defined[^]*bad\.sjs:2:3[^]*none\(\)/);
});
