import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";

const xml = (text: string, attributes = "") => `<assert-xml ${attributes}><![CDATA[${text}]]></assert-xml>`;

/** Each assertion, with a query that meets it and one that nearly does. */
const assertions = [
  ["<assert-true/>", "true()", "1"],
  ["<assert-false/>", "false()", "()"],
  ["<assert-empty/>", "()", "''"],
  ["<assert-count>2</assert-count>", "1, 2", "[1, 2]"],
  ["<assert>$result = 2</assert>", "2", "3"],
  ["<assert-eq>2</assert-eq>", "2e0", "2, 2"],
  ["<assert-eq>2</assert-eq>", "xs:untypedAtomic('2')", "'2'"],
  ["<assert-deep-eq>1, 2</assert-deep-eq>", "1 to 2", "2, 1"],
  ["<assert-permutation>1, 1, 2</assert-permutation>", "1, 2, 1", "1, 2, 2"],
  ["<assert-type>xs:integer</assert-type>", "1", "1.0"],
  ["<assert-string-value>a b</assert-string-value>", "'a', 'b'", "'a  b'"],
  [xml("<a x='1' y='2'/>"), "<a y='2' x='1'/>", "<a x='1' y='2'><!--c--></a>"],
  [xml("<p:a xmlns:p='u'/>"), "<p:a xmlns:p='u'/>", "<a xmlns='u'/>"],
  [xml("<p:a xmlns:p='u'/>", "ignore-prefixes='true'"), "<a xmlns='u'/>", "<a xmlns='v'/>"],
  ["<error code='FOAR0001'/>", "1 div 0", "1 + ''"],
  ["<not><assert-empty/></not>", "1", "1 div 0"],
  ["<any-of><assert-empty/><assert-true/></any-of>", "true()", "false()"],
  ["<all-of><assert-count>1</assert-count><assert-eq>1</assert-eq></all-of>", "1", "2"],
  ["<serialization-matches>^.a/.$</serialization-matches>", "<a/>", "<b/>"],
  ["<assert-serialization-error code='SENR0001'/>", "attribute a {}", "<a/>"],
];

const testCase = (name: string, query: string, assertion: string, more = "") =>
  `<test-case name="${name}">${more}<test><![CDATA[${query}]]></test><result>${assertion}</result></test-case>`;

const HANG = "declare function local:f($n) { if ($n < 0) then 0 else local:f(($n + 1) mod 9) }; local:f(0)";
const SETS = {
  assertions: assertions.flatMap(([assertion, right, wrong], index) => [
    testCase(`right-${index}`, right, assertion),
    testCase(`wrong-${index}`, wrong, assertion),
  ]),
  others: [
    testCase("hang", HANG, "<assert-true/>"),
    testCase("after-hang", "true()", "<assert-true/>"),
    testCase("old", "1", "<assert-true/>", '<dependency type="spec" value="XQ10"/>'),
  ],
};

const folder = mkdtempSync(path.join(tmpdir(), "coppice-qt3-"));
const known = path.join(folder, "known.tsv");
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const entries = Object.entries(SETS).map(([name, cases]) => {
  writeFileSync(path.join(folder, `${name}.xml`), `<test-set>${cases.join("")}</test-set>`);
  return `<test-set name="${name}" file="${name}.xml"/>`;
});
writeFileSync(path.join(folder, "catalog.xml"), `<catalog>${entries.join("")}</catalog>`);

function run(...args: string[]) {
  const command = ["--import", "tsx", "test/conformance/main.ts", "qt3", folder, "--known", known, ...args];
  const { status, stdout } = spawnSync(process.execPath, command, { encoding: "utf8" });
  return { status, stdout, summary: stdout.trimEnd().split("\n").at(-1) };
}

test("each assertion tells a right result from a wrong one, and --update records the failures", () => {
  const summary = `${assertions.length} passed, ${assertions.length} failed, 0 skipped`;
  expect(run("assertions", "--update")).toMatchObject({ status: 0, summary });
  const recorded = readFileSync(known, "utf8").match(/^\S+/gm);
  expect(recorded).toEqual(assertions.map((_, index) => `wrong-${index}`).sort());
});

test("a hang fails one case, and a failure that is not known fails the run", () => {
  const result = run("others", "--timeout", "2");
  expect(result).toMatchObject({ status: 1, summary: "1 passed, 1 failed, 1 skipped" });
  expect(result.stdout).toContain("hang: timeout");
});
