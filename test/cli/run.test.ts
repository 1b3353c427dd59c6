import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Running, Workspace } from "../support/command.ts";

const LIBRARY = 'module namespace m = "urn:m"; declare function m:f($n) { 6 idiv $n };';

test("prints an item on each line, and creates nothing", async () => {
  const space = new Workspace();
  const ending = await space.coppice(
    "run",
    "-e",
    '1 + 1, "a<b", <a b="1"><c/></a>, 1.5e0; map:entry("k", 1)',
  );
  expect(ending).toEqual({ status: 0, stdout: '2\na<b\n<a b="1"><c/></a>\n1.5\n{"k":1}\n', stderr: "" });
  expect(readdirSync(space.path)).toEqual([]);
});

test("the prolog can say how the result is serialized", async () => {
  const prolog =
    'declare option xdmp:output "indent=yes"; declare option xdmp:output "omit-xml-declaration=no";';
  expect(await new Workspace().query(`${prolog} <a><b/></a>`)).toMatch(/^<\?xml .*<a>\n +<b\/>\n<\/a>$/s);
});

test("the first write creates the folder and says so, and each statement commits", async () => {
  const space = new Workspace();
  const ending = await space.coppice(
    "run",
    "-e",
    'xdmp:document-insert("/a.xml", <a/>), count(/a); count(/a)',
  );
  expect(ending.stderr).toContain("COPPICE-NODATA");
  expect(existsSync(space.data)).toBe(false);

  const code = 'xdmp:document-insert("/a.xml", <a/>); count(/a); xdmp:document-delete("/a.xml"), error()';
  const { status, stdout, stderr } = await space.coppice("run", "-e", code);
  expect([status, stdout]).toEqual([1, "1\n"]);
  expect(stderr).toContain(`Created the data folder ${space.data}\n`);
  expect(await space.query("count(/a)")).toBe("1");
  const inModules = new Running(space.path, ["run", "--database", "Modules", "-e", "count(/a)"], {
    COPPICE_DATA: space.data,
  });
  expect(await inModules.ended).toEqual({ status: 0, stdout: "0\n", stderr: "" });
});

test.for([
  { args: ["run"], status: 2, says: "either a file or -e" },
  { args: ["run", "-e", "1", "--var", "n"], status: 2, says: "NAME=VALUE" },
  { args: ["run", "-e", "1", "--time-limit", "soon"], status: 2, says: "time limit" },
  { args: ["tasks", "wiat"], status: 2, says: "error:" },
  { args: ["run", "missing.xqy"], status: 1, says: "missing.xqy" },
  { args: ["run", "-e", "count(/kid)"], status: 1, says: "no data folder" },
  {
    args: ["run", "-e", "xdmp:document-insert('/a', <a/>)", "--database", "Other"],
    status: 1,
    says: "XDMP-NOSUCHDB",
  },
  { args: ["check"], status: 1, says: "no data folder" },
  { args: ["tasks", "wait"], status: 1, says: "no data folder" },
])("$args ends with status $status", async ({ args, status, says }) => {
  const space = new Workspace();
  expect(await space.coppice(...args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(says) });
  expect(readdirSync(space.path)).toEqual([]);
});

test("an error shows its code, file, place and line of source", async () => {
  const space = new Workspace({
    "app/main.xqy":
      'import module namespace m = "urn:m" at "lib/m.xqy";\ndeclare variable $n as xs:integer external;\nm:f($n)',
    "app/lib/m.xqy": `\r\n${LIBRARY}\r\n`,
  });
  expect((await space.coppice("run", "app/main.xqy", "--var", "n=2")).stdout).toBe("3\n");
  const { status, stderr } = await space.coppice("run", "app/main.xqy", "--var", "n=0");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^FOAR0001 \(XDMP-DIVBYZERO\): .*\n {2}at app\/lib\/m.xqy:2:\d+, in m:f#1\n/);
  expect(stderr).toContain(`  2 | ${LIBRARY}\n`);
});

test("the log takes any text as text, and is echoed", async () => {
  const space = new Workspace();
  const code = 'xdmp:log("one&#10;two&#13;&#x9b;2J"), xdmp:log("unseen", "debug"), xdmp:log(<a/>, "warning")';
  const { stderr } = await space.coppice("run", "-e", code);
  const log = readFileSync(join(space.data, "Logs/ErrorLog.txt"), "utf8");
  expect(log.replace(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} /gm, "")).toBe(
    "Info: one\nInfo:+two\\u000d\\u009b2J\nWarning: <a/>\n",
  );
  expect(stderr).toContain(log);
});

test("a result streams, and stops quietly when its reader goes", async () => {
  const running = new Workspace().start("run", "-e", "for $i in 1 to 100000000000 return $i");
  running.child.stdout.once("data", () => running.child.stdout.destroy());
  expect(await running.ended).toEqual({ status: 0, stdout: expect.stringMatching(/^1\n2\n/), stderr: "" });
});

test("explain and check report, also as JSON", async () => {
  const space = new Workspace();
  const { stdout } = await space.coppice("explain", "-e", "/kid[nice]; xdmp:document-delete('/a')", "--json");
  expect(JSON.parse(stdout).statements).toMatchObject([
    { isUpdate: false, scans: [expect.stringContaining("nice")] },
    { isUpdate: true, scans: [] },
  ]);
  await space.query('xdmp:document-insert("/a.xml", <a/>)');
  expect((await space.coppice("check")).stdout).toMatch(
    /^Documents: 1 document in 1 stand, .*: ok\nModules: 0 /,
  );
  expect(JSON.parse((await space.coppice("check", "--json")).stdout)).toMatchObject({
    ok: true,
    databases: { Documents: { documents: 1, problems: [] } },
  });
});
