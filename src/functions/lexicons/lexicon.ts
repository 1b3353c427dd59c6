// The sources of values: indexes, URIs and collections.
import type { Reference } from "../../search/reference.ts";
import { distinctValues } from "../../database/lexicon.ts";
import type { Snapshot } from "../../database/snapshot.ts";
import { StoredDocument } from "../../database/stored-block.ts";
import { orderedUris } from "../../database/uri-order.ts";
import { nextBit } from "../../index/bitmap.ts";
import type { IndexDefinition } from "../../index/columns/definition.ts";
import type { DistinctValue, ValueOrder } from "../../index/columns/distinct.ts";
import { forEachEntryIn, nodeKey } from "../../index/columns/nodes.ts";
import { overlaps } from "../../index/columns/range.ts";
import { type ColumnValue, valueTypeOf } from "../../index/columns/values.ts";
import {
  CODEPOINT_COLLATION,
  type Collation,
  compareCodepoints,
  requireCollation,
} from "../../model/collation.ts";
import type { Chosen } from "./documents.ts";

export interface Entry {
  /** Orders the nodes of a document. */
  readonly node: number;
  readonly value: ColumnValue;
}

export interface Lexicon {
  readonly type: IndexDefinition["type"];
  readonly collation: Collation;
  readonly nullable: boolean;
  readonly compare: (a: ColumnValue, b: ColumnValue) => number;
  entriesOf(stand: number, document: number): Entry[];
  /** Where that is quicker than going through the documents. */
  distinct?(documents: Chosen, order: ValueOrder): Iterable<DistinctValue>;
}

export function lexiconOf(snapshot: Snapshot, reference: Reference): Lexicon {
  const { kind, nullable } = reference;
  if (kind !== "uri" && kind !== "collection")
    return indexLexicon(snapshot, reference.indexAmong(snapshot.indexes), nullable);
  const lexicon: Lexicon = {
    type: "string",
    collation: CODEPOINT_COLLATION,
    nullable,
    compare: (a, b) => compareCodepoints(a as string, b as string),
    entriesOf(stand, number) {
      const { uri, metadata } = new StoredDocument(snapshot.view(stand), number);
      return (kind === "uri" ? [uri] : metadata.collections).map((value) => ({
        node: nodeKey(number, 0),
        value,
      }));
    },
  };
  if (kind === "collection") {
    return {
      ...lexicon,
      distinct(documents, { interval = {}, descending }) {
        const counts = collectionCounts(snapshot, documents).filter(({ value }) =>
          overlaps(interval, value, value, lexicon),
        );
        return counts.sort((a, b) => (descending ? -1 : 1) * lexicon.compare(a.value, b.value));
      },
    };
  }
  return {
    ...lexicon,
    *distinct(documents, order) {
      for (const value of orderedUris(snapshot, documents, order)) yield { value, documents: 1, entries: 1 };
    },
  };
}

/** The documents of a block that are labelled alike share one list of collections, so the lists are counted first. */
function collectionCounts(snapshot: Snapshot, documents: Chosen): DistinctValue[] {
  const counts = new Map<string, number>();
  documents.forEach((chosen, index) => {
    const { stand } = snapshot.view(index);
    for (let number = chosen ? nextBit(chosen, 0) : -1; chosen && number >= 0;) {
      const block = stand.blockOf(number);
      const [first, { metadata }] = [stand.blockStarts[block], stand.catalog(block)];
      const lists = new Map<readonly string[], number>();
      for (; number >= 0 && number < first + metadata.length; number = nextBit(chosen, number + 1)) {
        const { collections } = metadata[number - first];
        lists.set(collections, (lists.get(collections) ?? 0) + 1);
      }
      for (const [names, count] of lists)
        for (const name of names) counts.set(name, (counts.get(name) ?? 0) + count);
    }
  });
  return Array.from(counts, ([value, count]) => ({ value, documents: count, entries: count }));
}

function indexLexicon(snapshot: Snapshot, index: IndexDefinition, nullable: boolean): Lexicon {
  return {
    type: index.type,
    collation: index.collation === "" ? CODEPOINT_COLLATION : requireCollation(index.collation),
    nullable,
    compare: valueTypeOf(index).compare,
    entriesOf(stand, number) {
      const entries: Entry[] = [];
      const column = snapshot.view(stand).stand.column(index);
      forEachEntryIn(column, nodeKey(number, 0), nodeKey(number + 1, 0), (node, value) =>
        entries.push({ node, value }),
      );
      return entries;
    },
    distinct: (documents, order) =>
      distinctValues(snapshot, index, { ...order, documents: (stand) => documents[stand] }),
  };
}

/** Visits each chosen document's entries, a list for each lexicon. */
export function forEachDocument(
  lexicons: readonly Lexicon[],
  documents: Chosen,
  visit: (entries: Entry[][]) => void,
): void {
  documents.forEach((chosen, stand) => {
    for (let number = -1; chosen && (number = nextBit(chosen, number + 1)) >= 0;) {
      visit(lexicons.map((lexicon) => lexicon.entriesOf(stand, number)));
    }
  });
}
