import { DOCUMENT, ELEMENT, TEXT } from "../../../src/model/nodes/kinds.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import { attributesOf, isSignificantText, nameOf } from "../../../src/pipeline/trees.ts";

/** The same text for nodes that are deep-equal, and so without prefixes, comments or processing instructions. */
export function canonical(node: XNode, ignoresWhitespace: boolean): string {
  if (node.kind === TEXT)
    return ignoresWhitespace && !isSignificantText(node) ? "" : JSON.stringify(node.stringValue());
  const content = node
    .children()
    .map((child) => canonical(child, ignoresWhitespace))
    .join("");
  if (node.kind !== ELEMENT) return node.kind === DOCUMENT ? content : "";
  const attributes = attributesOf(node).map(
    ({ name, value }) => ` ${name.clarkName}=${JSON.stringify(value)}`,
  );
  return `<${nameOf(node).clarkName}${attributes.sort().join("")}>${content}</>`;
}
