import type { EditKind } from "../../model/nodes/edits.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin, type Builtin } from "../../xquery/builtin.ts";
import { transactionOf } from "../database-access.ts";

function nodeUpdate(signature: string, kind: EditKind, doc: string): Builtin {
  return builtin({
    signature: `${signature} as empty-sequence()`,
    effects: ["updates"],
    doc,
    run: (context, target: XNode, node?: XNode) =>
      transactionOf(context).editNode(kind, target, node ? [node] : []),
  });
}

export const nodeUpdateFunctions = [
  nodeUpdate(
    "xdmp:node-insert-child($parent as node(), $new as node())",
    "append",
    "Adds a copy of $new to a stored node, as its last child or as an attribute.",
  ),
  nodeUpdate(
    "xdmp:node-insert-before($sibling as node(), $new as node())",
    "before",
    "Puts a copy of $new before a stored node.",
  ),
  nodeUpdate(
    "xdmp:node-insert-after($sibling as node(), $new as node())",
    "after",
    "Puts a copy of $new after a stored node.",
  ),
  nodeUpdate(
    "xdmp:node-replace($old as node(), $new as node())",
    "replace",
    "Puts a copy of $new in place of a stored node. A JSON property keeps its name.",
  ),
  nodeUpdate("xdmp:node-delete($old as node())", "replace", "Removes a node from its stored document."),
];
