import { parseXmlFragment } from "../../../src/formats/parse.ts";
import { ATTRIBUTE, ELEMENT } from "../../../src/model/nodes/kinds.ts";
import { localOf, namespaceOf, prefixText } from "../../../src/model/nodes/names.ts";
import { inScopeNamespaces } from "../../../src/model/nodes/namespaces.ts";
import { XNode } from "../../../src/model/nodes/node.ts";

/** A text that two XML fragments share just when their canonical forms are the same. */
export function canonicalKey(xml: string, ignorePrefixes: boolean): string {
  const describe = (node: XNode): unknown[] => {
    const { table, row, kind, name } = node;
    const label = [kind, namespaceOf(name), localOf(name), ignorePrefixes || prefixText(table.prefix(row))];
    if (kind !== ELEMENT) return [label, node.stringValue()];
    const attributes = [];
    for (let next = row + 1, end = table.firstChild(row); next < end; next++) {
      if (table.kind(next) === ATTRIBUTE) attributes.push(describe(new XNode(table, next)));
    }
    const namespaces = ignorePrefixes ? [] : [...inScopeNamespaces(table, row)];
    return [label, namespaces.sort(), attributes.sort(), node.children().map(describe)];
  };
  return JSON.stringify(parseXmlFragment(xml).children().map(describe));
}
