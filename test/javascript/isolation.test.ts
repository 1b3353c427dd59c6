import { expect, test } from "vitest";
import { sharedDatabase } from "./shared-database.ts";

const { db, root, script } = await sharedDatabase({
  "state.sjs": "exports.count = 0",
  "dynamic.mjs": "import('node:fs')",
  "library.xqy":
    'module namespace l = "urn:l"; declare variable $l:map := map:map(); declare function l:count() { map:put($l:map, string(map:count($l:map)), 1), map:count($l:map) };',
});
await db.insert("/a.json", { a: [1] });

/** Follows every prototype, property and accessor from `start`, and counts the objects of another realm. */
const COUNT_FOREIGN = `function countForeign(...start) {
  const seen = new Set(start);
  let foreign = 0;
  for (const value of seen) {
    if (Object(value) !== value) continue;
    const prototype = Object.getPrototypeOf(value);
    if (prototype === null && value !== Object.prototype && Object.hasOwn(value, "hasOwnProperty")) foreign++;
    seen.add(prototype);
    for (const key of Reflect.ownKeys(value)) {
      const { value: member, get, set } = Object.getOwnPropertyDescriptor(value, key);
      seen.add(member).add(get).add(set);
    }
  }
  return foreign;
}
const caught = (action) => { try { action() } catch (error) { return error } throw new Error("It did not fail") };
`;

test.each([
  ["the globals", "Object.getOwnPropertyNames(globalThis).map((name) => globalThis[name])"],
  [
    "results",
    "[fn.doc(), fn.doc()[Symbol.iterator](), cts.doc('/a.json').root, fn.currentDate(), new NodeBuilder(), require('library')]",
  ],
  [
    "errors",
    "[() => xs.date('x'), () => require('none'), () => eval('('), () => xdmp.eval('null.x'), () => fn.upperCase(Symbol, 1)].map(caught)",
  ],
  [
    "stack traces",
    `(() => { const given = []; Error.prepareStackTrace = (...args) => given.push(args);
      new Error().stack; caught(() => xs.date('x')).stack; return given })()`,
  ],
  [
    "callers and arguments",
    `(() => { const given = [];
      const trap = new Proxy(function () {}, { apply: (...args) => void given.push(args) });
      fn.forEach(1, trap);
      fn.forEach(1, function f() { given.push(f.caller, this, arguments) });
      xdmp.toJSON(Object.defineProperty({ toJSON: undefined }, "a", { get: trap, enumerable: true }));
      console.log({ toJSON: trap });
      return given })()`,
  ],
  [
    "a stack that overflows in a built-in, a stack trace or the compiler",
    `(() => { const errors = [];
      const tries = [() => new Error().stack, () => fn.upperCase("a"), () => eval("1"), () => require("state")];
      let left = 500;
      (function descend() {
        try { descend() } catch {}
        if (left-- > 0) for (const attempt of tries) try { attempt() } catch (error) { errors[errors.length] = error }
      })();
      if (errors.length === 0) throw new Error("Nothing overflowed");
      return errors })()`,
  ],
])("no object of the host is reached through %s", async (_, start) => {
  expect(await script(`${COUNT_FOREIGN} countForeign(${start})`)).toEqual([0]);
});

test.each([
  "typeof process",
  "typeof Buffer",
  "typeof setTimeout",
  "typeof fetch",
  "typeof WebAssembly",
  "this.constructor.constructor('return typeof process')()",
  "xdmp.log.constructor('return typeof process')()",
  "try { xs.date('x') } catch (e) { e.constructor.constructor('return typeof process')() }",
])("%s is undefined", async (code) => expect(await script(code)).toEqual(["undefined"]));

test.each([
  "import('node:fs')",
  "import /* */ \n ('node:fs')",
  "eval('imp' + 'ort(\"node:fs\")')",
  "Function('return imp' + 'ort(\"node:fs\")')()",
  "require('dynamic.mjs')",
  "(async () => {}).constructor('return imp' + 'ort(\"node:fs\")')()",
])("%s is refused", async (code) => {
  await expect(script(code)).rejects.toThrow(
    /import\(\).* not available|Code generation from strings disallowed/,
  );
});

test("text that mentions import() stays as it is", async () => {
  expect(
    await script("({ import: (a) => a }).import('import(') + /import./.test('imports') // import("),
  ).toEqual(["import(true"]);
});

test("no state passes from one request to the next", async () => {
  const code = `const seen = [typeof left, [].left, xdmp.left, Sequence.prototype.left, require('state').count++, require('library').count()];
    globalThis.left = Array.prototype.left = xdmp.left = Sequence.prototype.left = 1;
    seen`;
  for (let round = 0; round < 3; round++)
    expect(await script(code)).toEqual([["undefined", null, null, null, 0, 1]]);
});

test("nothing of a script runs after its request", async () => {
  await script("Object.setPrototypeOf(Promise.reject(1), new Proxy({}, { get() { for (;;); } })); 1");
  expect(await db.javascript("2", {}, { timeLimit: 30 })).toEqual([2]);
});

test.each([
  ["for (;;) try { for (;;); } catch {}", { timeLimit: 0.5 }, "XDMP-EXTIME"],
  ["(function spin() { Promise.resolve().then(spin) })()", { timeLimit: 0.5 }, "XDMP-EXTIME"],
  ["const all = []; for (;;) all.push(new Array(1e5).fill(0.5))", { memoryLimit: 128 }, "XDMP-MEMORY"],
  ["const all = []; for (;;) all.push(new Uint8Array(1e7).fill(1))", { memoryLimit: 128 }, "XDMP-MEMORY"],
  ["(function deeper() { deeper() })()", {}, "JS-JAVASCRIPT"],
])("%s fails alone", async (code, limits, errorCode) => {
  const [failing, other] = await Promise.allSettled([
    db.javascript(code, {}, { root, ...limits }),
    script("1 + 1"),
  ]);
  expect(failing).toMatchObject({ reason: { code: errorCode } });
  expect(other).toMatchObject({ value: [2] });
});
