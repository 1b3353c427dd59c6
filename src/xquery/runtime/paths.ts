import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { isNameTestable } from "../../model/nodes/axes.ts";
import { DOCUMENT } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import { compareNodes, XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { describeItem } from "../../model/types/describe.ts";
import { fail } from "./errors.ts";

export function requireNode(item: Item, code: string): XNode {
  return isNode(item) ? item : fail(code, `A path step needs a node, but got ${describeItem(item)}`);
}

export function documentRoot(table: NodeTable, row: number): number {
  const root = table.root(row);
  return table.kind(root) === DOCUMENT
    ? root
    : fail("XPDY0050", "The root of the context node is not a document");
}

/** A name test with a wildcard, on an axis that selects elements. */
export function matchesWildcard(table: NodeTable, row: number, namespace?: string, local?: string): boolean {
  return isNameTestable(table, row) && hasName(table, row, namespace, local);
}

export function hasName(table: NodeTable, row: number, namespace?: string, local?: string): boolean {
  const name = table.name(row);
  return (
    (namespace === undefined || namespaceOf(name) === namespace) &&
    (local === undefined || localOf(name) === local)
  );
}

/** Sorted and without duplicates. */
export function inDocumentOrder(nodes: readonly XNode[]): readonly XNode[] {
  const isAfterPrevious = (node: XNode, index: number, all: readonly XNode[]): boolean =>
    index === 0 || compareNodes(all[index - 1], node) < 0;
  return nodes.every(isAfterPrevious) ? nodes : nodes.toSorted(compareNodes).filter(isAfterPrevious);
}

/** The value of a path whose last step may give nodes or other items. */
export function pathResult(items: Sequence): Sequence {
  if (items.every(isNode)) return inDocumentOrder(items);
  return items.some(isNode)
    ? fail("XPTY0018", "The last step of a path gives both nodes and other items")
    : items;
}

export function union(left: readonly XNode[], right: readonly XNode[]): readonly XNode[] {
  return inDocumentOrder(left.concat(right));
}

export function intersect(left: readonly XNode[], right: readonly XNode[]): readonly XNode[] {
  return selectByMembership(left, right, true);
}

export function except(left: readonly XNode[], right: readonly XNode[]): readonly XNode[] {
  return selectByMembership(left, right, false);
}

function selectByMembership(
  nodes: readonly XNode[],
  set: readonly XNode[],
  wanted: boolean,
): readonly XNode[] {
  const members = inDocumentOrder(set);
  let next = 0;
  return inDocumentOrder(nodes).filter((node) => {
    while (next < members.length && compareNodes(members[next], node) < 0) next++;
    return (next < members.length && compareNodes(members[next], node) === 0) === wanted;
  });
}
