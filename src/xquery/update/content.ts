// The nodes that updates bring with them.
import { flatten } from "../../model/array.ts";
import { isAttribute, isNode, type Item, type Sequence } from "../../model/item.ts";
import { DOCUMENT, ELEMENT, isJsonContainer } from "../../model/nodes/kinds.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { describeItem, describeSequence } from "../../model/types/describe.ts";
import type { CallContext } from "../context.ts";
import { Arena } from "../runtime/arena.ts";
import { fail } from "../runtime/errors.ts";
import type { NodeWriter } from "../runtime/node-writer.ts";

const arenas = new WeakMap<CallContext, Arena>();

export function arenaOf(context: CallContext): Arena {
  let arena = arenas.get(context);
  if (!arena) arenas.set(context, (arena = new Arena(context.baseUri)));
  return arena;
}

/** What the items become in `container`, by the rules of a constructor. `code` is for an attribute that comes late. */
export function contentOf(
  context: CallContext,
  source: Sequence,
  container: XNode,
  code: string,
): { attributes: readonly XNode[]; children: readonly XNode[] } {
  if (isJsonContainer(container.kind)) return { attributes: [], children: source.map(requireJsonNode) };
  const items = flatten(source);
  const attributes = items.filter(isAttribute);
  const others = items.slice(attributes.length);
  if (others.some(isAttribute)) fail(code, "An attribute cannot follow other content");
  const write = (writer: NodeWriter): void => others.forEach((item) => writer.addItem(item, context));
  // Without inheritance, the new children must undeclare what is in scope around them.
  return {
    attributes,
    children: writeChildren(context, context.inheritNamespaces ? undefined : container, write),
  };
}

/** Writes nodes below a stand-in for `parent`, which has its namespaces and nothing else. */
export function writeChildren(
  context: CallContext,
  parent: XNode | undefined,
  write: (writer: NodeWriter) => void,
): XNode[] {
  const standIn = arenaOf(context).build((writer) => {
    if (parent?.kind === ELEMENT) {
      writer.start(ELEMENT, parent.name, parent.table.prefix(parent.row));
      for (const [prefix, uri] of inScopeNamespaces(parent.table, parent.row)) writer.namespace(prefix, uri);
    } else writer.start(DOCUMENT, 0, 0);
    write(writer);
    writer.end();
  });
  return standIn.children();
}

export function copyOf(context: CallContext, source: Sequence): XNode {
  const [node] = source;
  if (source.length !== 1 || !isNode(node))
    fail("XUTY0013", `copy takes one node, but got ${describeSequence(source)}`);
  return arenaOf(context).build((writer) => {
    if (node.kind === ELEMENT) return writer.addItem(node, context);
    if (node.kind !== DOCUMENT) return writer.copy(node.table, node.row, node.name);
    writer.start(DOCUMENT, 0, 0);
    writer.addItem(node, context);
    writer.end();
  });
}

function requireJsonNode(item: Item): XNode {
  if (isNode(item)) return item;
  return fail(
    "XPTY0004",
    `A JSON node holds nodes, such as text { "a" } or number-node { 1 }, not ${describeItem(item)}`,
  );
}
