import type { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";

/** Up to this many rows, walking them again is cheaper than keeping the result. */
const SMALL_SUBTREE = 64;

/** Keeps what is worked out for a large node, so that a loop over `node.childNodes[i]` is not quadratic. */
export class NodeMemo<Value> {
  private readonly tables = new WeakMap<NodeTable, Map<number, Value>>();

  get(node: XNode, compute: (node: XNode) => Value): Value {
    const { table, row } = node;
    if (table.sizes[row] <= SMALL_SUBTREE) return compute(node);
    const rows = this.tables.get(table) ?? new Map<number, Value>();
    const value = rows.get(row) ?? compute(node);
    this.tables.set(table, rows.set(row, value));
    return value;
  }
}
