import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { buildDocumentNode } from "../../model/nodes/build.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ATTRIBUTE, ELEMENT, NAMESPACE, tagOf } from "../../model/nodes/kinds.ts";
import { localOf, nameId, NO_PREFIX, prefixId } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";

/** Gives a document that was just parsed a default namespace and an xml:lang, where it states none. */
export function withDefaults(document: XNode, namespace: string, language: string | undefined): XNode {
  if (namespace !== "") moveIntoNamespace(document, namespace);
  if (language === undefined) return document;
  return buildDocumentNode((builder) => {
    for (const child of document.children()) copyWithLanguage(builder, child, language);
  });
}

function moveIntoNamespace(parent: XNode, namespace: string): void {
  const { table } = parent;
  for (const { row, kind, name } of parent.children()) {
    if (kind !== ELEMENT) continue;
    const attached = table.tags.subarray(row + 1, table.firstChild(row));
    if (attached.includes(tagOf(NAMESPACE, nameId("", "")))) continue;
    if (table.prefix(row) === NO_PREFIX) table.tags[row] = tagOf(ELEMENT, nameId(namespace, localOf(name)));
    moveIntoNamespace(new XNode(table, row), namespace);
  }
}

function copyWithLanguage(builder: TreeBuilder, node: XNode, language: string): void {
  const { table, row, kind, name } = node;
  if (kind !== ELEMENT || node.attributeValue(XML_NAMESPACE, "lang") !== undefined)
    return builder.copy(table, row);
  builder.open(ELEMENT, name, table.prefix(row));
  builder.copyRows(table, row + 1, table.firstChild(row));
  builder.leaf(ATTRIBUTE, nameId(XML_NAMESPACE, "lang"), language, prefixId("xml"));
  builder.copyRows(table, table.firstChild(row), table.end(row));
  builder.close();
}
