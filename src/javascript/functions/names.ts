import { builtins } from "../../functions/index.ts";
import { ATOMIC_TYPES } from "../../model/atomic/types.ts";
import { camelCase } from "../../model/name-case.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import { labelOf } from "../../xquery/function-table.ts";
import { ownRows } from "./own-rows.ts";

/** JavaScript's own objects and arrays stand in for these. */
const LEFT_OUT = new Set(["map", "json", "array", "w3c-map", "w3c-math"]);

const IRREGULAR_NAMES: Readonly<Record<string, string>> = {
  "xdmp:to-json": "xdmp.toJSON",
  "xdmp:from-json": "xdmp.fromJSON",
  // In each language, eval runs that language.
  "xdmp:javascript-eval": "xdmp.eval",
};

/** The functions in `xs`. */
export const CONSTRUCTOR_NAMES = ATOMIC_TYPES.filter((type) =>
  /^xs:(?!anyAtomicType|NOTATION)/.test(type),
).map((type) => type.slice("xs:".length));

/** Such as `xdmp.documentInsert`. Nothing if JavaScript does not have the row. */
function scriptNameOf(row: Builtin): string | undefined {
  const label = labelOf(row);
  const [prefix, local] = label.split(":");
  if (row.javascript === false || LEFT_OUT.has(prefix) || label === "xdmp:eval") return undefined;
  return IRREGULAR_NAMES[label] ?? `${prefix}.${camelCase(local)}`;
}

let rowsByName: Map<string, Builtin[]> | undefined;

/** The rows that JavaScript has, by its name for them. Where two take the same arguments, the first is used. */
export function scriptRows(): ReadonlyMap<string, readonly Builtin[]> {
  if (rowsByName) return rowsByName;
  rowsByName = new Map();
  for (const row of [...builtins, ...ownRows()]) {
    const name = scriptNameOf(row);
    if (name === undefined) continue;
    const others = rowsByName.get(name) ?? [];
    const rows = row.dialect ? [row, ...others] : [...others, row];
    const own = rows.filter(({ javascript }) => javascript === "only");
    rowsByName.set(name, own.length > 0 ? own : rows);
  }
  return rowsByName;
}

let namesByNamespace: Map<string, string[]> | undefined;

/** The names in `xdmp`, `cts` and the others. */
export function scriptNamespaces(): ReadonlyMap<string, readonly string[]> {
  if (namesByNamespace) return namesByNamespace;
  namesByNamespace = new Map();
  for (const name of scriptRows().keys()) {
    const [prefix, local] = name.split(".");
    if (!namesByNamespace.get(prefix)?.push(local)) namesByNamespace.set(prefix, [local]);
  }
  return namesByNamespace;
}
