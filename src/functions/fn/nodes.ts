import { FN_NAMESPACE, XML_NAMESPACE } from "../../model/namespaces.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import { compareNodes, type XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { kindTestOf, lineageOf, rankOf } from "../node-path.ts";

export const nodeFunctions = [
  builtin({
    signature: "fn:root($node as node()?) as node()?",
    focus: ".",
    effects: [],
    doc: "Returns the top of the node's tree, which need not be a document node.",
    run: (_, node?: XNode) => node?.root(),
  }),
  builtin({
    signature: "fn:has-children($node as node()?) as xs:boolean",
    focus: ".",
    effects: [],
    doc: "Tells whether the node has a child. Attributes do not count.",
    run: (_, node?: XNode) =>
      node !== undefined && node.table.firstChild(node.row) < node.table.end(node.row),
  }),
  builtin({
    signature: "fn:lang($language as xs:string?, $node as node()) as xs:boolean",
    focus: ".",
    effects: [],
    doc: "Tells whether the nearest xml:lang is $language or a variety of it, in any case.",
    run: (_, language: string = "", node: XNode) => {
      const actual = languageOf(node);
      return actual !== undefined && `${actual}-`.toLowerCase().startsWith(`${language}-`.toLowerCase());
    },
  }),
  builtin({
    signature: "fn:path($node as node()?) as xs:string?",
    focus: ".",
    effects: [],
    doc: "Returns an XPath from the root to the node, with namespaces written out.",
    run: (_, node?: XNode) => node && pathOf(node),
  }),
  builtin({
    signature: "fn:generate-id($node as node()?) as xs:string",
    focus: ".",
    effects: [],
    doc: "Returns a name that no other node has in this query.",
    run: (_, node?: XNode) => (node === undefined ? "" : identityOf(node)),
  }),
  builtin({
    signature: "fn:innermost($nodes as node()*) as node()*",
    effects: [],
    doc: "Keeps the nodes that contain none of the others, in document order.",
    run: (_, nodes: readonly XNode[]) =>
      nodes.toSorted(compareNodes).filter((node, index, sorted) => !encloses(node, sorted.at(index + 1))),
  }),
  builtin({
    signature: "fn:outermost($nodes as node()*) as node()*",
    effects: [],
    doc: "Keeps the nodes that are inside none of the others, in document order.",
    run: (_, nodes: readonly XNode[]) => {
      const kept: XNode[] = [];
      for (const node of nodes.toSorted(compareNodes)) if (!encloses(kept.at(-1), node)) kept.push(node);
      return kept;
    },
  }),
  builtin({
    signature: "fn:distinct-nodes($nodes as node()*) as node()*",
    dialect: "1.0-ml",
    effects: [],
    doc: "Keeps the first occurrence of each node, in order.",
    run: (_, nodes: readonly XNode[]) => [...new Map(nodes.map((node) => [identityOf(node), node])).values()],
  }),
];

function identityOf({ table, row }: XNode): string {
  return `t${String(table.order).replace("-", "n").replace(".", "p")}r${row}`;
}

/** Whether `inner` is `outer` or lies within it. */
function encloses(outer: XNode | undefined, inner: XNode | undefined): boolean {
  if (outer === undefined || inner?.table.order !== outer.table.order) return false;
  return inner.row >= outer.row && inner.row < outer.table.end(outer.row);
}

function languageOf(node: XNode): string | undefined {
  return lineageOf(node)
    .map((ancestor) => ancestor.attributeValue(XML_NAMESPACE, "lang"))
    .findLast((language) => language !== undefined);
}

function pathOf(node: XNode): string {
  const [root, ...below] = lineageOf(node);
  const steps = below.map((step) => `/${stepTo(step)}`).join("");
  return root.kind === DOCUMENT ? steps || "/" : `Q{${FN_NAMESPACE}}root()${steps}`;
}

function stepTo(node: XNode): string {
  const [namespace, local] = [namespaceOf(node.name), localOf(node.name)];
  switch (node.kind) {
    case ATTRIBUTE:
      return namespace === "" ? `@${local}` : `@Q{${namespace}}${local}`;
    case NAMESPACE:
      return `namespace::${local || `*[Q{${FN_NAMESPACE}}local-name()=""]`}`;
    case ELEMENT:
      return `Q{${namespace}}${local}[${rankOf(node).position}]`;
    default:
      return `${kindTestOf(node)}[${rankOf(node).position}]`;
  }
}
