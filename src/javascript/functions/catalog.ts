// The built-ins of both languages as people read about them: in the reference page, and in the console's help.
import { builtins } from "../../functions/index.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import { labelOf } from "../../xquery/function-table.ts";
import { scriptRows } from "./names.ts";

export interface CatalogEntry {
  readonly row: Builtin;
  /** Absent if only JavaScript has it. */
  readonly name?: string;
  readonly javascriptName?: string;
  /** Parameters that may be left out are in square brackets. */
  readonly signature: string;
  readonly doc: string;
}

/** In the order of their names. */
export function catalog(): CatalogEntry[] {
  const scriptNames = new Map([...scriptRows()].flatMap(([name, rows]) => rows.map((row) => [row, name])));
  const inXQuery = new Set(builtins.filter((row) => row.javascript !== "only"));
  return [...new Set([...builtins, ...scriptNames.keys()])]
    .sort((a, b) => labelOf(a).localeCompare(labelOf(b), "en"))
    .map((row) => ({
      row,
      name: inXQuery.has(row) ? labelOf(row) : undefined,
      javascriptName: scriptNames.get(row),
      signature: synopsisOf(row),
      doc: row.doc,
    }));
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
