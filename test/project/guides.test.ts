import { execFile } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { CLI, Workspace } from "../support/command.ts";

const run = promisify(execFile);

/** A project that has coppice installed, in which .ci/check-package.sh has the guides followed with the real npx. */
const PROJECT = process.env.COPPICE_TEST_PROJECT;
const QUICK_NPX = 'npx() { shift; node "$CLI" "$@"; }';

/** What a command adds while it waits for tasks on a slow machine. */
const PROGRESS = /^[\d,]+ tasks? done, [\d,]+ to go\n/gm;

function blocksOf(page: string): { language: string; text: string }[] {
  const blocks = readFileSync(join("docs/guides", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return Array.from(blocks, ([, language, text]) => ({ language, text }));
}

function stepsOf(page: string): { command: string; output: string }[] {
  return blocksOf(page)
    .filter(({ language }) => language === "console")
    .flatMap(({ text }) => [...text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)])
    .map(([, command, output]) => ({ command, output }));
}

/** An ellipsis stands for any text within a line. */
function patternOf(output: string): RegExp {
  return new RegExp(`^${output.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("…", ".*")}$`);
}

describe.each(readdirSync("docs/guides"))("%s", { timeout: 180_000 }, (page) => {
  test("works as typed", async () => {
    let cwd = PROJECT ?? new Workspace().path;
    // npm's warnings about its own settings are no part of a guide.
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, CLI, npm_config_loglevel: "error" };
    if (!PROJECT) symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
    expect(stepsOf(page).length).toBeGreaterThan(3);
    for (const { command, output } of stepsOf(page)) {
      if (command.startsWith("cd ")) cwd = join(cwd, command.slice(3));
      else {
        const script = `${PROJECT ? "" : QUICK_NPX}\n${command} 2>&1 || echo "status $?"`;
        const { stdout } = await run("bash", ["-c", script], { cwd, env });
        expect(stdout.replace(PROGRESS, ""), command).toMatch(patternOf(output));
      }
    }
  });

  test("quotes its example's files", () => {
    const folder = join("examples", stepsOf(page)[0].command.replace("npx coppice example ", ""));
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    const sources = files.map(({ name }) => readFileSync(join(folder, name), "utf8")).join("");
    for (const { language, text } of blocksOf(page))
      if (language !== "console") expect(sources).toContain(text);
  });
});

test("the woodland example also runs through the library", async () => {
  const { stdout } = await run(process.execPath, ["examples/woodland/start.js"]);
  expect(stdout).toMatch(/^willow: 1818 plots.*910 reserves left alone, 0 plots without a plan\n$/s);
});

test.each([
  ["woodland", "./woodland exists already"],
  ["../src", "There is no example ../src, only buoys, "],
])("coppice example %s copies nothing", async (name, message) => {
  const space = new Workspace({ "woodland/mine.xqy": "1" });
  const stderr = expect.stringContaining(message);
  expect(await space.coppice("example", name)).toMatchObject({ status: 2, stderr });
  expect(readdirSync(space.path, { recursive: true })).toEqual(["woodland", "woodland/mine.xqy"]);
});
