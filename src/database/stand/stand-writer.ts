import type { TermSource } from "../../index/merged-postings.ts";
import { TermPageWriter } from "../../index/term-page.ts";
import { isUriTerm, type Term } from "../../index/terms.ts";
import { addUri, emptyUriFilter } from "../../index/uri-filter.ts";
import { collectGarbageFor } from "../../model/garbage.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import type { Metadata } from "../metadata.ts";
import { sealSections, toGaps } from "../sections.ts";
import { type Columns, decodedSize } from "../../model/nodes/table.ts";
import { sealBlock } from "./block.ts";
import { sealCatalog, type Catalog } from "./catalog.ts";
import type { BlockInfo, StandHeader, StandShape } from "./layout.ts";

/** In memory. Reading one document decodes its whole block. */
const BLOCK_BYTES = 128 * 1024;

/** Lays out a stand: first its documents, then its terms. Parts are given out as they are finished. */
export class StandWriter {
  /** The open block. A document that is built here needs no copy. */
  readonly builder = new TreeBuilder();
  readonly blocks: BlockInfo[] = [];
  documentCount = 0;
  private readonly emit: (part: Buffer) => void;
  private catalog: Catalog = { uris: [], metadata: [] };
  private partCount = 0;
  private bytes = 0;

  constructor(emit: (part: Buffer) => void) {
    this.emit = emit;
  }

  /** Takes the tree at `root` as the next document. If `source` is the builder's table, that must be its last tree. */
  add(uri: string, metadata: Metadata, source: Columns, root: number): void {
    const { table } = this.builder;
    const end = root + source.sizes[root];
    // A large document gets a block to itself, so that reading its small neighbours stays cheap.
    const isLarge = decodedSize(source, root, end) >= BLOCK_BYTES;
    if (isLarge) this.writeBlock(table, 0, source === table ? root : table.rowCount);
    else if (source !== table) this.builder.copyRows(source, root, end);

    this.catalog.uris.push(uri);
    this.catalog.metadata.push(metadata);
    this.documentCount++;
    if (isLarge) this.closeBlock(source, root, end);
    else if (decodedSize(table, 0, table.rowCount) >= BLOCK_BYTES) this.closeOpenBlock();
  }

  /** Takes a block of an earlier segment, where it is, as the next documents. */
  borrow(block: Required<BlockInfo>): void {
    this.closeOpenBlock();
    this.blocks.push(block);
    this.documentCount += block.documentCount;
    this.bytes += block.bytes;
  }

  finish(terms: TermSource): Omit<StandShape, "columns"> {
    this.closeOpenBlock();
    const header = { blocks: this.blocks, pageTerms: [] as Term[], firstPage: this.partCount };
    const filter = emptyUriFilter(this.documentCount);
    const pages = new TermPageWriter(this.documentCount, (page) => {
      header.pageTerms.push(page.terms[0]);
      this.write(sealSections(null, [page.terms, toGaps(page.ends), page.postings]));
    });
    terms.forEach((term, documents, start, end) => {
      if (isUriTerm(term)) addUri(filter, term);
      pages.add(term, documents, start, end);
    });
    pages.flush();
    this.write(sealSections(null, [filter]));
    this.write(sealSections(header satisfies StandHeader));
    const { partCount, documentCount, bytes } = this;
    return { partCount, documentCount, bytes, sharesBlocks: this.blocks.some((block) => "segment" in block) };
  }

  private closeOpenBlock(): void {
    const { table } = this.builder;
    this.closeBlock(table, 0, table.rowCount);
  }

  private closeBlock(table: Columns, start: number, end: number): void {
    this.writeBlock(table, start, end);
    this.builder.clear();
  }

  private writeBlock(table: Columns, start: number, end: number): void {
    if (start === end) return;
    const { partCount: part, bytes: before } = this;
    collectGarbageFor(decodedSize(table, start, end));
    this.write(sealBlock(table, start, end));
    this.write(sealCatalog(this.catalog));
    const full = decodedSize(table, start, end) >= BLOCK_BYTES / 2;
    this.blocks.push({ part, documentCount: this.catalog.uris.length, bytes: this.bytes - before, full });
    this.catalog = { uris: [], metadata: [] };
  }

  private write(part: Buffer): void {
    this.partCount++;
    this.bytes += part.length;
    this.emit(part);
  }
}
