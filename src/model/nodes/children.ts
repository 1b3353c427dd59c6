import { ELEMENT } from "./kinds.ts";
import type { XNode } from "./node.ts";

export function childElements(parent: XNode): XNode[] {
  return parent.children().filter(({ kind }) => kind === ELEMENT);
}
