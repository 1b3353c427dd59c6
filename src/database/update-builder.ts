import { Indexer } from "../index/indexer.ts";
import type { Term } from "../index/terms.ts";
import type { TreeBuilder } from "../model/nodes/builder.ts";
import type { XNode } from "../model/nodes/node.ts";
import { decodedSize } from "../model/nodes/table.ts";
import type { Configuration } from "./config/configuration.ts";
import type { Deletion } from "./manifest.ts";
import type { Metadata } from "./metadata.ts";
import { checkCommitSize, checkStoredSize } from "./size-limits.ts";
import type { Snapshot } from "./snapshot.ts";
import type { StandShape } from "./stand/layout.ts";
import { NewColumns } from "./stand/new-columns.ts";
import { StandWriter } from "./stand/stand-writer.ts";
import type { StoredDocument } from "./stored-block.ts";

/** An update, ready to commit: what an evaluator hands to the committer. */
export interface PreparedUpdate {
  readonly database: string;
  /** The position of the snapshot that it read. */
  readonly position: number;
  readonly stand?: { readonly shape: StandShape; readonly parts: readonly Uint8Array[] };
  readonly deletions: readonly Deletion[];
  /** A changed copy of its snapshot's configuration, which takes effect after its documents are written. */
  readonly configuration?: Configuration;
  /** The URI terms of the documents that it writes or deletes, ascending. */
  readonly writes: Float64Array;
  /** Those of the documents that it read or found absent, ascending. */
  readonly reads: Float64Array;
}

/** Builds the stand and the deletions of one commit. */
export class UpdateBuilder {
  private readonly snapshot: Snapshot;
  private readonly parts: Buffer[] = [];
  private readonly writer = new StandWriter((part) => this.keep(part));
  private bytes = 0;
  private readonly indexer = new Indexer();
  private readonly columns: NewColumns;
  private readonly deleted = new Map<number, number[]>();
  private readonly writes: Term[] = [];
  /** After a failed write, the index and the blocks may be out of step, so no stand can be made. */
  private failure: Error | undefined;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.columns = new NewColumns(snapshot.indexes, (index) => snapshot.extractor(index));
  }

  /** A document that is built here needs no copy. Call `write` before the next. */
  get builder(): TreeBuilder {
    return this.writer.builder;
  }

  /** True after a failed write too, so that `finish` reports it. */
  get hasChanges(): boolean {
    return this.writes.length > 0 || this.failure !== undefined;
  }

  /** Stores a document node in place of `old`. An index may refuse it. */
  write(uri: string, key: Term, metadata: Metadata, document: XNode, old: StoredDocument | undefined): void {
    const { table, row: root } = document;
    try {
      checkStoredSize(uri, decodedSize(table, root, table.end(root)));
      this.columns.add(this.writer.documentCount, uri, table, root);
    } catch (error) {
      if (table === this.builder.table) this.builder.truncate(root);
      throw error;
    }
    try {
      this.indexer.add(uri, key, metadata, table, root);
      this.writer.add(uri, metadata, table, root);
    } catch (error) {
      throw (this.failure = error as Error);
    }
    this.remove(key, old);
  }

  remove(key: Term, old: StoredDocument | undefined): void {
    this.writes.push(key);
    if (old === undefined) return;
    const { id } = old.view.stand;
    const numbers = this.deleted.get(id);
    if (numbers) numbers.push(old.number);
    else this.deleted.set(id, [old.number]);
  }

  finish(reads: readonly Term[]): PreparedUpdate {
    if (this.failure) throw this.failure;
    const { database, position } = this.snapshot;
    return {
      database,
      position,
      stand: this.writer.documentCount > 0 ? this.finishStand() : undefined,
      deletions: [...this.deleted].map(([stand, numbers]) => ({
        stand,
        documents: new Int32Array(numbers).sort(),
      })),
      writes: new Float64Array(this.writes).sort(),
      reads: new Float64Array(reads).sort(),
    };
  }

  private finishStand(): PreparedUpdate["stand"] {
    const { writer, indexer, columns, parts } = this;
    const shape = writer.finish(indexer.postings);
    return {
      shape: { ...shape, columns: columns.finish(shape.partCount, (part) => this.keep(part)) },
      parts,
    };
  }

  private keep(part: Buffer): void {
    checkCommitSize((this.bytes += part.length));
    this.parts.push(part);
  }
}
