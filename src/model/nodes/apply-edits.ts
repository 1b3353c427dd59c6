import { CoppiceError } from "../errors.ts";
import type { TreeBuilder } from "./builder.ts";
import type { EditKind, TreeEdits } from "./edits.ts";
import { ARRAY, ATTRIBUTE, ELEMENT, isJsonContainer, NAMESPACE, OBJECT, TEXT } from "./kinds.ts";
import { localOf, namespaceOf, NO_PREFIX, prefixId, prefixText } from "./names.ts";
import { inScopeNamespaces } from "./namespaces.ts";
import { XNode } from "./node.ts";

/** Appends the edited tree to the builder, or the part of it at `row`. */
export function applyEdits(edits: TreeEdits, builder: TreeBuilder, row: number = edits.root): void {
  builder.reserveForEdited(edits.table, row);
  rebuild(edits, row, builder);
}

function rebuild(edits: TreeEdits, row: number, builder: TreeBuilder): void {
  const { table } = edits;
  const kind = table.kind(row);
  const renamed = nodesOf(edits, row, "rename").at(0);
  const copy = renamed
    ? openRenamed(new XNode(table, row), renamed, builder)
    : builder.open(kind, table.name(row), table.prefix(row));
  const firstChild = table.firstChild(row);
  const appended = nodesOf(edits, row, "append");
  if (kind === ELEMENT) rebuildAttributes(edits, row, appended, builder);

  for (let child = firstChild; child < table.end(row); child = table.end(child)) {
    if (edits.editsAt(child).length === 0) keep(edits, child, builder);
    else rebuildEditedChild(edits, child, builder);
  }
  for (const node of appended) if (node.kind !== ATTRIBUTE) insert(node, node.name, builder);
  builder.close();
  if (kind === OBJECT) checkDistinctKeys(edits, new XNode(builder.table, copy));
}

/** The prefix of the old name stays bound, as the content may rely on it. */
function openRenamed({ table, row, name }: XNode, renamed: XNode, builder: TreeBuilder): number {
  const copy = builder.open(ELEMENT, renamed.name, renamed.table.prefix(renamed.row));
  const prefix = prefixText(table.prefix(row));
  let isDeclared = false;
  for (let next = row + 1; next < table.end(row) && table.kind(next) === NAMESPACE; next++)
    isDeclared ||= localOf(table.name(next)) === prefix;
  if (!isDeclared && namespaceOf(name) !== "" && prefix !== "xml")
    builder.namespace(prefix, namespaceOf(name));
  return copy;
}

function rebuildEditedChild(edits: TreeEdits, row: number, builder: TreeBuilder): void {
  for (const node of nodesOf(edits, row, "before")) insert(node, node.name, builder);
  if (!isReplaced(edits, row)) keep(edits, row, builder);
  // The new value of a JSON property keeps the property's name.
  for (const node of nodesOf(edits, row, "replace")) insert(node, edits.table.name(row), builder);
  for (const node of nodesOf(edits, row, "after")) insert(node, node.name, builder);
}

function keep(edits: TreeEdits, row: number, builder: TreeBuilder): void {
  const { table } = edits;
  if (edits.hasEditsInside(row)) rebuild(edits, row, builder);
  // XML text may have to join the text before it.
  else if (table.kind(row) === TEXT) builder.copy(table, row, table.name(row));
  else builder.copyRows(table, row, table.end(row));
}

/** `key` is the name it takes in a JSON object. In an array it takes the array's. */
function insert(node: XNode, key: number, builder: TreeBuilder): void {
  const { table, parent } = builder;
  const kind = table.kind(parent);
  if (isJsonContainer(kind)) builder.copy(node.table, node.row, kind === ARRAY ? table.name(parent) : key);
  else builder.copy(node.table, node.row);
}

function rebuildAttributes(
  edits: TreeEdits,
  element: number,
  appended: readonly XNode[],
  builder: TreeBuilder,
): void {
  const { table } = edits;
  const end = table.firstChild(element);
  const attributes: XNode[] = [];
  for (const node of nodesOf(edits, element, "declare")) builder.copy(node.table, node.row);
  for (let row = element + 1; row < end; row++) {
    if (table.kind(row) === NAMESPACE) builder.copyRows(table, row, row + 1);
    else {
      const own = isReplaced(edits, row) ? nodesOf(edits, row, "replace") : [new XNode(table, row)];
      attributes.push(...nodesOf(edits, row, "before"), ...own, ...nodesOf(edits, row, "after"));
    }
  }
  for (const node of appended) if (node.kind === ATTRIBUTE) attributes.push(node);
  if (attributes.length === 0) return;

  const repeated = firstRepeatedName(attributes);
  if (repeated !== undefined) {
    const owner = localOf(table.name(element));
    throw new CoppiceError(
      "XDMP-DUPATTR",
      `${subjectOf(edits)} gives <${owner}> two attributes named ${repeated}`,
    );
  }
  let bindings: Map<string, string> | undefined;
  for (const { table: source, row, name } of attributes) {
    let prefix = source.prefix(row);
    if (prefix !== NO_PREFIX)
      prefix = bind(prefix, namespaceOf(name), (bindings ??= inScopeNamespaces(table, element)));
    builder.add(ATTRIBUTE, name, prefix);
    builder.appendBytes(source.bytes, source.offsets[row], source.offsets[row + 1]);
  }
}

/** The attribute's own prefix, or a numbered one if the element binds that to another namespace. */
function bind(prefix: number, uri: string, bindings: Map<string, string>): number {
  let text = prefixText(prefix);
  for (let count = 1; (bindings.get(text) ?? uri) !== uri; count++) text = `${prefixText(prefix)}${count}`;
  bindings.set(text, uri);
  return prefixId(text);
}

function checkDistinctKeys(edits: TreeEdits, object: XNode): void {
  const repeated = firstRepeatedName(object.children());
  if (repeated !== undefined) {
    throw new CoppiceError(
      "XDMP-JSONDUPKEY",
      `${subjectOf(edits)} gives an object two properties named ${JSON.stringify(repeated)}`,
    );
  }
}

function subjectOf({ table, root }: TreeEdits): string {
  const uri = table.origin?.documentUri(root);
  return uri === undefined ? "The update" : `The update of ${JSON.stringify(uri)}`;
}

function firstRepeatedName(nodes: readonly XNode[]): string | undefined {
  const seen = new Set<number>();
  const repeated = nodes.find(({ name }) => seen.size === seen.add(name).size);
  return repeated && localOf(repeated.name);
}

function isReplaced(edits: TreeEdits, row: number): boolean {
  return edits.editsAt(row).some((edit) => edit.kind === "replace");
}

function nodesOf(edits: TreeEdits, row: number, kind: EditKind): readonly XNode[] {
  const nodes: XNode[] = [];
  for (const edit of edits.editsAt(row)) {
    if (edit.kind === kind) for (const node of edit.nodes) nodes.push(node);
  }
  return nodes;
}
