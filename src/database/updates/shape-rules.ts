// What may go where in a stored document.
import { CoppiceError } from "../../model/errors.ts";
import { type Edit, isOfTag } from "../../model/nodes/edits.ts";
import {
  ARRAY,
  ATTRIBUTE,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  isAttached,
  KIND_NAMES,
  NAMESPACE,
  OBJECT,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { NO_NAME } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";

const isJson = (kind: number): boolean => kind === TEXT || kind >= OBJECT;
const isXmlChild = (kind: number): boolean => kind >= ELEMENT && kind <= PROCESSING_INSTRUCTION;

export function checkEdit(table: NodeTable, edit: Edit): void {
  if (isOfTag(edit)) return;
  const target = table.kind(edit.row);
  const container = edit.kind === "append" ? edit.row : table.parent(edit.row);
  if (container < 0) throw wrongKind("A document node has no siblings");
  if (target === NAMESPACE) throw wrongKind("A namespace node cannot be updated");

  for (const node of edit.nodes) {
    if (edit.kind !== "append" && (node.kind === ATTRIBUTE) !== (target === ATTRIBUTE)) {
      throw wrongKind("An attribute can go only beside or in place of another attribute");
    }
    checkChild(table.kind(container), node);
    if (table.kind(container) === OBJECT && edit.kind !== "replace" && node.name === NO_NAME) {
      const example = 'object-node { "key": $value }/node()';
      throw new CoppiceError("XDMP-CHILDUNNAMED", `A child of a JSON object needs a name, as ${example} has`);
    }
  }
}

/** Checks a node that is to be a whole document. */
export function checkContent(node: XNode): void {
  if (node.kind !== DOCUMENT) checkChild(DOCUMENT, node);
}

function checkChild(container: number, node: XNode): void {
  if (!canHold(container, node.kind)) {
    throw wrongKind(
      `A node of kind ${KIND_NAMES[container]} cannot hold one of kind ${KIND_NAMES[node.kind]}`,
    );
  }
}

function canHold(container: number, child: number): boolean {
  if (container === DOCUMENT) return child !== DOCUMENT && !isAttached(child);
  if (container === ELEMENT) return child === ATTRIBUTE || isXmlChild(child);
  return (container === OBJECT || container === ARRAY) && isJson(child);
}

/** A document has one root at most. Only beside an element may there be comments, instructions and white space. */
export function checkRoot(table: NodeTable, root: number, uri: string): void {
  if (table.sizes[root] === 1 || table.end(root + 1) === table.end(root)) return;
  let roots = 0;
  for (let row = root + 1; row < table.end(root); row = table.end(row)) {
    const kind = table.kind(row);
    if (kind === COMMENT || kind === PROCESSING_INSTRUCTION) continue;
    if (kind === TEXT && /^[ \t\r\n]*$/.test(table.value(row))) continue;
    if (kind === TEXT) {
      throw new CoppiceError("XDMP-DOCROOTTEXT", `${JSON.stringify(uri)} would have text outside its root`);
    }
    if (kind !== ELEMENT || ++roots > 1) {
      throw new CoppiceError("XDMP-MULTIROOT", `${JSON.stringify(uri)} would have more than one root`);
    }
  }
}

function wrongKind(message: string): CoppiceError {
  return new CoppiceError("XDMP-CHILDNODEKIND", message);
}
