import type { Bitmap } from "../../index/bitmap.ts";
import type { IndexDefinition } from "../../index/columns/definition.ts";
import { extractorOf, type PathCompiler } from "../../index/columns/extract.ts";
import type { Postings } from "../../index/resolve.ts";
import { indexOfSorted, lastAtMost } from "../../index/sorted.ts";
import { forEachDocument, readBitmap, type TermPage } from "../../index/term-page.ts";
import type { Term } from "../../index/terms.ts";
import { mayHaveUri, type UriFilter } from "../../index/uri-filter.ts";
import type { BlobReader } from "../../store/store.ts";
import { fromGaps, readSections, type Section } from "../sections.ts";
import { decodedSize } from "../../model/nodes/table.ts";
import { readBlock, type Block } from "./block.ts";
import { addDocuments } from "./build-column.ts";
import { ColumnWriter } from "./column-writer.ts";
import { readCatalog, type Catalog } from "./catalog.ts";
import { readHeader, readPart, type ColumnInfo, type StandHeader, type StandInfo } from "./layout.ts";
import { CachedPart, type PartCache } from "./part-cache.ts";
import { StoredColumn } from "./stored-column.ts";

/** How one kind of part is decoded, and what it then takes in memory. */
interface PartKind<T> {
  decode(part: Buffer): T;
  size(value: T, part: Buffer): number;
}

const BLOCK: PartKind<Block> = {
  decode: readBlock,
  size: (block) => decodedSize(block, 0, block.tags.length),
};
const CATALOG: PartKind<Catalog> = {
  decode: readCatalog,
  size: (catalog, part) => part.length + 40 * catalog.uris.length,
};
const PAGE: PartKind<TermPage> = {
  decode(part: Buffer): TermPage {
    const [, terms, gaps, postings] = readSections<null, [Float64Array, Section, Uint8Array]>(part);
    return { terms, ends: fromGaps(gaps), postings };
  },
  size: (page, part) => part.length + page.ends.byteLength,
};
const URI_FILTER: PartKind<UriFilter> = {
  decode: (part) => readSections<null, [UriFilter]>(part)[1],
  size: (_, part) => part.length,
};

const NO_DOCUMENTS: readonly number[] = [];

/** Reads a stand's parts as they are needed. It knows nothing of deletions. */
export class Stand implements Postings {
  readonly id: number;
  readonly documentCount: number;
  readonly header: StandHeader;
  readonly columns: readonly ColumnInfo[];
  /** The number of each block's first document, and last the document count. */
  readonly blockStarts: Int32Array;
  private readonly store: BlobReader;
  private readonly cache: PartCache;
  private readonly pageTerms: Float64Array;
  private readonly blocks: CachedPart<Block>[];
  private readonly catalogs: CachedPart<Catalog>[];
  private readonly pages: CachedPart<TermPage>[];
  private readonly uriFilter = new CachedPart<UriFilter>();
  private readonly compilePath: PathCompiler;
  private readonly openColumns = new Map<string, StoredColumn>();

  constructor(info: StandInfo, store: BlobReader, cache: PartCache, compilePath: PathCompiler) {
    this.columns = info.columns;
    this.compilePath = compilePath;
    this.id = info.id;
    this.documentCount = info.documentCount;
    this.store = store;
    this.cache = cache;
    this.header = readHeader(store, info);
    const { blocks, pageTerms } = this.header;
    this.blockStarts = fromGaps(new Int32Array([0, ...blocks.map((block) => block.documentCount)]));
    this.pageTerms = new Float64Array(pageTerms);
    this.blocks = blocks.map(() => new CachedPart());
    this.catalogs = blocks.map(() => new CachedPart());
    this.pages = pageTerms.map(() => new CachedPart());
  }

  get pageCount(): number {
    return this.pages.length;
  }

  blockOf(document: number): number {
    return lastAtMost(this.blockStarts, document);
  }

  uriOf(document: number): string {
    const block = this.blockOf(document);
    return this.catalog(block).uris[document - this.blockStarts[block]];
  }

  block(index: number): Block {
    const { segment = this.id, part } = this.header.blocks[index];
    return this.read(BLOCK, this.blocks[index], segment, part);
  }

  catalog(index: number): Catalog {
    const { segment = this.id, part } = this.header.blocks[index];
    return this.read(CATALOG, this.catalogs[index], segment, part + 1);
  }

  page(index: number): TermPage {
    return this.read(PAGE, this.pages[index], this.id, this.header.firstPage + index);
  }

  documentsWith(term: Term, into?: Bitmap): Bitmap | undefined {
    const page = this.pageFor(term);
    const index = indexOfSorted(page.terms, term);
    return index < 0 ? into : readBitmap(page, index, this.documentCount, into);
  }

  documentsWithAny(first: Term, last: Term): Bitmap | undefined {
    let found: Bitmap | undefined;
    const lastPage = lastAtMost(this.pageTerms, last);
    for (let number = Math.max(0, lastAtMost(this.pageTerms, first)); number <= lastPage; number++) {
      const page = this.page(number);
      for (let index = lastAtMost(page.terms, first - 1) + 1; page.terms[index] <= last; index++) {
        found = readBitmap(page, index, this.documentCount, found);
      }
    }
    return found;
  }

  /** The documents whose URI has this term: nearly always none or one. */
  documentsWithUri(term: Term): readonly number[] {
    const filter = this.read(URI_FILTER, this.uriFilter, this.id, this.header.firstPage + this.pageCount);
    if (!mayHaveUri(filter, term)) return NO_DOCUMENTS;
    const page = this.pageFor(term);
    const index = indexOfSorted(page.terms, term);
    const documents: number[] = [];
    if (index >= 0) forEachDocument(page, index, this.documentCount, (document) => documents.push(document));
    return documents;
  }

  column(index: IndexDefinition): StoredColumn {
    let column = this.openColumns.get(index.id);
    if (column === undefined) this.openColumns.set(index.id, (column = this.openColumn(index)));
    return column;
  }

  /** Gives its memory back to the cache. */
  release(): void {
    for (const column of this.openColumns.values()) column.release();
    for (const part of [...this.blocks, ...this.catalogs, ...this.pages, this.uriFilter])
      this.cache.drop(part);
  }

  /** One that is not built yet is made in memory, so that no query sees a part of an index. */
  private openColumn(index: IndexDefinition): StoredColumn {
    const stored = this.columns.find((column) => column.index === index.id);
    if (stored) {
      const { segment = this.id, firstPart, partCount } = stored;
      return new StoredColumn(
        index,
        partCount,
        (part) => this.store.readBlob([segment, firstPart + part]),
        this.cache,
      );
    }
    const parts: Buffer[] = [];
    const writer = new ColumnWriter(index, (part) => parts.push(part));
    addDocuments(writer.builder, this, extractorOf(index, this.compilePath));
    return new StoredColumn(index, writer.finish().partCount, (part) => parts[part], this.cache);
  }

  private pageFor(term: Term): TermPage {
    return this.page(Math.max(0, lastAtMost(this.pageTerms, term)));
  }

  private read<T>(kind: PartKind<T>, cached: CachedPart<T>, segment: number, partNumber: number): T {
    if (cached.value !== undefined) {
      cached.used = true;
      return cached.value;
    }
    const part = readPart(this.store, [segment, partNumber]);
    const value = kind.decode(part);
    return this.cache.keep(cached, value, kind.size(value, part));
  }
}
