import type { XNode } from "./node.ts";
import type { NodeTable } from "./table.ts";

/** Up to this many rows, walking them again is cheaper than keeping the result. */
const SMALL_SUBTREE = 64;

/** For each table and function, the results by row. */
const results = new WeakMap<NodeTable, WeakMap<object, Map<number, unknown>>>();

/** The same function, keeping each node's result for as long as it and the table live. Finished rows never change. */
export function rememberedByNode<Value>(compute: (node: XNode) => Value): (node: XNode) => Value {
  return (node) => {
    const ofTable = results.get(node.table) ?? new WeakMap<object, Map<number, unknown>>();
    const byRow = ofTable.get(compute) ?? new Map<number, unknown>();
    if (!byRow.has(node.row))
      results.set(node.table, ofTable.set(compute, byRow.set(node.row, compute(node))));
    return byRow.get(node.row) as Value;
  };
}

/** Likewise, but only for a large node, so that a loop that asks about it for each child is not quadratic. */
export function rememberedIfLarge<Value>(compute: (node: XNode) => Value): (node: XNode) => Value {
  const remembered = rememberedByNode(compute);
  return (node) => (node.table.sizes[node.row] > SMALL_SUBTREE ? remembered(node) : compute(node));
}

/** For a table whose rows are about to be used again. */
export function forgetResults(table: NodeTable): void {
  results.delete(table);
}
