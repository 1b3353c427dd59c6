import { isNCName, trimWhitespace } from "../../model/atomic/lexical.ts";
import { CoppiceError } from "../../model/errors.ts";
import { ATTRIBUTE, DOCUMENT } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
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
    run: (_, ids: readonly string[], node: XNode) => {
      const wanted = new Set(ids.map(trimWhitespace).filter(isNCName));
      return attributesOfType(node, ["IDREF", "IDREFS"]).filter((attribute) =>
        tokensOf(attribute.stringValue()).some((id) => wanted.has(id)),
      );
    },
  }),
];

function elementsWithIds(ids: readonly string[], node: XNode): XNode[] {
  const wanted = new Set(ids.flatMap(tokensOf).filter(isNCName));
  const elements = attributesOfType(node, ["ID"])
    .filter((attribute) => wanted.delete(trimWhitespace(attribute.stringValue())))
    .map(({ table, row }) => table.parent(row));
  return [...new Set(elements)].map((row) => new XNode(node.table, row));
}

function attributesOfType(node: XNode, types: readonly string[]): XNode[] {
  const { table, row: root, kind } = node.root();
  if (kind !== DOCUMENT)
    throw new CoppiceError("FODC0001", "IDs can be looked up only within a document node");
  const attributes: XNode[] = [];
  for (let row = root; row < table.end(root); row++) {
    if (table.kind(row) === ATTRIBUTE) attributes.push(new XNode(table, row));
  }
  return attributes.filter((attribute) => types.includes(declaredType(attribute)));
}

function declaredType(attribute: XNode): string {
  const { table, row } = attribute;
  const name = lexicalName(attribute);
  if (name === "xml:id") return "ID";
  return table.attributeTypes?.get(`${lexicalName(new XNode(table, table.parent(row)))} ${name}`) ?? "CDATA";
}
