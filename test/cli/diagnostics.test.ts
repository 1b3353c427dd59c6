import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";

const LIBRARY = `module namespace l = "urn:l";
declare function l:share($n) {
  if ($n > 0) then 1 + l:share($n - 1) else 1 idiv $n
};`;
const MAIN = 'import module namespace l = "urn:l" at "l.xqy";\n1 + l:share(3)';

test.each([
  ['1,\n  fn:strng-join("a")', "Did you mean fn:string-join?\n  at <query>:2:3"],
  ['document-insert("a", <a/>)', "Did you mean xdmp:document-insert?"],
  ["let $total := 1 return $totl", "Did you mean $total?"],
  ["xdpm:log(1)", "Did you mean xdmp?"],
  ["1 instance of elment()", "Did you mean element?"],
  ["declare varaible $x := 1; $x", "Did you mean variable?"],
  ['declare option xdmp:maping "false"; 1', "Did you mean mapping?"],
  ['cts:word-query("a", "case-sensitve")', "Did you mean case-sensitive?"],
  ['xdmp:eval("1", (), map:entry("isolaton", "x"))', "Did you mean isolation?"],
  [
    "declare function local:f($x as xs:date) { $x }; local:f(1)",
    "Expected xs:date as $x of local:f, but got xs:integer",
  ],
  ["1 \u2013 1", "en dash (U+2013)"],
  ["c\u043eunt(1)", "(U+043E). Did you mean count?"],
  ['xs:integer("1\u200b2")', "zero-width space (U+200B)"],
  ['xdmp:unquote("{\u201ca\u201d: 1}")', "curly left double quote (U+201C)"],
  ['import schema "urn:a"; 1', "schema awareness, which is out of scope"],
  ['declare option require-feature "static-typing"; 1', "Static typing is out of scope"],
])("%s", async (code, message) => {
  expect(await new Workspace().coppice("run", "-e", code)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

test("the command and the library give the calls that led to an error", async () => {
  const workspace = new Workspace({ "l.xqy": LIBRARY, "main.xqy": MAIN });
  const { stderr } = await workspace.coppice("run", "main.xqy");
  expect(stderr.split("\n").filter((line) => /^ {2}(at|called)/.test(line))).toEqual([
    "  at l.xqy:3:47, in l:share#1",
    "  called from l.xqy:3:24, in l:share#1 (3 times)",
    "  called from main.xqy:2:5",
  ]);
  const inLibrary = { line: 3, function: "l:share#1" };
  await expect((await workspace.open()).run(`${workspace.path}/main.xqy`)).rejects.toMatchObject({
    frames: [inLibrary, inLibrary, inLibrary, inLibrary, { line: 2, column: 5 }],
  });
});

test("a call from the body is in no function, even before an operator", async () => {
  const database = await new Workspace({}).open();
  const failure = database.xquery("declare function local:f($n) { 1 idiv $n };\nlocal:f(0) + 1");
  const { frames } = (await failure.catch((error: unknown) => error)) as { frames: { function?: string }[] };
  expect(frames.map((frame) => frame.function)).toEqual(["local:f#1", undefined]);
});

test("a profile gives each line its own time, in every statement and module", async () => {
  const workspace = new Workspace({
    "l.xqy": 'module namespace l = "urn:l";\ndeclare function l:rest() {\n  xdmp:sleep(60)\n};',
    "main.xqy":
      'import module namespace l = "urn:l" at "l.xqy";\nfor $i in 1 to 2\nreturn (l:rest(), $i);\nxdmp:sleep(40)',
  });
  const { stdout, stderr } = await workspace.coppice("run", "main.xqy", "--profile", "--json");
  const { lines } = JSON.parse(stderr) as { lines: { text: string; milliseconds: number }[] };
  const timeOf = (text: string) => lines.find((line) => line.text.includes(text))?.milliseconds;
  expect(stdout).toBe("1\n2\n");
  expect(timeOf("sleep(60)")).toBeGreaterThan(115);
  expect(timeOf("sleep(40)")).toBeGreaterThan(35);
  expect((await workspace.coppice("run", "main.xqy", "--profile")).stderr).toMatch(
    /\d% {2}l\.xqy:3 +xdmp:sleep\(60\)\n/,
  );
});

test("a parameter document is read, and the prolog overrides it", async () => {
  const namespace = "http://www.w3.org/2010/xslt-xquery-serialization";
  const workspace = new Workspace({
    "p.xml": `<serialization-parameters xmlns="${namespace}"><method value="text"/><item-separator value="-"/></serialization-parameters>`,
  });
  const query = (file: string) =>
    `declare namespace o = "${namespace}"; declare option o:item-separator "+"; declare option o:parameter-document "${file}"; <a>1</a>, 2`;
  expect(await workspace.query(query("p.xml"))).toBe("1+2");
  expect((await workspace.coppice("run", "-e", query("none.xml"))).stderr).toContain("XQST0119");
});
