import { lastAtMost } from "../index/sorted.ts";
import { XNode } from "../model/nodes/node.ts";
import { NodeTable, type TreeOrigin } from "../model/nodes/table.ts";
import type { Metadata } from "./metadata.ts";
import type { Stand } from "./stand/stand.ts";

/** A stand as one snapshot sees it. */
export interface StandView {
  readonly stand: Stand;
  /** The order of its first block's table. */
  readonly firstOrder: number;
  /** Tells the nodes of one snapshot from those of another. */
  readonly snapshot: { readonly database: string };
}

/** A block's nodes as a table, which leads back from any of them to its stored document. */
export class StoredBlock implements TreeOrigin {
  readonly view: StandView;
  readonly table: NodeTable;
  readonly index: number;
  private readonly roots: Int32Array;

  constructor(view: StandView, index: number) {
    const block = view.stand.block(index);
    this.view = view;
    this.index = index;
    this.roots = block.roots;
    this.table = new NodeTable(block, block.tags.length, view.firstOrder + index);
    this.table.origin = this;
  }

  /** The row of a document, by its number in the stand. */
  rootOf(number: number): number {
    return this.roots[number - this.view.stand.blockStarts[this.index]];
  }

  /** The document that the row is part of. */
  documentAt(row: number): StoredDocument {
    const number = this.view.stand.blockStarts[this.index] + lastAtMost(this.roots, row);
    return new StoredDocument(this.view, number, this);
  }

  documentUri(root: number): string {
    return this.documentAt(root).uri;
  }

  baseUri(root: number): string {
    return this.documentUri(root);
  }
}

/** One version of a document. Its nodes are read only when asked for. */
export class StoredDocument {
  readonly view: StandView;
  readonly number: number;
  readonly uri: string;
  readonly metadata: Metadata;
  private block: StoredBlock | undefined;

  constructor(view: StandView, number: number, block?: StoredBlock) {
    const { stand } = view;
    const index = block?.index ?? stand.blockOf(number);
    const catalog = stand.catalog(index);
    this.view = view;
    this.number = number;
    this.uri = catalog.uris[number - stand.blockStarts[index]];
    this.metadata = catalog.metadata[number - stand.blockStarts[index]];
    this.block = block;
  }

  node(): XNode {
    const block = (this.block ??= new StoredBlock(this.view, this.view.stand.blockOf(this.number)));
    return new XNode(block.table, block.rootOf(this.number));
  }
}
