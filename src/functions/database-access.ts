import type { Configuration } from "../database/config/configuration.ts";
import { noDatabase } from "../database/documents.ts";
import type { Metadata } from "../database/metadata.ts";
import type { Transaction } from "../database/transaction.ts";
import type { MetadataChange } from "../database/updates/pending-document.ts";
import type { Query } from "../index/query.ts";
import { uriOfNode, XNode } from "../model/nodes/node.ts";
import type { LazyItems } from "../xquery/builtin.ts";
import type { CallContext } from "../xquery/context.ts";

export function transactionOf({ documents }: CallContext): Transaction {
  if (documents.transaction) return documents.transaction;
  throw noDatabase();
}

export function configurationOf({ services }: CallContext): Configuration {
  return services.surroundings.snapshot().configuration;
}

/** The documents that match an exact query. */
export function documentsMatching({ documents }: CallContext, query: Query): XNode[] {
  const nodes: XNode[] = [];
  for (const cursor = documents.search(query); cursor.next();)
    nodes.push(new XNode(cursor.table, cursor.row));
  return nodes;
}

/** Like `documentsMatching`, but each document is read only when it is reached. */
export function streamDocuments(context: CallContext, query: Query): LazyItems {
  // A function that is invoked on another database or as another user may read on, so both are fixed now.
  const documents = context.documents.transaction?.asCurrentUser() ?? context.documents;
  return {
    count() {
      const { sure, unsure } = documents.partition(query, "count");
      let count = sure;
      while (unsure.next()) count++;
      return count;
    },
    *[Symbol.iterator]() {
      for (const cursor = documents.search(query); cursor.next();) yield new XNode(cursor.table, cursor.row);
    },
  };
}

/** The URIs of the documents that match an exact query. No document is read. */
export function urisMatching(context: CallContext, query: Query): string[] {
  return Array.from(transactionOf(context).search(query).documents(), (document) => document.uri);
}

export function metadataAt(context: CallContext, uri: string): Metadata | undefined {
  return transactionOf(context).find(uri)?.metadata;
}

/** The metadata of the stored document that the node is part of. */
export function metadataOfNode(context: CallContext, node: XNode): Metadata | undefined {
  const uri = uriOfNode(node);
  return uri === undefined ? undefined : metadataAt(context, uri);
}

export function setFacet<Facet extends keyof Metadata>(
  context: CallContext,
  uri: string,
  facet: Facet,
  value: Metadata[Facet],
): void {
  transactionOf(context).changeMetadata(uri, { ...facetChange(facet, () => value), overwrites: true });
}

/** Unlike `setFacet`, a statement may do this many times. */
export function changeFacet<Facet extends keyof Metadata>(
  context: CallContext,
  uri: string,
  facet: Facet,
  change: (value: Metadata[Facet]) => Metadata[Facet],
): void {
  transactionOf(context).changeMetadata(uri, facetChange(facet, change));
}

function facetChange<Facet extends keyof Metadata>(
  facet: Facet,
  change: (value: Metadata[Facet]) => Metadata[Facet],
): MetadataChange {
  return {
    facet,
    overwrites: false,
    apply: (metadata) => ({ ...metadata, [facet]: change(metadata[facet]) }),
  };
}
