import { type Bitmap, members } from "../index/bitmap.ts";
import type { Query } from "../index/query.ts";
import { uriTerm } from "../index/terms.ts";
import { CoppiceError } from "../model/errors.ts";
import { type EditKind, isOfTag } from "../model/nodes/edits.ts";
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
import { mayAccess, WriteChecks } from "./security/access.ts";
import { checkConfiguring } from "./security/configuring.ts";
import { OWNER, type Principal } from "./security/principal.ts";
import type { Snapshot } from "./snapshot.ts";
import { StoredBlock, type StoredDocument, type StandView } from "./stored-block.ts";
import type { DocumentChange } from "./triggers/events.ts";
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
  private readonly actor: { readonly principal: Principal };
  private opened: Snapshot | undefined;
  private configured: Configuration | undefined;
  /** The snapshots that it has moved on from, with their versions. */
  private readonly earlier = new WeakMap<object, number>();
  private readonly pending = new Map<string, PendingDocument>();
  private readonly undos: Undo[] = [];
  /** Parsed once each, so that their nodes keep their identity. */
  private readonly propertiesByUri = new Map<string, XNode | undefined>();

  /**
   * `openSnapshot` is called on first use, so a statement that reads nothing needs no database.
   * Each read and write is checked for whoever `actor` names at that moment.
   */
  constructor(openSnapshot: () => Snapshot, options: TransactionKind, actor = { principal: OWNER }) {
    this.actor = actor;
    this.openSnapshot = openSnapshot;
    this.isUpdate = options.update;
    this.mayBecomeUpdate = options.mayBecomeUpdate ?? false;
  }

  get keepsReads(): boolean {
    return this.isUpdate || this.mayBecomeUpdate;
  }

  get principal(): Principal {
    return this.actor.principal;
  }

  /** What the user may read of it. */
  get snapshot(): Snapshot {
    return this.whole.seenBy(this.principal);
  }

  private get whole(): Snapshot {
    return (this.opened ??= this.openSnapshot());
  }

  get hasRead(): boolean {
    return this.opened !== undefined;
  }

  /** Reads on from a later snapshot. If `written` has a document that it has read, `reads` is then outdated. */
  moveTo(snapshot: Snapshot, written: readonly Float64Array[]): void {
    snapshot.succeed(this.whole);
    this.earlier.set(this.whole, this.version);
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

  documentChanges(): DocumentChange[] {
    return [...this.pending.values()].filter(({ isChanged }) => isChanged).map((pending) => pending.change());
  }

  /** Throws unless this statement may write the document. */
  requireUpdate(uri: string): void {
    if (!this.isUpdate) {
      throw new CoppiceError(
        "XDMP-UPDATEFUNCTIONFROMQUERY",
        `A query statement cannot update ${JSON.stringify(uri)}. JavaScript calls declareUpdate() first, and XQuery can declare option xdmp:update "true"`,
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
    return this.findIn(this.snapshot, uri);
  }

  private findIn(snapshot: Snapshot, uri: string): StoredDocument | undefined {
    const key = uriTerm(uri);
    if (this.keepsReads) this.reads.addUri(key);
    const document = snapshot.find(uri, key);
    if (document) this.documentsRead++;
    return document;
  }

  doc(uri: string): XNode | undefined {
    return this.find(uri)?.node();
  }

  search(query: Query, reader: Principal = this.principal): MatchCursor {
    return this.watched(this.whole.seenBy(reader).search(query));
  }

  partition(
    query: Query,
    purpose: "count" | "exists",
    reader: Principal = this.principal,
  ): { sure: number; unsure: DocumentCursor } {
    const { sure, unsure } = this.whole.seenBy(reader).partition(query, purpose, this.onCounted);
    return { sure, unsure: this.watched(unsure) };
  }

  /** For searches that are made later, when another user may be running. */
  asCurrentUser(): Pick<Documents, "search" | "partition"> {
    const { principal } = this;
    return {
      search: (query) => this.search(query, principal),
      partition: (query, purpose) => this.partition(query, purpose, principal),
    };
  }

  searchNodes(search: NodeSearch): NodeCursor {
    return new NodeCursor(this.snapshot, search, (view, number, isRead) =>
      isRead ? this.onRead(view, number) : this.relyOn(view, number),
    );
  }

  properties(uri: string): XNode | undefined {
    const document = this.find(uri);
    if (!document) return undefined;
    if (!this.propertiesByUri.has(uri)) this.propertiesByUri.set(uri, propertiesDocument(document));
    return this.propertiesByUri.get(uri);
  }

  insert(uri: string, node: XNode, metadata: Metadata = NO_METADATA): void {
    checkUri(uri);
    checkContent(node);
    const pending = this.pendingAt(uri);
    this.checksAt(uri)?.insert(pending.old?.metadata, metadata);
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
      const pending = this.pendingAt(document.uri, document);
      this.checksAt(document.uri)?.change(document.metadata);
      this.undos.push(pending.delete());
    }
  }

  changeMetadata(uri: string, change: MetadataChange): void {
    const pending = this.existing(uri);
    const checks = this.checksAt(uri);
    if (checks) {
      const before = pending.newMetadata();
      checks.relabel(before, change.apply(before));
    }
    this.undos.push(pending.changeMetadata(change));
  }

  editNode(kind: EditKind, target: XNode, nodes: readonly XNode[]): void {
    const document = this.documentOf(target);
    const pending = this.pendingAt(document.uri, document);
    const inProperties = target.table.origin instanceof PropertiesOrigin;
    const isWhole = kind === "replace" && target.kind === DOCUMENT && !inProperties;
    const lesser = isWhole
      ? []
      : kind === "replace" || isOfTag({ kind })
        ? ["node-update"]
        : ["node-update", "insert"];
    this.checksAt(document.uri)?.change(document.metadata, ...lesser);
    if (isWhole) {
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
    return this.configured ?? this.whole.configuration;
  }

  /** Saves a changed copy of `configuration`, with the commit. As in MarkLogic, a query may do so too. */
  configure(changed: Configuration): void {
    const before = this.configured;
    checkConfiguring(this.principal, this.configuration, changed);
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
    return this.hasChanges ? Transaction.prepareTogether([this]) : undefined;
  }

  /** One update for statements that have read the same position, of which none depends on another. */
  static prepareTogether(statements: readonly Transaction[]): PreparedUpdate | undefined {
    if (statements.length === 0) return undefined;
    const update = new UpdateBuilder(statements[0].whole);
    for (const { pending } of statements)
      for (const each of pending.values()) if (each.isChanged) each.writeTo(update);
    const reads = statements.flatMap(({ reads }) => reads.keys());
    return { ...update.finish(reads), configuration: statements[0].configured };
  }

  private watched(cursor: MatchCursor): MatchCursor {
    cursor.onRead = this.onRead;
    return cursor;
  }

  /** An update relies on these documents just as if a scan had read them. */
  readonly onCounted = (view: StandView, documents: Bitmap): void => {
    if (!this.keepsReads) return;
    if (!this.earlier.has(view.snapshot)) this.reads.addDocuments(view, documents);
    else for (const number of members(documents)) this.relyOn(view, number);
  };

  readonly onRead = (view: StandView, number: number): void => {
    this.documentsRead++;
    this.relyOn(view, number);
  };

  private relyOn(view: StandView, number: number): void {
    if (!this.keepsReads) return;
    const version = view.snapshot === this.opened ? undefined : this.earlier.get(view.snapshot);
    if (version === undefined) this.reads.addDocument(view, number);
    else this.reads.addLate(view.stand.uriOf(number), version);
  }

  private pendingAt(uri: string, stored?: StoredDocument): PendingDocument {
    this.requireUpdate(uri);
    let pending = this.pending.get(uri);
    if (pending === undefined)
      this.pending.set(uri, (pending = new PendingDocument(uri, stored ?? this.findIn(this.whole, uri))));
    return pending;
  }

  /** Nothing for a user who passes them all. */
  private checksAt(uri: string): WriteChecks | undefined {
    const { principal } = this;
    return principal.isAdmin ? undefined : new WriteChecks(principal, this.whole.configuration, uri);
  }

  /** One that the user may change. */
  private existing(uri: string): PendingDocument {
    const pending = this.pendingAt(uri);
    const old = pending.old?.metadata;
    if (old ? !mayAccess(this.principal, old, "read", "update") : !pending.exists)
      throw documentNotFound(uri);
    this.checksAt(uri)?.change(old);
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
    if (!document || (document.view.snapshot !== this.whole && !this.earlier.has(document.view.snapshot))) {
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
