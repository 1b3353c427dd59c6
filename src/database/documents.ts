import type { Query } from "../index/query.ts";
import { CoppiceError } from "../model/errors.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import type { Transaction } from "./transaction.ts";

/** Document nodes in document order, read only as they are asked for. */
export interface DocumentCursor {
  /** Moves to the next document, or returns false at the end. */
  next(): boolean;
  readonly table: NodeTable;
  readonly row: number;
}

/** What a statement sees of its database. */
export interface Documents {
  /** The document node at exactly this URI. */
  doc(uri: string): XNode | undefined;
  /** The documents that surely match or may match. */
  search(query: Query): DocumentCursor;
  /**
   * Counts the documents that surely match without reading them, and gives those that only may.
   * For "exists", it stops at the first sure one.
   */
  partition(
    query: Query,
    purpose: "count" | "exists",
  ): { readonly sure: number; readonly unsure: DocumentCursor };
  /** Returns a function that drops every update asked for since this call. */
  savepoint(): () => void;
  /** Differs whenever reads may give other answers: in another transaction, as another user, or after an update has waited. */
  readonly version?: number;
  /** For the built-ins that update, or that read metadata. Absent where there is no database. */
  readonly transaction?: Transaction;
}

export function noDatabase(): CoppiceError {
  return new CoppiceError("XDMP-NODB", "This function needs a database, and the query runs without one");
}
