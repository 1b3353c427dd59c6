// Writes docs/functions.md from the table of built-ins: npm run docs
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { builtins } from "../src/functions/index.ts";
import { scriptRows } from "../src/javascript/functions/names.ts";
import type { Builtin } from "../src/xquery/index.ts";

export const PAGE = "docs/functions.md";

const INTRODUCTION = `# Functions

<!-- Written by \`npm run docs\` from the table in src/functions/. Change the text there. -->

These are the built-in functions. The language itself adds \`fn:position\`, \`fn:last\`, \`fn:function-lookup\`,
\`xdmp:set\`, \`xdmp:rethrow\`, and a constructor for each atomic type, such as \`xs:date\`.

Parameters in square brackets may be left out. In 1.0-ml the prefixes \`map\` and \`math\` are MarkLogic's. In XQuery 3.1
they are the W3C's, which this page writes as \`w3c-map\` and \`w3c-math\`. An entry also gives the
function's name in [JavaScript](javascript.md), if it is there.

\`\`\`xquery
map:entry("toys", tokenize("kite, drum", ", ")) => map:with("count", 2) => xdmp:to-json-string()
\`\`\`

\`\`\`text
{"toys":["kite","drum"],"count":2}
\`\`\`
`;

const scriptNames = new Map([...scriptRows()].flatMap(([name, rows]) => rows.map((row) => [row, name])));

function prefixOf({ signature }: Builtin): string {
  return signature.slice(0, signature.indexOf(":"));
}

function synopsisOf({ signature, optional = 0, variadic, focus }: Builtin): string {
  if (optional === 0 && !variadic && !focus) return signature;
  const end = closingParenthesis(signature);
  const [name, ...parameters] = signature.slice(0, end).split(/(?:, )?(?=\$)/);
  if (focus) parameters.push(`${parameters.pop()} := ${focus}`);
  if (variadic) parameters.push(`${parameters.pop()}, ...`);
  const required = parameters.length - (focus ? 1 : optional);
  const written = parameters.map((parameter, index) => (index < required ? parameter : `[${parameter}]`));
  return name + written.join(", ") + signature.slice(end);
}

function closingParenthesis(signature: string): number {
  let depth = 0;
  return [...signature].findIndex((character) => {
    if (character === "(") depth++;
    return character === ")" && --depth === 0;
  });
}

function entryOf(row: Builtin): string {
  const notes = [
    row.dialect && `In ${row.dialect} only.`,
    scriptNames.has(row) &&
      `In JavaScript${row.javascript === "only" ? " only" : ""}: \`${scriptNames.get(row)}\`.`,
    row.effects.includes("updates") && "Updates the database.",
  ];
  const doc = row.doc.replace(/[*_<[\\]/g, "\\$&").replace(/\$\w+(?:-\w+)*/g, "`$&`");
  return `- \`${synopsisOf(row)}\`\\\n  ${[doc, ...notes].filter(Boolean).join(" ")}`;
}

export function functionReference(): Promise<string> {
  const rows = [...new Set([...builtins, ...scriptNames.keys()])].sort((a, b) =>
    a.signature.split("(")[0].localeCompare(b.signature.split("(")[0], "en"),
  );
  const sections = [...new Set(rows.map(prefixOf))].map((prefix) => {
    const entries = rows.filter((row) => prefixOf(row) === prefix).map(entryOf);
    return `## ${prefix}\n\n${entries.join("\n")}\n`;
  });
  return format([INTRODUCTION, ...sections].join("\n"), { parser: "markdown" });
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, await functionReference());
