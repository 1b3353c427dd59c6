import type { XNode } from "./node.ts";
import type { NodeTable } from "./table.ts";

/** For each table and function, the results by row. */
const results = new WeakMap<NodeTable, Map<unknown, Map<number, unknown>>>();

/** The same function, keeping each node's result for as long as its table lives. Finished rows never change. */
export function rememberedByNode<Value extends object>(
  compute: (node: XNode) => Value,
): (node: XNode) => Value {
  return (node) => {
    const ofTable = results.get(node.table) ?? new Map<unknown, Map<number, unknown>>();
    const byRow = ofTable.get(compute) ?? new Map<number, unknown>();
    if (!byRow.has(node.row))
      results.set(node.table, ofTable.set(compute, byRow.set(node.row, compute(node))));
    return byRow.get(node.row) as Value;
  };
}

/** For a table whose rows are about to be used again. */
export function forgetResults(table: NodeTable): void {
  results.delete(table);
}
