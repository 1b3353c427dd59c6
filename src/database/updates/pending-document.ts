import { uriTerm, type Term } from "../../index/terms.ts";
import { CoppiceError } from "../../model/errors.ts";
import { applyEdits } from "../../model/nodes/apply-edits.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { TreeEdits, type Edit } from "../../model/nodes/edits.ts";
import { DOCUMENT } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import { NO_METADATA, type Metadata } from "../metadata.ts";
import { editedProperties } from "../properties.ts";
import type { StoredDocument } from "../stored-block.ts";
import type { DocumentChange } from "../triggers/events.ts";
import { readTrigger, TRIGGERS_DIRECTORY } from "../triggers/trigger.ts";
import type { UpdateBuilder } from "../update-builder.ts";
import { checkRoot } from "./shape-rules.ts";

/** Takes back one update. Undoing goes from the latest to the earliest. */
export type Undo = () => void;

export interface MetadataChange {
  readonly facet: keyof Metadata;
  /** It sets the whole facet, so it conflicts with any other change to that. */
  readonly overwrites: boolean;
  apply(metadata: Metadata): Metadata;
}

/** All that a statement has asked for one URI. Each request that conflicts with an earlier one is refused. */
export class PendingDocument {
  readonly uri: string;
  readonly old: StoredDocument | undefined;
  private content: { readonly node: XNode; readonly metadata: Metadata } | undefined = undefined;
  private deletions = 0;
  private nodeEdits: TreeEdits | undefined = undefined;
  private propertyEdits: TreeEdits | undefined = undefined;
  private readonly changes: MetadataChange[] = [];

  constructor(uri: string, old: StoredDocument | undefined) {
    this.uri = uri;
    this.old = old;
  }

  get isChanged(): boolean {
    return this.deletions > 0 || this.isWritten;
  }

  /** It is stored already, or this statement inserts it. */
  get exists(): boolean {
    return this.old !== undefined || this.content !== undefined;
  }

  insert(node: XNode, metadata: Metadata): Undo {
    if (this.content) throw this.conflict("is inserted twice");
    if (this.deletions > 0 || hasEdits(this.nodeEdits))
      throw this.conflict("is inserted and also changed or deleted");
    this.content = { node, metadata };
    return () => (this.content = undefined);
  }

  delete(): Undo {
    if (this.isWritten) throw this.conflict("is deleted and also changed");
    this.deletions++;
    return () => this.deletions--;
  }

  editNodes(target: XNode, edit: Edit): Undo {
    if (this.content || this.deletions > 0) throw this.conflict("is changed and also inserted or deleted");
    const root = target.table.root(target.row);
    this.nodeEdits ??= editsOfTree(target);
    // After a wait, a merge may have put the same document in other rows.
    return this.addEdit(this.nodeEdits, { ...edit, row: edit.row - root + this.nodeEdits.root });
  }

  editProperties(target: XNode, edit: Edit): Undo {
    if (this.deletions > 0 || this.changes.some(({ facet }) => facet === "properties")) {
      throw this.conflict("has its properties changed twice");
    }
    return this.addEdit((this.propertyEdits ??= editsOfTree(target)), edit);
  }

  changeMetadata(change: MetadataChange): Undo {
    if (this.deletions > 0) throw this.conflict("is deleted and also changed");
    const clashes = (other: MetadataChange): boolean =>
      other.facet === change.facet && (other.overwrites || change.overwrites);
    if (this.changes.some(clashes) || (change.facet === "properties" && hasEdits(this.propertyEdits))) {
      throw this.conflict(`has its ${change.facet === "values" ? "metadata" : change.facet} set twice`);
    }
    this.changes.push(change);
    return () => this.changes.pop();
  }

  change(): DocumentChange {
    const isOnlyProperties =
      !this.content && !hasEdits(this.nodeEdits) && this.changes.every(({ facet }) => facet === "properties");
    const after = this.deletions > 0 ? undefined : this.newMetadata();
    return { uri: this.uri, before: this.old?.metadata, after, isOnlyProperties };
  }

  writeTo(update: UpdateBuilder): void {
    const key: Term = uriTerm(this.uri);
    if (this.deletions > 0) return update.remove(key, this.old);
    const document = this.newDocument(update.builder);
    checkRoot(document.table, document.row, this.uri);
    // One that cannot be read would stop every update that it might be for.
    if (this.uri.startsWith(TRIGGERS_DIRECTORY)) readTrigger(document);
    update.write(this.uri, key, this.newMetadata(), document, this.old);
  }

  private newDocument(builder: TreeBuilder): XNode {
    const root = builder.table.rowCount;
    if (this.nodeEdits && !this.content) {
      applyEdits(this.nodeEdits, builder);
      return new XNode(builder.table, root);
    }
    const node = this.content?.node ?? this.old?.node();
    if (node?.kind === DOCUMENT) return node;
    builder.open(DOCUMENT);
    if (node) builder.copy(node.table, node.row);
    return new XNode(builder.table, builder.close());
  }

  private get isWritten(): boolean {
    return (
      this.content !== undefined ||
      this.changes.length > 0 ||
      hasEdits(this.nodeEdits) ||
      hasEdits(this.propertyEdits)
    );
  }

  newMetadata(): Metadata {
    let metadata = this.content?.metadata ?? this.old?.metadata ?? NO_METADATA;
    if (hasEdits(this.propertyEdits))
      metadata = { ...metadata, properties: editedProperties(this.propertyEdits) };
    for (const change of this.changes) metadata = change.apply(metadata);
    return metadata;
  }

  private addEdit(edits: TreeEdits, edit: Edit): Undo {
    if (edits.conflictsWith(edit)) throw this.conflict("has a node replaced or deleted, and also changed");
    edits.add(edit);
    return () => edits.undo(edit);
  }

  private conflict(reason: string): CoppiceError {
    return new CoppiceError(
      "XDMP-CONFLICTINGUPDATES",
      `Conflicting updates: ${JSON.stringify(this.uri)} ${reason}`,
    );
  }
}

function hasEdits(edits: TreeEdits | undefined): edits is TreeEdits {
  return edits !== undefined && !edits.isEmpty;
}

function editsOfTree({ table, row }: XNode): TreeEdits {
  return new TreeEdits(table, table.root(row));
}
