import { TreeBuilder } from "./builder.ts";
import { ELEMENT } from "./kinds.ts";
import { nameId, prefixId } from "./names.ts";
import { XNode } from "./node.ts";

/** An element that holds either text or other elements. */
export type Outline = readonly [name: string, content: string | readonly Outline[]];

/** All its elements are in one namespace. */
export function elementOf(outline: Outline, namespace: string, prefix: string = ""): XNode {
  const builder = new TreeBuilder();
  const write = ([name, content]: Outline): number => {
    builder.open(ELEMENT, nameId(namespace, name), prefixId(prefix));
    if (typeof content === "string") builder.text(content);
    else content.forEach(write);
    return builder.close();
  };
  const row = write(outline);
  return new XNode(builder.table, row);
}
