import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";

/** An xquery or sjs block, directly followed by a text block with its output. */
const EXAMPLE = /^```(xquery|sjs)\n((?:(?!^```).)*)^```\s+^```text\n(.*?)^```/gms;

const pages = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".md"))
  .map((file) => path.join("docs", file));

const examples = ["README.md", ...pages].flatMap((page) => {
  const text = readFileSync(page, "utf8");
  return Array.from(text.matchAll(EXAMPLE), ({ index, 1: language, 2: query, 3: output }) => {
    return { page, line: text.slice(0, index).split("\n").length, language, query, output };
  });
});

const scratch = mkdtempSync(path.join(tmpdir(), "coppice-docs-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const CREATE_EMPTY_DATABASE = 'xdmp:document-insert("/a.xml", <a/>); xdmp:document-delete("/a.xml")';

function run(data: string, query: string, language = "xquery") {
  const flags = language === "sjs" ? ["--js"] : [];
  return spawnSync(process.execPath, ["dist/cli.js", "run", "--data", data, ...flags, "-e", query], {
    encoding: "utf8",
  });
}

test("the docs have examples", () => {
  expect(examples).not.toEqual([]);
});

// The examples of a page run in order on one database. One that fails shows its error as output.
test.each(examples)("$page:$line", ({ page, language, query, output }) => {
  const data = path.join(scratch, encodeURIComponent(page));
  if (!existsSync(data)) run(data, CREATE_EMPTY_DATABASE);
  const { status, stdout, stderr } = run(data, query, language);
  expect(status === 0 ? stdout : stdout + stderr).toBe(output);
});
