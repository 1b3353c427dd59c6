import { KIND_NAMES, OBJECT, PROCESSING_INSTRUCTION } from "../model/nodes/kinds.ts";
import { localOf, NO_NAME } from "../model/nodes/names.ts";
import type { XNode } from "../model/nodes/node.ts";
import { stringLiteral } from "../model/string-literal.ts";

/** The node's ancestors, from the root down, and then the node. */
export function lineageOf(node: XNode): XNode[] {
  const lineage: XNode[] = [];
  for (let step: XNode | undefined = node; step !== undefined; step = step.parent()) lineage.push(step);
  return lineage.reverse();
}

/** Where a child stands, from 1, among the children of its kind and name, and how many there are. */
export function rankOf({ table, row }: XNode): { position: number; count: number } {
  const parent = table.parent(row);
  if (parent < 0) return { position: 1, count: 1 };
  let position = 0;
  let count = 0;
  for (let child = table.firstChild(parent); child < table.end(parent); child = table.end(child)) {
    if (table.tags[child] === table.tags[row]) count++;
    if (child === row) position = count;
  }
  return { position, count };
}

/** The test, such as comment() or array-node("k"), that selects a child other than an element. */
export function kindTestOf({ kind, name }: XNode): string {
  const test = kind >= OBJECT ? `${KIND_NAMES[kind]}-node` : KIND_NAMES[kind];
  if (name === NO_NAME) return `${test}()`;
  return `${test}(${kind === PROCESSING_INSTRUCTION ? localOf(name) : stringLiteral(localOf(name))})`;
}
