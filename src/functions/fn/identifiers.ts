import { isNCName, trimWhitespace } from "../../model/atomic/lexical.ts";
import { CoppiceError } from "../../model/errors.ts";
import { addToGroup } from "../../model/grouping.ts";
import { ATTRIBUTE, DOCUMENT } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import { rememberedByNode } from "../../model/nodes/remembered-by-node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { lexicalName } from "../node-names.ts";
import { tokensOf } from "../text.ts";

export const identifierFunctions = [
  builtin({
    signature: "fn:id($ids as xs:string*, $node as node()) as element()*",
    focus: ".",
    effects: [],
    doc: "Finds the elements of the node's document that have one of $ids in xml:id or an ID attribute.",
    run: (_, ids: readonly string[], node: XNode) => elementsWithIds(ids, node),
  }),
  builtin({
    signature: "fn:element-with-id($ids as xs:string*, $node as node()) as element()*",
    focus: ".",
    effects: [],
    doc: "The same as fn:id, from which it differs only for documents validated against a schema.",
    run: (_, ids: readonly string[], node: XNode) => elementsWithIds(ids, node),
  }),
  builtin({
    signature: "fn:idref($ids as xs:string*, $node as node()) as node()*",
    focus: ".",
    effects: [],
    doc: "Finds the IDREF and IDREFS attributes that refer to one of $ids. Stored documents keep no DTD.",
    run: (_, ids: readonly string[], node: XNode) =>
      nodesAt(
        node,
        ids.map(trimWhitespace).filter(isNCName),
        (id, { references }) => references.get(id) ?? [],
      ),
  }),
];

function elementsWithIds(ids: readonly string[], node: XNode): XNode[] {
  return nodesAt(node, ids.flatMap(tokensOf).filter(isNCName), (id, { elements }) => elements.get(id) ?? []);
}

/** Rows of a document, by ID. */
interface Identifiers {
  /** The first element that has it. */
  readonly elements: Map<string, number>;
  /** The attributes that refer to it. */
  readonly references: Map<string, number[]>;
}

function nodesAt(
  node: XNode,
  ids: readonly string[],
  rowsOf: (id: string, all: Identifiers) => number | number[],
): XNode[] {
  const all = identifiersIn(node.root());
  const rows = new Set(ids.flatMap((id) => rowsOf(id, all)));
  return [...rows].sort((a, b) => a - b).map((row) => new XNode(node.table, row));
}

const identifiersIn = rememberedByNode(({ table, row: root, kind }): Identifiers => {
  if (kind !== DOCUMENT)
    throw new CoppiceError("FODC0001", "IDs can be looked up only within a document node");
  const all: Identifiers = { elements: new Map(), references: new Map() };
  for (let row = root; row < table.end(root); row++) {
    const type = table.kind(row) === ATTRIBUTE ? declaredType(new XNode(table, row)) : undefined;
    if (type === "ID") {
      const id = trimWhitespace(table.value(row));
      if (!all.elements.has(id)) all.elements.set(id, table.parent(row));
    } else if (type === "IDREF" || type === "IDREFS") {
      for (const id of tokensOf(table.value(row))) addToGroup(all.references, id, row);
    }
  }
  return all;
});

function declaredType(attribute: XNode): string {
  const { table, row } = attribute;
  const name = lexicalName(attribute);
  if (name === "xml:id") return "ID";
  return table.attributeTypes?.get(`${lexicalName(new XNode(table, table.parent(row)))} ${name}`) ?? "CDATA";
}
