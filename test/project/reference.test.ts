import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { httpReference, PAGE as HTTP_PAGE } from "../../scripts/http-reference.ts";
import { createProgram } from "../../src/cli/program.ts";
import { type Schema, schemaOf } from "../../src/database/config/property.ts";
import { RESOURCE_KINDS } from "../../src/database/config/resources.ts";
import { library } from "../support/command.ts";

const read = (file: string): string => readFileSync(file, "utf8");
const captures = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match[1]);

const PAGES = [
  ...["README.md", "CONTRIBUTING.md", "CHANGELOG.md"],
  ...readdirSync("docs", { recursive: true, encoding: "utf8" }).map((file) => join("docs", file)),
].filter((file) => file.endsWith(".md"));

function sectionOfCommands(heading: string): string {
  return (
    read("docs/commands.md")
      .split(/^## /m)
      .find((section) => section.startsWith(`${heading}\n`)) ?? ""
  );
}

function optionsOf(command: Command): string[] {
  return command.options.map(({ long }) => long ?? "");
}

const program = createProgram();

test.each([
  { heading: "Common to all", options: [...optionsOf(program), "--help"], subcommands: [] },
  ...program.commands.map((command) => ({
    heading: command.name(),
    options: [command, ...command.commands].flatMap(optionsOf),
    subcommands: command.commands.map((each) => each.name()),
  })),
])(
  "docs/commands.md has the section $heading, with a row for each option",
  ({ heading, options, subcommands }) => {
    const section = sectionOfCommands(heading);
    expect(section).not.toBe("");
    const firstColumn = captures(section, /^\| ([^|]*)/gm).join();
    expect(new Set(captures(firstColumn, /(--[a-z][a-z-]*)/g))).toEqual(new Set(options));
    for (const name of subcommands) expect(section).toContain(`${heading} ${name}`);
  },
);

test("docs/library.md has every function and method", () => {
  const methods = captures(read("src/host/database.ts"), /^ {2}(?:async )?(?!constructor)(\w+)[<(]/gm);
  const functions = Object.keys(library).filter((name) => name !== "CoppiceError");
  expect(methods).toContain("waitForTasks");
  const page = read("docs/library.md");
  expect([...methods, ...functions].filter((name) => !page.includes(`\`${name}(`))).toEqual([]);
});

function keysOf({ items, properties = {} }: Schema): string[] {
  return items
    ? keysOf(items)
    : Object.entries(properties).flatMap(([key, schema]) => [key, ...keysOf(schema)]);
}

test("docs/configuration.md has every property", () => {
  const page = read("docs/configuration.md");
  const keys = new Set(RESOURCE_KINDS.flatMap(({ table }) => keysOf(schemaOf(table))));
  expect([...keys].filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
});

test("docs/http.md is current; `npm run docs` rewrites it", async () => {
  expect(read(HTTP_PAGE)).toBe(await httpReference());
});

const proseOf = (page: string): string => read(page).replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return captures(proseOf(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string): { file: string; anchor?: string }[] {
  return captures(proseOf(page).replace(/`[^`\n]*`/g, ""), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { file: path ? join(dirname(page), path) : page, anchor };
  });
}

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  const listed = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith("docs") && !listed.includes(page))).toEqual([]);
});
