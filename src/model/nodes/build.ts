import { TreeBuilder } from "./builder.ts";
import { BINARY, DOCUMENT } from "./kinds.ts";
import { XNode } from "./node.ts";

/** The tree that `build` appends, in a table of its own. */
export function buildNode(build: (builder: TreeBuilder) => void): XNode {
  const builder = new TreeBuilder();
  build(builder);
  return new XNode(builder.table, 0);
}

/** A document node whose children `build` appends. */
export function buildDocumentNode(build: (builder: TreeBuilder) => void): XNode {
  return buildNode((builder) => {
    builder.open(DOCUMENT);
    build(builder);
    builder.close();
  });
}

export function binaryNode(bytes: Uint8Array): XNode {
  return buildNode((builder) => {
    builder.add(BINARY);
    builder.appendBytes(bytes, 0, bytes.length);
  });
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
