// Writes docs/http.md from the table of routes: npm run docs
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import type { Route } from "../src/server/route.ts";
import { ROUTES } from "../src/server/routes.ts";

export const PAGE = "docs/http.md";

const INTRODUCTION = `# HTTP

<!-- Written by \`npm run docs\` from the table in src/server/routes.ts. Change the text there. -->

These are the routes of [\`coppice serve\`](server.md). Any other path belongs to the port's [application](applications.md).

An entry gives the [privilege](security.md) that the route needs, and its query parameters. Any other parameter is refused, and one that ends
in a colon is a prefix. In a path, \`:name\` is one segment and \`*\` is the rest. A \`GET\` also answers \`HEAD\`.
`;

/** A route is in the first section that matches its path. */
const SECTIONS: readonly [heading: string, paths: RegExp, introduction: string][] = [
  [
    "Code and transactions",
    /^\/v1\/(ping|eval|invoke|transactions)/,
    "See [The server](server.md#evaluating-code).",
  ],
  [
    "Search",
    /^\/v1\/(search|qbe|values|suggest|config\/query|internal)/,
    "See [The Search API](search-api.md#over-http).",
  ],
  [
    "Management",
    /^\/(manage|admin|v1\/rest-apis)/,
    "See [Management](management.md), and [Configuration](configuration.md) for the bodies.",
  ],
  ["Documents and extensions", /^\/v1\//, "See [Documents over REST](rest.md)."],
  [
    "Routes of coppice",
    /^\/$|^\/(coppice|console)/,
    "See [Management](management.md#endpoints-of-coppice) and [The console](console.md#endpoints).",
  ],
  ["XDBC", /^\/(eval|invoke|spawn|insert)$/, "See [XDBC](xdbc.md)."],
];

const NO_PRIVILEGE: Record<string, string> = { public: "Needs no sign-in.", "signed-in": "For any user." };

function sectionOf({ path }: Route): string {
  const section = SECTIONS.find(([, paths]) => paths.test(path));
  if (!section) throw new Error(`No section of ${PAGE} takes ${path}`);
  return section[0];
}

function entryOf({ method, path, privilege, parameters = [], doc }: Route): string {
  const text = [
    doc.replace(/[*_<[\\]/g, "\\$&"),
    NO_PRIVILEGE[privilege] ?? `Needs \`${privilege}\`.`,
    parameters.length > 0 && `Takes ${parameters.map((name) => `\`${name}\``).join(", ")}.`,
  ];
  return `- \`${method} ${path}\`\\\n  ${text.filter(Boolean).join(" ")}`;
}

export function httpReference(): Promise<string> {
  const sections = SECTIONS.map(([heading, , introduction]) => {
    const entries = ROUTES.filter((route) => sectionOf(route) === heading).map(entryOf);
    return `## ${heading}\n\n${introduction}\n\n${entries.join("\n")}\n`;
  });
  return format([INTRODUCTION, ...sections].join("\n"), { parser: "markdown" });
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, await httpReference());
