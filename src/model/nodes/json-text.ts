import { ARRAY, NULL, OBJECT, TEXT } from "./kinds.ts";
import { localOf } from "./names.ts";
import type { NodeTable } from "./table.ts";

const LARGE_ROWS = 1000;

/** A JSON node as compact JSON. */
export function jsonText(table: NodeTable, row: number): string {
  const kind = table.kind(row);
  if (kind === TEXT) return JSON.stringify(table.value(row));
  if (kind === NULL) return "null";
  if (kind !== OBJECT && kind !== ARRAY) return table.value(row);

  let members = "";
  for (let child = row + 1; child < table.end(row); child = table.end(child)) {
    const comma = child > row + 1 ? "," : "";
    const key = kind === OBJECT ? `${JSON.stringify(localOf(table.name(child)))}:` : "";
    const value = jsonText(table, child);
    // `+` keeps every piece alive, which in a large text costs more than a copy of each small member.
    const isCopied = table.sizes[row] > LARGE_ROWS && table.sizes[child] <= LARGE_ROWS;
    members += isCopied ? [comma, key, value].join("") : comma + key + value;
  }
  return kind === OBJECT ? `{${members}}` : `[${members}]`;
}
