import { ELEMENT } from "./kinds.ts";
import { XNode } from "./node.ts";

export function childElements(parent: XNode): XNode[] {
  return parent.children().filter(({ kind }) => kind === ELEMENT);
}

/** In document order. */
export function descendantElements({ table, row }: XNode): XNode[] {
  const elements: XNode[] = [];
  for (let next = row + 1; next < table.end(row); next++) {
    if (table.kind(next) === ELEMENT) elements.push(new XNode(table, next));
  }
  return elements;
}
