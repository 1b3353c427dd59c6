import { TreeBuilder } from "../model/nodes/builder.ts";
import { XNode } from "../model/nodes/node.ts";

/** The tree that `build` appends, in a table of its own. */
export function buildNode(build: (builder: TreeBuilder) => void): XNode {
  const builder = new TreeBuilder();
  build(builder);
  return new XNode(builder.table, 0);
}

/** Gives a base URI to a tree that has its table to itself. */
export function withBaseUri(
  root: XNode,
  baseUri: string | undefined,
  elementBaseUris?: ReadonlyMap<number, string>,
): XNode {
  root.table.origin = { documentUri: () => undefined, baseUri: () => baseUri, elementBaseUris };
  return root;
}
