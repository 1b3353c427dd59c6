import { QName } from "../model/atomic/qname.ts";
import { NAMESPACE } from "../model/nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME, prefixText } from "../model/nodes/names.ts";
import type { XNode } from "../model/nodes/node.ts";

export function nodeName({ table, row, kind, name }: XNode): QName | undefined {
  if (name === NO_NAME || (kind === NAMESPACE && localOf(name) === "")) return undefined;
  return new QName(namespaceOf(name), localOf(name), prefixText(table.prefix(row)));
}

/** The name as it is written, with its prefix; empty if there is none. */
export function lexicalName({ table, row, name }: XNode): string {
  const prefix = prefixText(table.prefix(row));
  return prefix === "" ? localOf(name) : `${prefix}:${localOf(name)}`;
}
