import { buildNode } from "./build.ts";
import type { TreeBuilder } from "./builder.ts";
import { ATTRIBUTE, ELEMENT } from "./kinds.ts";
import { nameId, prefixId } from "./names.ts";
import type { XNode } from "./node.ts";

/** An element that holds either text or other elements. Its attributes are in no namespace. */
export type Outline = readonly [
  name: string,
  content: string | readonly Outline[],
  attributes?: Readonly<Record<string, string | number>>,
];

/** All its elements are in one namespace. */
export function elementOf(outline: Outline, namespace: string, prefix: string = ""): XNode {
  return buildNode((builder) => appendOutline(builder, outline, namespace, prefix));
}

export function appendOutline(
  builder: TreeBuilder,
  outline: Outline,
  namespace: string,
  prefix: string = "",
): void {
  const [name, content, attributes = {}] = outline;
  builder.open(ELEMENT, nameId(namespace, name), prefixId(prefix));
  for (const [local, value] of Object.entries(attributes))
    builder.leaf(ATTRIBUTE, nameId("", local), String(value));
  if (typeof content === "string") builder.text(content);
  else for (const child of content) appendOutline(builder, child, namespace, prefix);
  builder.close();
}
