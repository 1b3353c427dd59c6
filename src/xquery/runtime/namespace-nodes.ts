// Inherited bindings have no rows, so the nodes of the namespace axis are in a table of their own.
import { EMPTY, type Sequence } from "../../model/item.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";

const owners = new WeakMap<NodeTable, XNode>();
/** By the element's table and row, so that the nodes keep their identity. */
const made = new WeakMap<NodeTable, Map<number, Sequence>>();

export function namespaceNodes(table: NodeTable, row: number): Sequence {
  if (table.kind(row) !== ELEMENT) return EMPTY;
  const byRow = made.get(table) ?? new Map<number, Sequence>();
  const nodes = byRow.get(row) ?? makeNodes(new XNode(table, row));
  made.set(table, byRow.set(row, nodes));
  return nodes;
}

/** The nodes on an axis that leads up, from a node that may be one of `namespaceNodes`. */
export function nodesAbove(axis: string, table: NodeTable, row: number): XNode[] {
  const origin = new XNode(table, row);
  const nodes = axis === "ancestor-or-self" ? [origin] : [];
  for (
    let node = owners.get(table) ?? origin.parent();
    node;
    node = axis === "parent" ? undefined : node.parent()
  )
    nodes.push(node);
  return nodes;
}

function makeNodes(element: XNode): Sequence {
  const builder = new TreeBuilder();
  builder.namespace("xml", XML_NAMESPACE);
  for (const [prefix, uri] of inScopeNamespaces(element.table, element.row)) builder.namespace(prefix, uri);
  owners.set(builder.table, element);
  return Array.from({ length: builder.table.rowCount }, (_, index) => new XNode(builder.table, index));
}
