import { ARRAY, NULL, OBJECT, TEXT } from "./kinds.ts";
import { localOf } from "./names.ts";
import type { NodeTable } from "./table.ts";

/** A JSON node as compact JSON. */
export function jsonText(table: NodeTable, row: number): string {
  const kind = table.kind(row);
  if (kind === TEXT) return JSON.stringify(table.value(row));
  if (kind === NULL) return "null";
  if (kind !== OBJECT && kind !== ARRAY) return table.value(row);

  let members = "";
  for (let child = row + 1; child < table.end(row); child = table.end(child)) {
    if (child > row + 1) members += ",";
    if (kind === OBJECT) members += `${JSON.stringify(localOf(table.name(child)))}:`;
    members += jsonText(table, child);
  }
  return kind === OBJECT ? `{${members}}` : `[${members}]`;
}
