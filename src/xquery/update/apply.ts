// Makes primitives take effect: on copies, or among the pending updates of the transaction.
import { noDatabase } from "../../database/documents.ts";
import { PropertiesOrigin } from "../../database/properties.ts";
import { defaultMetadata } from "../../database/security/defaults.ts";
import type { Transaction } from "../../database/transaction.ts";
import { checkEdit } from "../../database/updates/shape-rules.ts";
import { CoppiceError } from "../../model/errors.ts";
import { applyEdits } from "../../model/nodes/apply-edits.ts";
import { type Edit, TreeEdits } from "../../model/nodes/edits.ts";
import { DOCUMENT, ELEMENT, isJsonContainer } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import type { CallContext } from "../context.ts";
import { locatedError } from "../runtime/errors.ts";
import { arenaOf, writeChildren } from "./content.ts";
import type { CausedEdit, Primitive } from "./primitives.ts";
import { TreeUpdates } from "./tree-updates.ts";

/** The trees that `copy` made, as `modify` leaves them. */
export function modified(
  context: CallContext,
  primitives: readonly Primitive[],
  copies: readonly XNode[],
): XNode[] {
  const keys = copies.map(treeKey);
  for (const { kind, target, location } of primitives) {
    if (kind === "put")
      throw new CoppiceError("XUDY0037", "A modify clause cannot call fn:put", { location });
    if (!keys.includes(treeKey(target))) {
      const message = `A modify clause can change only its own copies, and ${describeItem(target)} is in none`;
      throw new CoppiceError("XUDY0014", message, { location });
    }
  }
  const trees = editsByTree(context, primitives);
  return copies.map((copy, index) => edited(context, copy, trees.get(keys[index])?.changes));
}

/** As the standard has it, a change to a constructed node is no error, although only fn:put can show it. */
export function applyToDatabase(context: CallContext, primitives: readonly Primitive[]): void {
  const trees = editsByTree(context, primitives);
  for (const { root, edits } of trees.values()) {
    if (!isOfDocument(root)) continue;
    for (const { kind, row, nodes, cause } of edits)
      onBehalfOf(context, cause, (transaction) =>
        transaction.editNode(kind, new XNode(root.table, row), nodes),
      );
  }
  const uris = new Set<string>();
  for (const put of primitives) {
    const { target, uri, location } = put;
    if (uri === undefined) continue;
    if (uris.size === uris.add(uri).size)
      throw new CoppiceError("XUDY0031", `fn:put stores ${quote(uri)} twice`, { location });
    if (target.kind === DOCUMENT && isAt(target, uri, context)) continue;
    const node = edited(context, target, trees.get(treeKey(target))?.changes);
    onBehalfOf(context, put, (transaction) => {
      // It has no way to name permissions or collections, so a document keeps those that it has.
      transaction.insert(uri, node, transaction.find(uri)?.metadata ?? defaultMetadata(transaction));
    });
  }
}

class EditedTree {
  readonly root: XNode;
  readonly edits: readonly CausedEdit[];
  private collected: TreeEdits | undefined;

  constructor(root: XNode, edits: readonly CausedEdit[]) {
    this.root = root;
    this.edits = edits;
  }

  /** Made only on demand: the transaction collects those of a stored document. */
  get changes(): TreeEdits {
    if (!this.collected) {
      this.collected = new TreeEdits(this.root.table, this.root.row);
      for (const edit of this.edits) this.collected.add(this.checked(edit));
    }
    return this.collected;
  }

  /** The rules for XML have been applied already. */
  private checked(edit: Edit): Edit {
    const { table } = this.root;
    const container = edit.kind === "append" ? edit.row : table.parent(edit.row);
    if (container >= 0 && isJsonContainer(table.kind(container))) checkEdit(table, edit);
    return edit;
  }
}

function editsByTree(context: CallContext, primitives: readonly Primitive[]): Map<string, EditedTree> {
  const trees = new Map<string, TreeUpdates>();
  for (const primitive of primitives) {
    if (primitive.kind === "put") continue;
    const key = treeKey(primitive.target);
    const tree = trees.get(key) ?? new TreeUpdates(primitive.target.root());
    trees.set(key, tree);
    tree.add(primitive);
  }
  return new Map(
    Array.from(trees, ([key, tree]) => [
      key,
      new EditedTree(tree.root, tree.edits(arenaOf(context), context.inheritNamespaces)),
    ]),
  );
}

function edited(context: CallContext, node: XNode, edits: TreeEdits | undefined): XNode {
  if (!edits) return node;
  const { kind, row } = node;
  if (kind !== ELEMENT && kind !== DOCUMENT && !isJsonContainer(kind))
    return edits.editsAt(row).at(0)?.nodes[0] ?? node;
  const parent = node.parent();
  if (parent?.kind !== ELEMENT) return arenaOf(context).build((writer) => applyEdits(edits, writer, row));
  return writeChildren(context, parent, (writer) => applyEdits(edits, writer, row))[0];
}

function onBehalfOf(
  { documents, services }: CallContext,
  cause: Primitive,
  action: (transaction: Transaction) => void,
): void {
  try {
    const { transaction } = documents;
    if (!transaction) throw noDatabase();
    services.runAs(cause.principal, () => action(transaction));
  } catch (error) {
    throw locatedError(error, cause.location);
  }
}

function treeKey({ table, row }: XNode): string {
  return `${table.order} ${table.root(row)}`;
}

function isOfDocument({ table: { origin }, row }: XNode): boolean {
  return origin instanceof PropertiesOrigin || origin?.documentUri(row) !== undefined;
}

function isAt(document: XNode, uri: string, { documents }: CallContext): boolean {
  const stored = documents.doc(uri);
  return stored !== undefined && treeKey(stored) === treeKey(document);
}
