import type { BuiltinEntry } from "../../xquery/function-table.ts";

const LISTS = new Set(["options", "vars", "permissions", "documents"]);

/** Where a function takes any data, as xdmp.toJSON does, an array is one item. Elsewhere it is a list. */
export function spreadsArrays(entry: BuiltinEntry, index: number): boolean {
  if (entry.parameter(index).item.kind !== "item") return true;
  const { label } = entry;
  const takesData = (label.startsWith("xdmp:") || label.startsWith("fn:")) && label !== "fn:error";
  return !takesData || LISTS.has(entry.parameterNames[index]);
}
