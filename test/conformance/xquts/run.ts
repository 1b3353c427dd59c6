// Runs each case on documents that are stored in a real database, through the built library.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type * as Library from "../../../src/index.ts";
import { TEXT } from "../../../src/model/nodes/kinds.ts";
import { canonicalKey } from "../qt3/canonical-xml.ts";
import { SCHEMA, STATIC_TYPING } from "../qt3/exclusions.ts";
import { type CaseResult, nameMatcher, type SuiteOptions } from "../suite.ts";
import { type Catalog, readCatalog, type State, type UpdateCase } from "./catalog.ts";

const library = (await import(new URL("../../../dist/index.js", import.meta.url).href)) as typeof Library;

/** An eval commits its updates, and its whole result can be serialized as one. */
const RUN = "declare variable $query external; fn:serialize(xdmp:eval($query))";

type Fault = Pick<CaseResult, "reason" | "details">;

export async function runXquts(directory: string, { patterns }: SuiteOptions): Promise<CaseResult[]> {
  const catalog = readCatalog(directory);
  const isSelected = nameMatcher(patterns);
  const folder = mkdtempSync(join(tmpdir(), "coppice-xquts-"));
  const db = await library.open(folder);
  const results: CaseResult[] = [];
  try {
    for (const test of catalog.cases.filter(({ name, group }) => isSelected(name) || isSelected(group))) {
      const reason = exclusionOf(test);
      const fault = reason ? { reason } : await runCase(test, catalog, db);
      results.push({
        id: test.name,
        group: test.group,
        outcome: reason ? "skipped" : fault ? "failed" : "passed",
        ...fault,
      });
    }
  } finally {
    await db.close();
    rmSync(folder, { recursive: true, force: true });
  }
  return results;
}

function exclusionOf({ features, states }: UpdateCase): string | undefined {
  if (features.includes("static-typing")) return STATIC_TYPING;
  const revalidates = features.includes("revalidation:strict") || features.includes("revalidation:lax");
  return revalidates || states.some(({ query }) => /^\s*import\s+schema\s/m.test(query)) ? SCHEMA : undefined;
}

async function runCase(
  { name, states }: UpdateCase,
  { sources }: Catalog,
  db: Library.Database,
): Promise<Fault | undefined> {
  const uriOf = (source: string) => `/${name}/${source}.xml`;
  for (const source of new Set(states.flatMap(({ documents }) => [...documents.values()])))
    await db.insert(uriOf(source), readFileSync(sources.get(source) ?? source));
  for (const state of states) {
    const query = withBindings(state, uriOf);
    const outcome = await db.xquery<string>(RUN, { query }).then(
      ([text]) => text,
      (error: unknown) => error as Library.CoppiceError,
    );
    const reason = faultIn(outcome, state);
    if (!reason) continue;
    const expected = [...state.errors, ...state.outputs.map(({ text }) => text)].join(" or ");
    const actual = typeof outcome === "string" ? outcome : `${outcome.code}: ${outcome.message}`;
    return {
      reason,
      details: `  query     ${query.trim()}\n  expected  ${expected}\n  actual    ${actual}\n`,
    };
  }
  return undefined;
}

/** The suite's guidelines allow a runner to bind its variables with fn:doc. */
function withBindings({ query, documents, uris }: State, uriOf: (source: string) => string): string {
  const bound = query.replace(
    /(declare\s+variable\s+\$([\w-]+)[^;]*?)\bexternal/g,
    (whole, head: string, variable: string) => {
      const [document, uri] = [documents.get(variable), uris.get(variable)];
      return document ? `${head}:= fn:doc("${uriOf(document)}")` : uri ? `${head}:= "${uriOf(uri)}"` : whole;
    },
  );
  return /^\s*xquery\s+version/m.test(bound) ? bound : `xquery version "3.1"; ${bound}`;
}

function faultIn(outcome: string | Library.CoppiceError, { outputs, errors }: State): string | undefined {
  if (typeof outcome !== "string")
    return errors.includes(outcome.code) || errors.includes("*") ? undefined : `unexpected ${outcome.code}`;
  if (outputs.length === 0) return errors.length === 0 ? undefined : "no error";
  return outputs.some(({ compare, text }) => keyOf(text, compare) === keyOf(outcome, compare))
    ? undefined
    : "wrong result";
}

/** Text is serialized as XML too. Neither a declaration nor the space around a result is part of it. */
function keyOf(xml: string, compare: string): string {
  const parts = JSON.parse(canonicalKey(xml.replace(/^<\?xml\s.*?\?>/, "").trim(), false)) as [
    label: [kind: number],
    value: unknown,
  ][];
  // A document has no white space between its children.
  const isSpace = ([[kind], value]: (typeof parts)[number]) => kind === TEXT && String(value).trim() === "";
  return JSON.stringify(compare === "XML" ? parts.filter((part) => !isSpace(part)) : parts);
}
