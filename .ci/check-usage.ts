// Measures coppice against a table of the functions that public MarkLogic programs call.
// usage: tsx .ci/check-usage.ts TABLE.tsv
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { libraryFunctions } from "../src/compat/library-functions.ts";
import { builtins } from "../src/functions/index.ts";
import { LIBRARY_PATHS } from "../src/functions/libraries/index.ts";
import { camelCase } from "../src/model/name-case.ts";
import { CONSTRUCTOR_NAMES, scriptRows } from "../src/javascript/functions/names.ts";
import { globalNames } from "../src/javascript/globals.ts";
import { COMPILER_BUILTINS } from "../src/xquery/compiler-builtins.ts";
import { labelOf } from "../src/xquery/function-table.ts";
import { isAtomicType } from "../src/model/atomic/types.ts";

const LEAST_SHARE = 0.97;
/** A function that this many repositories use must be there, and be tested. */
const WIDELY_USED = 3;
/** Semantics, Optic, TDE and temporal. xdmp:sql reads the views of TDE. */
const LEFT_OUT = /^(sem|op|tde|temporal)[:.]|^cts[:.](triple|period|lsqt)|^xdmp[:.]sql$/;

interface Usage {
  readonly language: string;
  readonly name: string;
  readonly repositories: number;
  readonly calls: number;
}

const usages = readFileSync(process.argv[2], "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"))
  .map(([language, name, repositories, calls]) => ({
    language,
    name,
    repositories: +repositories,
    calls: +calls,
  }))
  .filter(({ name }) => !LEFT_OUT.test(name));

const inLibraries = LIBRARY_PATHS.flatMap((path) => libraryFunctions(path) ?? []).map(({ name }) =>
  String(name),
);
const NAMES = {
  xquery: new Set([
    ...[...COMPILER_BUILTINS, ...builtins].filter((row) => row.javascript !== "only").map(labelOf),
    // Each atomic type has a constructor.
    ...usages.map(({ name }) => name).filter(isAtomicType),
    ...inLibraries,
  ]),
  javascript: new Set([
    ...scriptRows().keys(),
    ...globalNames(),
    "Sequence.from",
    ...CONSTRUCTOR_NAMES.map((name) => `xs.${name}`),
    ...inLibraries.map(scriptSpelling),
  ]),
};

const wordsInTests = new Set(
  readdirSync("test", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".test.ts"))
    .flatMap((path) => readFileSync(join("test", path), "utf8").match(/[\w-]+(?:[:.][\w-]+)?(?=[(#])/g) ?? [])
    .map(scriptSpelling),
);

function scriptSpelling(name: string): string {
  return camelCase(name).replace(":", ".");
}

/** Both languages call the same row, so a test in either counts. */
function isTested({ name }: Usage): boolean {
  // XQuery needs no prefix for fn:.
  return [name, name.replace(/^fn\./, "")].some((spelling) => wordsInTests.has(scriptSpelling(spelling)));
}

function list(title: string, some: readonly Usage[]): void {
  const entries = some.map(({ name, repositories, calls }) => `${name} (${repositories}, ${calls})`);
  if (some.length > 0) console.log(`  ${title} (repositories, calls): ${entries.join(", ")}`);
}

function callsOf(some: readonly Usage[]): number {
  return some.reduce((sum, { calls }) => sum + calls, 0);
}

for (const [language, names] of Object.entries(NAMES)) {
  const all = usages.filter((usage) => usage.language === language);
  const missing = all.filter(({ name }) => !names.has(name));
  const wide = all.filter(({ repositories }) => repositories >= WIDELY_USED);
  const required = wide.filter((usage) => missing.includes(usage));
  const untested = wide.filter((usage) => !missing.includes(usage) && !isTested(usage));
  const share = 1 - callsOf(missing) / callsOf(all);
  const passes = share >= LEAST_SHARE && required.length + untested.length === 0;
  console.log(
    `${passes ? "ok" : "FAILED"}: ${language}: ${(share * 100).toFixed(2)}% of ${callsOf(all)} calls, ` +
      `and ${wide.length - required.length} of ${wide.length} widely used functions`,
  );
  list("widely used, and missing", required);
  list("widely used, and in no test", untested);
  list(
    "missing",
    missing.filter((usage) => !required.includes(usage)),
  );
  if (!passes) process.exitCode = 1;
}
