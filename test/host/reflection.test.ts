import { expect, test } from "vitest";
import { sharedDatabase } from "../javascript/shared-database.ts";

const { db, root, script } = await sharedDatabase({
  "lib/a.xqy": `module namespace a = "urn:a";
    declare variable $a:unused := error((), "UNUSED");
    declare %a:route("/one", 1) %a:plain function a:fail() {
      error((), "FAILED")
    };
    declare private function a:hidden() { 1 };
    declare function a:stack() {
      try { 1 + a:fail() }
      catch ($e) { string-join($e/error:stack/error:frame/concat(error:uri, ":", error:line), " ") }
    };`,
  "main.xqy": `import module namespace a = "urn:a" at "lib/a.xqy";

    concat("", a:stack())`,
  "outer.xqy": `\nxdmp:invoke("main.xqy")`,
  "script.sjs": `const a = require("lib/a.xqy");\na.stack()`,
});

const importing = (path: string, namespace = "urn:a") =>
  `import module namespace a = "${namespace}" at "${path}"; `;
const caught = (query: string, result: string) => `try { xdmp:eval('${query}') } catch ($e) { ${result} }`;
const LIBRARY = importing("/lib/a.xqy");

test.each([
  [
    `string-join(tokenize(xdmp:invoke("outer.xqy"))[1 to 4], " ")`,
    ["/lib/a.xqy:4 /lib/a.xqy:8 /main.xqy:3 /outer.xqy:2"],
  ],
  [`try { 1 div 0 } catch * { string($err:additional/error:code) }`, ["XDMP-DIVBYZERO"]],
  [
    caught(`${importing("/main.xqy")} 1`, "$e/(error:code, error:data)/string()"),
    ["XDMP-IMPORTMOD", "/main.xqy"],
  ],
  [caught(`${importing("/lib/a.xqy", "urn:b")} 1`, "string($e/error:code)"), ["XDMP-IMPMODNS"]],
  [`${LIBRARY} xdmp:functions() ! string(xdmp:function-name(.))`, ["a:fail", "a:stack"]],
  [`${LIBRARY} xdmp:functions() ! xdmp:annotation(., xs:QName("a:route"))`, ["/one", 1]],
  [
    `${LIBRARY} xdmp:annotation(a:fail#0, xs:QName("a:plain")), xdmp:annotation(true#0, xs:QName("a:plain"))`,
    [true],
  ],
  [`xdmp:annotation(%local:n(2) function () { 1 }, xs:QName("local:n"))`, [2]],
  [`if (xdmp:random(1) > 1) then dbg:invoke("a", (), ()) else "compiled"`, ["compiled"]],
  [
    caught(`dbg:wait(1, 2)`, `string($e/error:message)`),
    ["dbg:wait belongs to the debugger, an area of MarkLogic that is not part of coppice"],
  ],
])("%s", async (query, expected) => {
  expect(await db.xquery(query, {}, { root })).toEqual(expected);
});

test("the stack goes on through JavaScript", async () => {
  const [stack] = await script(`xdmp.invoke("script.sjs")`);
  expect(stack).toMatch(/^\/lib\/a.xqy:4 \/lib\/a.xqy:8 .*\/script.sjs:2/);
});

test("a script sees the name of an error in its stack, and can tell an xdmp.function", async () => {
  const code = `const f = xdmp.function(fn.QName("urn:a", "fail"), "/lib/a.xqy");
    try { xdmp.apply(f) } catch (e) { Sequence.from([e.stack.split("\\n")[0], f instanceof xdmp.function, {} instanceof xdmp.function]) }`;
  expect(await script(code)).toEqual(["FAILED (err:FOER0000):", true, false]);
});

test("the task server's status shows a task that was just spawned", async () => {
  const query = `xdmp:spawn-function(function () { xdmp:sleep(300) }),
    count(xdmp:server-status(xdmp:host(), xdmp:server("TaskServer"))//*:request-status)`;
  expect(await db.xquery(query)).toEqual([1]);
});

test("a script's path can use its node's prefixes", async () => {
  const code = `fn.head(xdmp.unquote('<t:a xmlns:t="urn:t" xmlns:fn="urn:f"><t:b/></t:a>')).xpath("fn:count(t:a/t:b)")`;
  expect(await script(code)).toEqual([1]);
});
