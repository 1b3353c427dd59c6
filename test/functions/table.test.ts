import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { functionReference, PAGE } from "../../scripts/function-reference.ts";
import { builtins } from "../../src/functions/index.ts";
import { BuiltinEntry } from "../../src/xquery/function-table.ts";

const ARITIES = [0, 1, 2, 3, 4, 5, 6, 7, 8];

test("every signature parses, and no two rows answer the same call", () => {
  const calls = builtins.flatMap((row) => {
    const entry = new BuiltinEntry(row);
    return ARITIES.filter((arity) => entry.accepts(arity)).map(
      (arity) => `${entry.label}#${arity} ${row.dialect} ${row.javascript === "only"}`,
    );
  });
  expect(calls.filter((call, index) => calls.indexOf(call) !== index)).toEqual([]);
});

test("every function has a line of documentation", () => {
  const undocumented = builtins.filter(({ doc }) => !/^[A-Z].{8,}\.$/.test(doc));
  expect(undocumented.map(({ signature }) => signature)).toEqual([]);
});

test("documentation mentions only parameters that exist", () => {
  const stale = builtins.filter(({ doc, signature }) =>
    doc.match(/\$[a-z]\w*(?:-\w+)*/g)?.some((name) => !signature.includes(`${name} as `)),
  );
  expect(stale.map(({ signature }) => signature)).toEqual([]);
});

test("the reference page is current; `npm run docs` rewrites it", async () => {
  expect(readFileSync(PAGE, "utf8")).toBe(await functionReference());
});
