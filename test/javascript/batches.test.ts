import { expect, test } from "vitest";
import { openQueue } from "../tasks/queue.ts";

const COUNT = 40;
/** Late enough that the runs before it have shared a realm. */
const LATE = 'external.uri === "/30.xml"';

// Each module's last line is what it would find in a realm of its own, whatever ran before it.
const MODULES: Record<string, [code: string, expected: string]> = {
  "declarations.sjs": [
    "let a; const b = []; class C {}; var d; a ??= 0; d ??= 0; b.push(1); [++a, b.length, ++d]",
    "1,1,1",
  ],
  "strict.sjs": ['"use strict"; function f() { return typeof this } f()', "undefined"],
  "implicit-global.sjs": ["count = typeof count === 'number' ? count + 1 : 1; count", "1"],
  "replaced-global.sjs": [
    "const was = typeof Date + typeof sem; Date = 1; delete sem; was",
    "functionobject",
  ],
  "fixed-global.sjs": [
    'const was = "k" in globalThis; Object.defineProperty(globalThis, "k", { value: 1 }); was',
    "false",
  ],
  "replaced-namespace.sjs": [
    "const was = typeof sem; sem = 1; exports.a = (exports.a ?? 0) + 1; was + exports.a",
    "object1",
  ],
  "library-state.sjs": ['require("counter.sjs").next() + require("counter.sjs").next()', "3"],
  "library-reads-main.sjs": ['const DEBUG = "on"; require("counter.sjs").debug()', "on"],
  "library-writes-main.sjs": ['let hook; require("counter.sjs").hook(); typeof hook', "function"],
  "inner-function.sjs": ["function f() { return 1 } { function f() { return 2 } } f()", "2"],
  "variable-and-function.sjs": ["var f; function f() { return 1 } f()", "1"],
  "hidden-variable.sjs": ["const uri = 1; uri + typeof globalThis.uri", "1string"],
  "latest-match.sjs": ['const was = RegExp.$1; /(a)/.test("a"); was + "."', "."],
  "evaluated.sjs": [`const was = typeof q; if (${LATE}) eval("let q = 1"); was`, "undefined"],
  "always-patches.sjs": ["Math.count = (Math.count ?? 0) + 1; Math.count", "1"],
  "patches-prototype.sjs": [
    `const was = [].mark; if (${LATE}) Array.prototype.mark = 1; typeof was`,
    "undefined",
  ],
  "patches-iterator.sjs": [
    `const p = Object.getPrototypeOf([].keys()), was = p.mark; if (${LATE}) p.mark = 1; typeof was`,
    "undefined",
  ],
  "patches-namespace.sjs": [`const was = fn.abs(-1); if (${LATE}) fn.abs = () => 5; was`, "1"],
  "patches-function.sjs": [`const was = fn.abs.mark; if (${LATE}) fn.abs.mark = 1; typeof was`, "undefined"],
  "patches-class.sjs": [
    `const was = cts.doc(uri).mark; if (${LATE}) Node.prototype.mark = 1; typeof was`,
    "undefined",
  ],
  "patches-segments.sjs": [
    'const p = Object.getPrototypeOf(new Intl.Segmenter().segment("a")), was = p.mark; p.mark = 1; typeof was',
    "undefined",
  ],
  "function-text.sjs": ["function f(a) { a.b = 1 } String(f)", "function f(a) { a.b = 1 }"],
  "own-writes.sjs": [
    `const a = { n: 0, b: {} }, c = undefined; a.n++; [a.x, { y: a.y = 2 }, ...a.z] = [1, {}, 3]; (0, a).b.c ??= 4
      for (a.k in { key: 1 }); delete(a).x; a.q = 8/a.n++; /a/.lastIndex = 1; with (a) n++
      Object.assign(a, { w: Object.assign.length }); JSON.stringify(a)`,
    '{"n":3,"b":{"c":4},"y":2,"z":[3],"k":"key","q":8,"w":2}',
  ],
  "optional-delete.sjs": ["let a; delete a?.b.c", "true"],
  "lists-globals.sjs": ['function stepA() {} Object.keys(globalThis).includes("stepA")', "true"],
  "lists-this.sjs": ['function stepA() {} Object.keys(this).includes("stepA")', "true"],
  "evaluates-function.sjs": ['function f() { return 1 } eval("function f() { return 2 }"); f()', "2"],
  "module.mjs": ['import { next } from "counter.sjs"; let a = next(); a++;\na', "2"],
};

// One run changes a built-in, and a later one of its batch changes it back.
const UNDONE = [
  ["Math.mark = 1", "delete Math.mark"],
  ['const p = {}["__pro" + "to__"]; [p.mark] = [1]', 'delete {}["__pro" + "to__"].mark'],
  ["Error.stackTraceLimit++", "Error.stackTraceLimit--"],
  ["Object.assign(Math, { mark: 1 })", 'Reflect.deleteProperty(Math, "mark")'],
  ["Reflect.set({}, 'mark', 1, Math)", "with (Math) delete mark"],
  ["new Proxy(Math, {}).mark = 1", "delete new Proxy(Math, {}).mark"],
  ["Math = { mark: Math }", "Math = Math.mark ?? Math"],
  ['require("patch.sjs")(Math, 1)', 'require("patch.sjs")(Math)'],
];

test("no run sees a change to a built-in, even if a later one undoes it", async () => {
  const modules = UNDONE.map(([change, undo], index) => [
    `${index}.sjs`,
    `console.log(typeof Math.mark + Error.stackTraceLimit); if (uri === "10") { ${change} } if (uri === "20") { ${undo} }`,
  ]);
  const { run, db, logged } = await openQueue({
    ...Object.fromEntries(modules),
    "patch.sjs": "module.exports = (target, mark) => mark ? target.mark = mark : delete target.mark",
  });
  for (const [name, code] of modules) {
    await run(`xdmp:spawn-for-each("${name}", (1 to 30) ! string())`);
    await db.waitForTasks();
    expect([logged.length, ...new Set(logged.splice(0))], code).toEqual([30, "undefined20"]);
  }
});

test("spawnForEach takes an array of URIs or of documents", async () => {
  const { run, db, logged, space } = await openQueue({ "show.sjs": "console.log(uri)" });
  await run('xdmp:document-insert("/c", <c/>)');
  await db.javascript('xdmp.spawnForEach("show.sjs", ["/a", "/b", cts.doc("/c")])', {}, { root: space.path });
  await db.waitForTasks();
  expect(logged).toEqual(["/a", "/b", "/c"]);
});

const COUNTER = `let count = 0; exports.next = () => ++count;
  exports.debug = () => (typeof DEBUG === "undefined" ? "off" : DEBUG);
  exports.hook = () => { hook = () => {} };`;

function storingItsValue(code: string): string {
  const [, before, last] = /^(.*[;}\n] ?)([^;}\n]+)$/s.exec(code) ?? ["", "", code];
  return `${before} declareUpdate(); xdmp.documentInsert("/found" + external.uri + ".json", { found: String(${last}) })`;
}

test("runs that share a batch find what they would find alone", { timeout: 120_000 }, async () => {
  const files = Object.entries(MODULES).map(([name, [code]]) => [name, storingItsValue(code)]);
  const { run, db } = await openQueue({ ...Object.fromEntries(files), "counter.sjs": COUNTER });
  const uris = `(1 to ${COUNT}) ! concat("/", ., ".xml")`;
  await run(`${uris} ! xdmp:document-insert(., <a/>)`);
  for (const [name, [, expected]] of Object.entries(MODULES)) {
    const ways = [
      `xdmp:spawn-for-each("${name}", ${uris})`,
      `${uris} ! xdmp:spawn("${name}", map:entry("uri", .))`,
    ];
    for (const way of ways) {
      await run(way);
      await db.waitForTasks();
      const found = await run('count(/found), distinct-values(/found), xdmp:directory-delete("/found/")');
      expect(found, way).toEqual([COUNT, expected]);
    }
  }
});

test("an error in a shared run fails only its document, and has its place", async () => {
  const { run, db, counts } = await openQueue({
    "fails.sjs":
      "declareUpdate();\nconst n = Number(uri);\nexports.n = n; if (n === 7) null.x;\nxdmp.documentInsert(uri, { n });",
  });
  await run('xdmp:spawn-for-each("fails.sjs", (1 to 20) ! string())');
  await expect(db.waitForTasks()).rejects.toThrow("Cannot read properties of null");
  expect(await db.listTasks({ state: "failed" })).toMatchObject([
    { error: { location: { line: 3, column: 34 } } },
  ]);
  expect([await run("count(/n)"), await counts()]).toMatchObject([[19], { failed: 1 }]);
});

test("a module that leaves the built-ins alone keeps its batch", async () => {
  const { run, db, counts } = await openQueue({
    "plain.sjs": `declareUpdate(); const doc = cts.doc(uri); console.assert(doc.root.n > 0 && xs.date("2020-01-01"));
      for (const n of doc.xpath("/n")) xdmp.nodeReplace(n, new NodeBuilder().addNumber(0).toNode());`,
  });
  await run('(1 to 50) ! xdmp:document-insert("/" || ., object-node { "n": . })');
  await run('xdmp:spawn-for-each("plain.sjs", cts:true-query())');
  await db.waitForTasks();
  expect([await run("sum(/n)"), await counts()]).toMatchObject([[0], { done: 1 }]);
});

test("one user's tasks never share a realm with another's", async () => {
  // Each pair of tasks would leave the built-ins as they were.
  const { run, db, logged } = await openQueue({
    "pair.sjs": `if (xdmp.getCurrentUser() === "ash") Math.secret = 1;
      else { console.log(typeof Math.secret); delete Math.secret; }`,
  });
  await run(`import module namespace sec = "http://marklogic.com/xdmp/security" at "/MarkLogic/security.xqy";
    ("ash", "elm") ! sec:create-user(., "", "a long password", "admin", (), ())`);
  await run(
    '(1 to 200) ! ("elm", "elm", "ash") ! xdmp:spawn("pair.sjs", (), map:entry("user-id", xdmp:user(.)))',
  );
  await db.waitForTasks();
  expect([logged.length, ...new Set(logged)]).toEqual([400, "undefined"]);
});

test("a for-each that has to start again without sharing logs, spawns and updates once", async () => {
  const { run, db, logged, counts } = await openQueue({
    "late.sjs": `declareUpdate(); console.log(uri); xdmp.spawn("empty.xqy"); xdmp.documentInsert(uri, { n: 1 });
      if (uri === "9") eval("1")`,
    "patch.sjs": "declareUpdate(); console.log('p' + uri); xdmp.documentDelete(uri); Math.mark = 1",
    "empty.xqy": "()",
  });
  for (const name of ["late.sjs", "patch.sjs"]) {
    await run(`xdmp:spawn-for-each("${name}", (1 to 12) ! string())`);
    await db.waitForTasks();
  }
  expect([logged.length, new Set(logged).size, await counts()]).toMatchObject([24, 24, { done: 14 }]);
});

test("a run sees neither the lists nor the variables of an earlier one", async () => {
  const { run, db, logged } = await openQueue({
    "shift.sjs": "console.log(external.t.childNodes.shift().textContent)",
    "optional.sjs": "var limit; console.log(limit ?? 'none')",
  });
  await run(
    'xdmp:spawn-for-each("shift.sjs", (1 to 9) ! string(), map:entry("t", <t>{ (1 to 50) ! <r>{ . }</r> }</t>))',
  );
  await db.waitForTasks();
  expect(logged.splice(0).join("")).toBe("111111111");
  await run('(1 to 100) ! xdmp:spawn("optional.sjs", if (. mod 10) then () else map:entry("limit", 5))');
  await db.waitForTasks();
  expect([logged.length, logged.filter((entry) => entry === "5").length]).toEqual([100, 10]);
});
