import { jsonText } from "./json-text.ts";
import { ARRAY, ATTRIBUTE, BINARY, DOCUMENT, NULL, OBJECT } from "./kinds.ts";
import { nameId } from "./names.ts";
import type { NodeTable } from "./table.ts";

/** A node handed out as an item. Two of these can stand for one node: compare with `sameNode`. */
export class XNode {
  readonly family = "node";
  readonly table: NodeTable;
  readonly row: number;

  constructor(table: NodeTable, row: number) {
    this.table = table;
    this.row = row;
  }

  get kind(): number {
    return this.table.kind(this.row);
  }

  /** The name's id in the pool. */
  get name(): number {
    return this.table.name(this.row);
  }

  parent(): XNode | undefined {
    const parent = this.table.parent(this.row);
    return parent < 0 ? undefined : new XNode(this.table, parent);
  }

  root(): XNode {
    return new XNode(this.table, this.table.root(this.row));
  }

  children(): XNode[] {
    const { table, row } = this;
    const children: XNode[] = [];
    for (let child = table.firstChild(row); child < table.end(row); child = table.end(child)) {
      children.push(new XNode(table, child));
    }
    return children;
  }

  attributes(): XNode[] {
    const { table, row } = this;
    const attributes: XNode[] = [];
    for (let next = row + 1, end = table.firstChild(row); next < end; next++) {
      if (table.kind(next) === ATTRIBUTE) attributes.push(new XNode(table, next));
    }
    return attributes;
  }

  attributeValue(namespace: string, local: string): string | undefined {
    const attribute = this.table.attribute(this.row, nameId(namespace, local));
    return attribute < 0 ? undefined : this.table.value(attribute);
  }

  stringValue(): string {
    return stringValue(this.table, this.row);
  }
}

/** As in MarkLogic, that of a JSON object or array is its JSON text, and that of a binary is hex. */
export function stringValue(table: NodeTable, row: number): string {
  const content = contentRow(table, row);
  const kind = table.kind(content);
  if (kind < BINARY) return table.textContent(row);
  if (kind === BINARY) return table.valueBytes(content).toString("hex").toUpperCase();
  if (kind === OBJECT || kind === ARRAY) return jsonText(table, content);
  return kind === NULL ? "" : table.value(content);
}

/** A document's first child, whose kind tells the document's format; for other nodes, the row itself. */
export function contentRow(table: NodeTable, row: number): number {
  return table.kind(row) === DOCUMENT && table.sizes[row] > 1 ? row + 1 : row;
}

export function contentKind({ table, row }: XNode): number {
  return table.kind(contentRow(table, row));
}

/** The URI of the stored document that the node is part of. */
export function uriOfNode({ table, row }: XNode): string | undefined {
  return table.origin?.documentUri(table.root(row));
}

export function sameNode(a: XNode, b: XNode): boolean {
  return a.row === b.row && a.table.order === b.table.order;
}

/** Negative if `a` comes first in document order. */
export function compareNodes(a: XNode, b: XNode): number {
  return a.table.order === b.table.order ? a.row - b.row : a.table.order < b.table.order ? -1 : 1;
}
