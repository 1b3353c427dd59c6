import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PAGE, supportedFunctions } from "../../scripts/supported-functions.ts";
import { Workspace } from "../support/command.ts";

const MAIN = `import module namespace own = "http://marklogic.com/roxy/own" at "lib/own.xqy";
import module namespace admin = "http://marklogic.com/xdmp/admin" at "/MarkLogic/admin.xqy";
import module namespace op = "http://marklogic.com/optic" at "/MarkLogic/optic.xqy";
declare function local:f() { own:g(xs:int(1)) (: xdmp:commented-out() :) };
local:f(), admin:get-configuration(), op:from-view("a", "b"),
sem:sparql("x"), count(1, 2), "xdmp:quoted()", sem:sparql#1`;

const SCRIPT = `const admin = require("/MarkLogic/admin.xqy");
admin.getConfiguration(); admin.nothing();
cts.search(cts.trueQuery()).toArray().map((fn) => fn.call(tde.validate([])));`;

test("compat gives the share of the calls, and the place of each that is missing", async () => {
  const workspace = new Workspace({
    "app/main.XQY": Buffer.from(`\ufeff${MAIN.replaceAll("\n", "\r\n")}`, "utf16le"),
    "app/lib/own.xqy":
      'module namespace own = "http://marklogic.com/roxy/own"; declare function g($a) { h(string($a)) }; declare function h($a) { $a };',
    "app/script.sjs": SCRIPT,
    "app/old.xqy": 'xquery version "0.9-ml" 1',
    "app/node_modules/other.sjs": "xdmp.nothing()",
  });
  const { status, stdout } = await workspace.coppice("compat", "app", "--json");
  const { missing, unreadable, ...counts } = JSON.parse(stdout);
  expect([status, counts]).toEqual([1, { files: 4, calls: 12, supported: 6 }]);
  expect(
    missing
      .map(({ name, places }) => [name, ...places.map(({ file, line }) => `${file}:${line}`)].join(" "))
      .sort(),
  ).toEqual([
    "/MarkLogic/optic.xqy main.XQY:3",
    "admin.nothing script.sjs:2",
    "count#2 main.XQY:6",
    "op:from-view main.XQY:5",
    "sem:sparql main.XQY:6 main.XQY:6",
    "tde.validate script.sjs:3",
  ]);
  expect(unreadable).toMatchObject([{ file: "old.xqy", error: { code: "XQST0031" } }]);
});

test("an application that lacks nothing has the status 0", async () => {
  expect(await new Workspace({ "app/a.xqy": "xdmp:log(1)" }).coppice("compat", "app")).toMatchObject({
    status: 0,
    stdout: "coppice has 1 of the 1 call to the platform in 1 module: 100%\n",
  });
});

test("a prolog to which a tool adds the body is read", async () => {
  const workspace = new Workspace({ "app/a.xqy": "declare function local:f() { xdmp:log(1) };\n(: here :)" });
  expect((await workspace.coppice("compat", "app")).stdout).toContain("1 of the 1 call");
});

test("the list of supported functions is current: run npm run docs", async () => {
  expect(readFileSync(PAGE, "utf8")).toBe(await supportedFunctions());
});
