// A document's properties are stored as the text of one prop:properties element, and parsed when asked for.
import { parseDocument } from "../formats/parse.ts";
import { serializeNode } from "../formats/serialize/node.ts";
import { PROPERTY_NAMESPACE } from "../model/namespaces.ts";
import { applyEdits } from "../model/nodes/apply-edits.ts";
import { TreeBuilder } from "../model/nodes/builder.ts";
import { childElements } from "../model/nodes/children.ts";
import type { TreeEdits } from "../model/nodes/edits.ts";
import { ELEMENT } from "../model/nodes/kinds.ts";
import { nameId, prefixId } from "../model/nodes/names.ts";
import { XNode } from "../model/nodes/node.ts";
import type { TreeOrigin } from "../model/nodes/table.ts";
import type { StoredDocument } from "./stored-block.ts";

/** Leads from a node of a properties document to the document it describes. */
export class PropertiesOrigin implements TreeOrigin {
  readonly document: StoredDocument;

  constructor(document: StoredDocument) {
    this.document = document;
  }

  documentUri(): string {
    return this.document.uri;
  }

  baseUri(): string {
    return this.document.uri;
  }
}

export function propertiesDocument(document: StoredDocument): XNode | undefined {
  const { properties } = document.metadata;
  if (properties === undefined) return undefined;
  const node = parseDocument(properties, "xml");
  node.table.origin = new PropertiesOrigin(document);
  return node;
}

export function propertyElements(properties: string | undefined): XNode[] {
  return properties === undefined ? [] : elementsIn(parseDocument(properties, "xml"));
}

export function serializeProperties(elements: readonly XNode[]): string | undefined {
  if (elements.length === 0) return undefined;
  const builder = new TreeBuilder();
  builder.open(ELEMENT, nameId(PROPERTY_NAMESPACE, "properties"), prefixId("prop"));
  for (const { table, row } of elements) builder.copy(table, row);
  const text = serializeNode(new XNode(builder.table, builder.close()));
  // Text that came from JSON can hold characters that XML cannot. Refuse now what could not be read back.
  parseDocument(text, "xml");
  return text;
}

export function editedProperties(edits: TreeEdits): string | undefined {
  const builder = new TreeBuilder();
  applyEdits(edits, builder);
  return serializeProperties(elementsIn(new XNode(builder.table, 0)));
}

export function elementsIn(propertiesDocument: XNode): XNode[] {
  return propertiesDocument.children().flatMap(childElements);
}
