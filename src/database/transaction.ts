import type { Bitmap } from "../index/bitmap.ts";
import type { Query } from "../index/query.ts";
import { uriTerm } from "../index/terms.ts";
import { CoppiceError } from "../model/errors.ts";
import type { EditKind } from "../model/nodes/edits.ts";
import { DOCUMENT } from "../model/nodes/kinds.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { Configuration } from "./config/configuration.ts";
import type { DocumentCursor, Documents } from "./documents.ts";
import type { MatchCursor } from "./match-cursor.ts";
import { checkUri, keepingProperties, NO_METADATA, type Metadata } from "./metadata.ts";
import { NodeCursor } from "./node-cursor.ts";
import type { NodeSearch } from "./node-search.ts";
import { propertiesDocument, PropertiesOrigin } from "./properties.ts";
import { ReadSet } from "./read-set.ts";
import type { Snapshot } from "./snapshot.ts";
import { StoredBlock, StoredDocument, type StandView } from "./stored-block.ts";
import { UpdateBuilder, type PreparedUpdate } from "./update-builder.ts";
import { PendingDocument, type MetadataChange, type Undo } from "./updates/pending-document.ts";
import { checkContent, checkEdit } from "./updates/shape-rules.ts";

let versions = 0;

export interface TransactionKind {
  readonly update: boolean;
  /** A script can call declareUpdate at any time, and what it has read by then must be checked too. */
  readonly mayBecomeUpdate?: boolean;
}

/** One statement's view of a database. It reads a snapshot, and never sees the updates that it collects. */
export class Transaction implements Documents {
  readonly transaction: Transaction = this;
  isUpdate: boolean;
  /** How many times a document was handed out. */
  documentsRead = 0;
  version = ++versions;
  readonly reads = new ReadSet();
  private readonly openSnapshot: () => Snapshot;
  private readonly mayBecomeUpdate: boolean;
  private opened: Snapshot | undefined;
  private configured: Configuration | undefined;
  /** The snapshots that it has moved on from, with their versions. */
  private readonly earlier = new WeakMap<object, number>();
  private readonly pending = new Map<string, PendingDocument>();
  private readonly undos: Undo[] = [];
  /** Parsed once each, so that their nodes keep their identity. */
  private readonly propertiesByUri = new Map<string, XNode | undefined>();

  /** `openSnapshot` is called on first use, so a statement that reads nothing needs no database. */
  constructor(openSnapshot: () => Snapshot, options: TransactionKind) {
    this.openSnapshot = openSnapshot;
    this.isUpdate = options.update;
    this.mayBecomeUpdate = options.mayBecomeUpdate ?? false;
  }

  get keepsReads(): boolean {
    return this.isUpdate || this.mayBecomeUpdate;
  }

  get snapshot(): Snapshot {
    return (this.opened ??= this.openSnapshot());
  }

  get hasRead(): boolean {
    return this.opened !== undefined;
  }

  /** Reads on from a later snapshot. If `written` has a document that it has read, `reads` is then outdated. */
  moveTo(snapshot: Snapshot, written: readonly Float64Array[]): void {
    snapshot.succeed(this.snapshot);
    this.earlier.set(this.snapshot, this.version);
    this.opened = snapshot;
    this.reads.noteChanges(written, (this.version = ++versions));
  }

  changes(uri: string): boolean {
    return this.pending.get(uri)?.isChanged ?? false;
  }

  get hasChanges(): boolean {
    return this.undos.length > 0;
  }

  changedUris(): string[] {
    return [...this.pending.keys()].filter((uri) => this.changes(uri));
  }

  /** Throws unless this statement may write the document. */
  requireUpdate(uri: string): void {
    if (!this.isUpdate) {
      throw new CoppiceError(
        "XDMP-UPDATEFUNCTIONFROMQUERY",
        `A query statement cannot update ${JSON.stringify(uri)}. A script must call declareUpdate() first`,
      );
    }
    if (this.reads.isSuperseded(uri)) {
      throw new CoppiceError(
        "XDMP-DEADLOCK",
        `An update cannot change ${JSON.stringify(uri)}, which it read before an eval that it called changed it`,
      );
    }
  }

  find(uri: string): StoredDocument | undefined {
    const key = uriTerm(uri);
    if (this.keepsReads) this.reads.addUri(key);
    const document = this.snapshot.find(uri, key);
    if (document) this.documentsRead++;
    return document;
  }

  doc(uri: string): XNode | undefined {
    return this.find(uri)?.node();
  }

  search(query: Query): MatchCursor {
    return this.watched(this.snapshot.search(query));
  }

  partition(query: Query, purpose: "count" | "exists"): { sure: number; unsure: DocumentCursor } {
    const { sure, unsure } = this.snapshot.partition(query, purpose, this.onCounted);
    return { sure, unsure: this.watched(unsure) };
  }

  searchNodes(search: NodeSearch): NodeCursor {
    return new NodeCursor(this.snapshot, search, (view, number, isRead) => {
      if (isRead) this.onRead(view, number);
      else if (this.keepsReads) this.reads.addDocument(view, number);
    });
  }

  properties(uri: string): XNode | undefined {
    if (!this.propertiesByUri.has(uri)) {
      const document = this.find(uri);
      this.propertiesByUri.set(uri, document && propertiesDocument(document));
    }
    return this.propertiesByUri.get(uri);
  }

  insert(uri: string, node: XNode, metadata: Metadata = NO_METADATA): void {
    checkUri(uri);
    checkContent(node);
    const pending = this.pendingAt(uri);
    this.undos.push(
      pending.insert(node, pending.old ? keepingProperties(metadata, pending.old.metadata) : metadata),
    );
  }

  delete(uri: string): void {
    this.undos.push(this.existing(uri).delete());
  }

  /** Deletes the documents that match an exact query, without reading their nodes. */
  deleteAll(query: Query): void {
    for (const document of this.search(query).documents()) {
      this.undos.push(this.pendingAt(document.uri, document).delete());
    }
  }

  changeMetadata(uri: string, change: MetadataChange): void {
    this.undos.push(this.existing(uri).changeMetadata(change));
  }

  editNode(kind: EditKind, target: XNode, nodes: readonly XNode[]): void {
    const document = this.documentOf(target);
    const pending = this.pendingAt(document.uri, document);
    const inProperties = target.table.origin instanceof PropertiesOrigin;
    if (kind === "replace" && target.kind === DOCUMENT && !inProperties) {
      nodes.forEach(checkContent);
      this.undos.push(nodes.length === 0 ? pending.delete() : pending.insert(nodes[0], document.metadata));
      return;
    }
    const edit = { kind, row: target.row, nodes };
    checkEdit(target.table, edit);
    this.undos.push(inProperties ? pending.editProperties(target, edit) : pending.editNodes(target, edit));
  }

  /** With the changes that this statement has asked for. */
  get configuration(): Configuration {
    return this.configured ?? this.snapshot.configuration;
  }

  /** Saves a changed copy of `configuration`, with the commit. As in MarkLogic, a query may do so too. */
  configure(changed: Configuration): void {
    const before = this.configured;
    this.isUpdate = true;
    this.configured = changed;
    this.undos.push(() => (this.configured = before));
  }

  savepoint(): () => void {
    const kept = this.undos.length;
    return () => {
      for (const undo of this.undos.splice(kept).reverse()) undo();
    };
  }

  /** Applies the updates to a new stand. Undefined if there are none. */
  prepare(): PreparedUpdate | undefined {
    if (!this.hasChanges) return undefined;
    const update = new UpdateBuilder(this.snapshot);
    for (const pending of this.pending.values()) if (pending.isChanged) pending.writeTo(update);
    return { ...update.finish(this.reads.keys()), configuration: this.configured };
  }

  private watched(cursor: MatchCursor): MatchCursor {
    cursor.onRead = this.onRead;
    return cursor;
  }

  /** An update relies on these documents just as if a scan had read them. */
  readonly onCounted = (view: StandView, documents: Bitmap): void => {
    if (this.keepsReads) this.reads.addDocuments(view, documents);
  };

  readonly onRead = (view: StandView, number: number): void => {
    this.documentsRead++;
    if (!this.keepsReads) return;
    const version = view.snapshot === this.opened ? undefined : this.earlier.get(view.snapshot);
    if (version === undefined) this.reads.addDocument(view, number);
    else this.reads.addLate(new StoredDocument(view, number), version);
  };

  private pendingAt(uri: string, stored?: StoredDocument): PendingDocument {
    this.requireUpdate(uri);
    let pending = this.pending.get(uri);
    if (pending === undefined)
      this.pending.set(uri, (pending = new PendingDocument(uri, stored ?? this.find(uri))));
    return pending;
  }

  private existing(uri: string): PendingDocument {
    const pending = this.pendingAt(uri);
    if (!pending.exists) throw documentNotFound(uri);
    return pending;
  }

  private documentOf({ table, row }: XNode): StoredDocument {
    const { origin } = table;
    const document =
      origin instanceof StoredBlock
        ? origin.documentAt(row)
        : origin instanceof PropertiesOrigin && origin.document;
    const uri = document ? document.uri : origin?.documentUri(table.root(row));
    if (uri === undefined)
      throw new CoppiceError("XDMP-UPCONSTNODES", "Only a node of a stored document can be updated");
    if (
      !document ||
      (document.view.snapshot !== this.snapshot && !this.earlier.has(document.view.snapshot))
    ) {
      throw new CoppiceError(
        "XDMP-UPEXTNODES",
        `This node of ${JSON.stringify(uri)} is from another transaction`,
      );
    }
    return document;
  }
}

export function documentNotFound(uri: string): CoppiceError {
  return new CoppiceError("XDMP-DOCNOTFOUND", `There is no document at ${JSON.stringify(uri)}`);
}
