import { withBaseUri } from "../model/nodes/build.ts";
import { baseUri } from "../functions/fn/accessors.ts";
import { CoppiceError } from "../model/errors.ts";
import { XML_NAMESPACE } from "../model/namespaces.ts";
import { TreeBuilder } from "../model/nodes/builder.ts";
import { DOCUMENT, ELEMENT, TEXT } from "../model/nodes/kinds.ts";
import { XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import {
  addContent,
  buildDocument,
  type Content,
  isWellFormed,
  namespacesOf,
  openTag,
  type Tag,
  tagOf,
} from "./trees.ts";

/** Writes what takes the place of a matched node. Matches inside it count only if its children are written. */
export type Edit = (node: XNode, output: Rewriter) => void;

/** A copy of the document with the matches, which are in document order, edited. */
export function rewrite(document: XNode, matches: readonly XNode[], edit: Edit): XNode {
  if (matches.length === 0) return document;
  const { table, row } = document;
  const builder = new TreeBuilder();
  builder.reserveForEdited(table, row);
  const output = new Rewriter(table, matches, edit, builder);
  const result = buildDocument(undefined, () => output.document(document), builder);
  if (isWellFormed(result)) return withBaseUri(result, baseUri(document), output.baseUris);
  throw new CoppiceError(
    "XD0001",
    "The result is not a document: it must have one element at the top, and no text",
  );
}

/** Copies the rows between matches in runs, so its cost is close to that of copying the memory. */
export class Rewriter {
  readonly builder: TreeBuilder;
  /** An element keeps its base URI, even if it loses the xml:base that gave it. */
  readonly baseUris = new Map<number, string>();
  private readonly table: NodeTable;
  private readonly matches: readonly XNode[];
  private readonly edit: Edit;
  private next = 0;
  /** The row after the last node that was kept. An edit can keep the siblings that follow its match. */
  private written = 0;

  constructor(table: NodeTable, matches: readonly XNode[], edit: Edit, builder: TreeBuilder) {
    this.table = table;
    this.matches = matches;
    this.edit = edit;
    this.builder = builder;
  }

  document(document: XNode): void {
    if (this.matches[0].kind === DOCUMENT) this.edit(this.matches[this.next++], this);
    else this.children(document);
  }

  add(...content: readonly Content[]): void {
    addContent(this.builder, content);
  }

  /** An element, by default with the children of `original`. */
  element(tag: Tag, original: XNode, fill: () => void = () => this.children(original)): void {
    this.keepBaseUri(original);
    openTag(this.builder, tag);
    fill();
    this.builder.close();
  }

  children({ row }: XNode): void {
    this.siblings(this.table.firstChild(row), this.table.end(row));
  }

  /** The children of an element that is dropped. They keep the namespaces that it declared. */
  orphans(element: XNode): void {
    for (const child of element.children()) {
      if (child.kind !== ELEMENT || this.matchFrom(child.row) === child.row) {
        this.siblings(child.row, this.table.end(child.row));
      } else this.element({ ...tagOf(child), namespaces: namespacesOf(child) }, child);
    }
  }

  /** The node as it is, but for the matches inside it. */
  keep(node: XNode): void {
    const { table, builder } = this;
    const { row } = node;
    if (node.kind === ELEMENT) {
      this.keepBaseUri(node);
      builder.open(ELEMENT, table.name(row), table.prefix(row));
      this.siblings(row + 1, table.end(row));
      builder.close();
    } else this.run(row, table.end(row));
    this.written = table.end(row);
  }

  /** The row of the first match that is still to come, at `row` or after. */
  private matchFrom(row: number): number {
    const { matches } = this;
    while (this.next < matches.length && matches[this.next].row < row) this.next++;
    return this.next < matches.length ? matches[this.next].row : Infinity;
  }

  private siblings(start: number, end: number): void {
    const { table } = this;
    for (let match = this.matchFrom(start); match < end; match = this.matchFrom(start)) {
      let holder = start;
      while (table.end(holder) <= match) holder = table.end(holder);
      this.run(start, holder);
      if (holder === match) this.edit(this.matches[this.next++], this);
      else this.keep(new XNode(table, holder));
      start = Math.max(table.end(holder), this.written);
    }
    this.run(start, end);
  }

  private run(start: number, end: number): void {
    // Text may have to join the text before it.
    if (start < end && this.table.kind(start) === TEXT) this.builder.copy(this.table, start++);
    const known = this.table.origin?.elementBaseUris;
    for (let row = start; known?.size && row < end; row++) {
      const uri = known.get(row);
      if (uri !== undefined) this.baseUris.set(this.builder.table.rowCount + row - start, uri);
    }
    if (start < end) this.builder.copyRows(this.table, start, end);
  }

  /** Gives the next row the element's base URI, if that is not just its parent's. */
  private keepBaseUri(element: XNode): void {
    const hasOwn =
      this.table.origin?.elementBaseUris?.has(element.row) ||
      element.attributeValue(XML_NAMESPACE, "base") !== undefined;
    if (hasOwn) this.baseUris.set(this.builder.table.rowCount, baseUri(element) ?? "");
  }
}
