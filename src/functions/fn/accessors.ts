import { AnyUri } from "../../model/atomic/strings.ts";
import { atomize, stringOf } from "../../model/atomize.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { DOCUMENT, ELEMENT, NAMESPACE } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import { lexicalName, nodeName } from "../node-names.ts";
import { lineageOf } from "../node-path.ts";

export const accessorFunctions = [
  builtin({
    signature: "fn:string($item as item()?) as xs:string",
    focus: ".",
    effects: [],
    doc: 'Returns the text of a node or the canonical form of a value, and "" for nothing.',
    run: (_, item?: Item) => (item === undefined ? "" : stringOf(item)),
  }),
  builtin({
    signature: "fn:data($items as item()*) as xs:anyAtomicType*",
    focus: ".",
    effects: [],
    doc: "Replaces each node by its value, and each array by the values of its members.",
    run: (_, items: Sequence) => atomize(items),
  }),
  builtin({
    signature: "fn:node-name($node as node()?) as xs:QName?",
    focus: ".",
    effects: [],
    doc: "Returns the node's name, if it has one. That of a JSON value is its key.",
    run: (_, node?: XNode) => node && nodeName(node),
  }),
  builtin({
    signature: "fn:name($node as node()?) as xs:string",
    focus: ".",
    effects: [],
    doc: 'Returns the node\'s name with its prefix, or "" if it has no name.',
    run: (_, node?: XNode) => (node === undefined ? "" : lexicalName(node)),
  }),
  builtin({
    signature: "fn:local-name($node as node()?) as xs:string",
    focus: ".",
    effects: [],
    doc: 'Returns the node\'s name without its prefix, or "" if it has no name.',
    run: (_, node?: XNode) => localOf(node?.name ?? NO_NAME),
  }),
  builtin({
    signature: "fn:namespace-uri($node as node()?) as xs:anyURI",
    focus: ".",
    effects: [],
    doc: "Returns the namespace of the node's name, which is empty if it is in none.",
    run: (_, node?: XNode) => new AnyUri(namespaceOf(node?.name ?? NO_NAME)),
  }),
  builtin({
    signature: "fn:nilled($node as node()?) as xs:boolean?",
    focus: ".",
    effects: [],
    doc: "Returns false for an element, since none is validated against a schema, and nothing for other nodes.",
    run: (_, node?: XNode) => (node?.kind === ELEMENT ? false : undefined),
  }),
  builtin({
    signature: "fn:base-uri($node as node()?) as xs:anyURI?",
    focus: ".",
    effects: [],
    doc: "Returns the URI of the node's document, as changed by xml:base on the node and its ancestors.",
    run: (_, node?: XNode) => optionalUri(node && baseUri(node)),
  }),
  builtin({
    signature: "fn:document-uri($node as node()?) as xs:anyURI?",
    focus: ".",
    effects: [],
    doc: "Returns the URI of a stored document node, and nothing for other nodes.",
    run: (_, node?: XNode) =>
      node?.kind === DOCUMENT ? optionalUri(node.table.origin?.documentUri(node.row)) : undefined,
  }),
];

function optionalUri(uri: string | undefined): AnyUri | undefined {
  return uri === undefined ? undefined : new AnyUri(uri);
}

export function baseUri(node: XNode): string | undefined {
  const root = node.root();
  if (node.kind === NAMESPACE || (root.kind !== DOCUMENT && root.kind !== ELEMENT)) return undefined;
  const { origin, prefixes } = node.table;
  // A table with no prefixes has no xml:base.
  const lineage = prefixes.length > 0 || origin?.elementBaseUris?.size ? lineageOf(node) : [];
  return lineage.reduce((base, ancestor) => {
    const reference = ancestor.attributeValue(XML_NAMESPACE, "base");
    if (reference !== undefined) return resolveUri(reference, base);
    return origin?.elementBaseUris?.get(ancestor.row) ?? base;
  }, origin?.baseUri(root.row));
}
