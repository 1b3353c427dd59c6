import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { checkWellFormed } from "../../src/formats/xml/well-formed.ts";
import { Workspace } from "../support/command.ts";

const entries = Array.from({ length: 50_000 }, (_, n) => `<e n="${n}">é𠀀 &amp; ${"word ".repeat(16)}</e>`);
const LARGE = `<all xmlns="urn:a">${entries.join("")}</all>`;

test("a document of several megabytes is printed and exported as it was loaded", async () => {
  const workspace = new Workspace({ "large.xml": LARGE });
  await workspace.coppice("load", "large.xml");
  expect((await workspace.coppice("run", "-e", "doc()")).stdout === `${LARGE}\n`).toBe(true);
  const out = path.join(workspace.path, "out");
  await workspace.coppice("export", out);
  expect(readFileSync(path.join(out, "large.xml"), "utf8") === LARGE).toBe(true);
});

test.each([
  ["XDMP-DOCBADCHAR", LARGE.replace('n="49999"', 'n="\x01"')],
  ["XDMP-DOCUNEOF", LARGE.slice(0, -"</all>".length)],
])("a fault at the end of a large document is found: %s", (code, text) => {
  expect(() => checkWellFormed(Buffer.from(text))).toThrow(expect.objectContaining({ code }));
});
