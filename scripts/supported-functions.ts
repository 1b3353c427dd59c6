// Writes docs/supported.md from the table of built-ins and the libraries that come with coppice: npm run docs
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { libraryFunctions } from "../src/compat/library-functions.ts";
import { LIBRARY_PATHS } from "../src/functions/libraries/index.ts";
import { catalog } from "../src/javascript/functions/catalog.ts";
import { COMPILER_BUILTINS } from "../src/xquery/compiler-builtins.ts";
import { labelOf } from "../src/xquery/function-table.ts";

export const PAGE = "docs/supported.md";

const INTRODUCTION = `# What MarkLogic programs can call

<!-- Written by \`npm run docs\`. -->

Every function that coppice has, by name. [Functions](functions.md) describes the built-ins, [Compatibility](compatibility.md) lists what
differs, and [\`coppice compat\`](migrating.md) checks an application against this list.
`;

function section(title: string, names: readonly string[]): string {
  const distinct = [...new Set(names)].sort();
  return `### ${title} (${distinct.length})\n\n${distinct.join(", ").replace(/(.{100,}?,) /g, "$1\n")}\n`;
}

function byPrefix(names: readonly string[], separator: string): string[] {
  const split = names.map((name) => name.split(separator));
  const prefixes = [...new Set(split.map(([prefix]) => prefix))].sort();
  return prefixes.map((prefix) =>
    section(
      prefix,
      split.flatMap(([own, local]) => (own === prefix ? local : [])),
    ),
  );
}

export function supportedFunctions(): Promise<string> {
  const entries = catalog();
  const inXQuery = [...COMPILER_BUILTINS.map(labelOf), ...entries.flatMap(({ name }) => name ?? [])];
  const libraries = LIBRARY_PATHS.map((path) =>
    section(`\`${path}\``, libraryFunctions(path)?.map(({ name }) => name.local) ?? []),
  );
  const parts = [
    ...[INTRODUCTION, "## XQuery\n", ...byPrefix(inXQuery, ":")],
    ...[
      "## JavaScript\n",
      ...byPrefix(
        entries.flatMap(({ javascriptName }) => javascriptName ?? []),
        ".",
      ),
    ],
    ...["## Library modules\n\nJavaScript can `require` these too.\n", ...libraries],
  ];
  return format(parts.join("\n"), { parser: "markdown" });
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, await supportedFunctions());
