// Writes docs/functions.md from the table of built-ins: npm run docs
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { catalog, type CatalogEntry } from "../src/javascript/functions/catalog.ts";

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

function prefixOf({ signature }: CatalogEntry): string {
  return signature.slice(0, signature.indexOf(":"));
}

function entryOf({ row, javascriptName, signature }: CatalogEntry): string {
  const notes = [
    row.dialect && `In ${row.dialect} only.`,
    javascriptName && `In JavaScript${row.javascript === "only" ? " only" : ""}: \`${javascriptName}\`.`,
    row.effects.includes("updates") && "Updates the database.",
  ];
  const doc = row.doc.replace(/[*_<[\\]/g, "\\$&").replace(/\$\w+(?:-\w+)*/g, "`$&`");
  return `- \`${signature}\`\\\n  ${[doc, ...notes].filter(Boolean).join(" ")}`;
}

export function functionReference(): Promise<string> {
  const rows = catalog();
  const sections = [...new Set(rows.map(prefixOf))].map((prefix) => {
    const entries = rows.filter((row) => prefixOf(row) === prefix).map(entryOf);
    return `## ${prefix}\n\n${entries.join("\n")}\n`;
  });
  return format([INTRODUCTION, ...sections].join("\n"), { parser: "markdown" });
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, await functionReference());
