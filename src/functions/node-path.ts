import { lastAtMost } from "../index/sorted.ts";
import { addToGroup } from "../model/grouping.ts";
import { KIND_NAMES, OBJECT, PROCESSING_INSTRUCTION } from "../model/nodes/kinds.ts";
import { localOf, NO_NAME } from "../model/nodes/names.ts";
import type { XNode } from "../model/nodes/node.ts";
import { rememberedIfLarge } from "../model/nodes/remembered-by-node.ts";
import { stringLiteral } from "../model/string-literal.ts";

const rememberedChildren = rememberedIfLarge(childrenByTag);

/** The node's ancestors, from the root down, and then the node. */
export function lineageOf(node: XNode): XNode[] {
  const lineage: XNode[] = [];
  for (let step: XNode | undefined = node; step !== undefined; step = step.parent()) lineage.push(step);
  return lineage.reverse();
}

/** Where a child stands, from 1, among the children of its kind and name, and how many there are. */
export function rankOf(node: XNode): { position: number; count: number } {
  const parent = node.parent();
  if (parent === undefined) return { position: 1, count: 1 };
  const alike = rememberedChildren(parent).get(node.table.tags[node.row]) ?? [];
  return { position: lastAtMost(alike, node.row) + 1, count: alike.length };
}

function childrenByTag({ table, row }: XNode): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let child = table.firstChild(row); child < table.end(row); child = table.end(child))
    addToGroup(groups, table.tags[child], child);
  return groups;
}

/** The test, such as comment() or array-node("k"), that selects a child other than an element. */
export function kindTestOf({ kind, name }: XNode): string {
  const test = kind >= OBJECT ? `${KIND_NAMES[kind]}-node` : KIND_NAMES[kind];
  if (name === NO_NAME) return `${test}()`;
  return `${test}(${kind === PROCESSING_INSTRUCTION ? localOf(name) : stringLiteral(localOf(name))})`;
}
