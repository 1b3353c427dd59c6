import { emptyBitmap, hasBit, intersect, nextBit, setBit, setBits, type Bitmap } from "../bitmap.ts";
import { firstWhere, lastAtMost } from "../sorted.ts";
import type { Chunk, ChunkSummary, Column } from "./chunk.ts";
import type { IndexDefinition } from "./definition.ts";
import { matchingCodes, type MatchingCodes, mayMatch, type RangeQuery } from "./range.ts";
import type { ColumnValue } from "./values.ts";

/** The columns of one stand. */
export interface Columns {
  readonly documentCount: number;
  column(index: IndexDefinition): Column;
}

const ROWS_PER_DOCUMENT = 2 ** 28;

/** Names a node of a stand. Keys ascend in document order. */
export const nodeKey = (document: number, row: number): number => document * ROWS_PER_DOCUMENT + row;
export const documentOf = (key: number): number => Math.floor(key / ROWS_PER_DOCUMENT);
/** Counted from the document's own row. */
export const rowOf = (key: number): number => key - documentOf(key) * ROWS_PER_DOCUMENT;

/** The documents of the chunks that can hold a match. It reads no chunk. */
export function candidateDocuments(stand: Columns, query: RangeQuery): Bitmap | undefined {
  const column = stand.column(query.index);
  if (!mayMatch(query, column, column.type)) return undefined;
  let found: Bitmap | undefined;
  for (const chunk of column.chunks) {
    if (!mayMatch(query, chunk, column.type)) continue;
    setBits((found ??= emptyBitmap(stand.documentCount)), chunk.first, chunk.end);
  }
  return found;
}

/** Of the documents `within`, those with a node that matches all the queries. */
export function matchingDocuments(
  stand: Columns,
  queries: readonly RangeQuery[],
  within?: Bitmap,
): Bitmap | undefined {
  if (queries.length > 1) return documentsOf(matchingNodes(stand, queries, within), stand.documentCount);
  let found: Bitmap | undefined;
  forEachMatch(stand, queries[0], within, (document) =>
    setBit((found ??= emptyBitmap(stand.documentCount)), document),
  );
  return found;
}

/** The ascending keys of the nodes that match all the queries, in the documents `within`. */
export function matchingNodes(stand: Columns, queries: readonly RangeQuery[], within?: Bitmap): Float64Array {
  for (const query of queries) {
    const candidates = candidateDocuments(stand, query);
    within = candidates && within ? intersect(candidates, within) : candidates;
    if (!within) return NO_NODES;
  }
  let nodes: Float64Array | undefined;
  for (const query of queries) {
    if (nodes?.length === 0) break;
    nodes = nodesMatching(stand, query, nodes ? documentsOf(nodes, stand.documentCount) : within, nodes);
  }
  return nodes ?? NO_NODES;
}

const NO_NODES = new Float64Array(0);

function nodesMatching(
  stand: Columns,
  query: RangeQuery,
  within: Bitmap | undefined,
  among: Float64Array | undefined,
): Float64Array {
  let keys = new Float64Array(among?.length ?? 256);
  let count = 0;
  let next = 0;
  forEachMatch(stand, query, within, (document, row) => {
    const key = nodeKey(document, row);
    if (count > 0 && keys[count - 1] === key) return;
    if (among) {
      while (next < among.length && among[next] < key) next++;
      if (next === among.length || among[next] !== key) return;
    } else if (count === keys.length) {
      const larger = new Float64Array(2 * count);
      larger.set(keys);
      keys = larger;
    }
    keys[count++] = key;
  });
  return keys.subarray(0, count);
}

export function documentsOf(nodes: Float64Array, documentCount: number): Bitmap | undefined {
  if (nodes.length === 0) return undefined;
  const documents = emptyBitmap(documentCount);
  for (let index = 0; index < nodes.length; index++) setBit(documents, documentOf(nodes[index]));
  return documents;
}

function forEachMatch(
  stand: Columns,
  query: RangeQuery,
  within: Bitmap | undefined,
  visit: (document: number, row: number) => void,
): void {
  const column = stand.column(query.index);
  column.chunks.forEach((summary, index) => {
    if (!touches(summary, within) || !mayMatch(query, summary, column.type)) return;
    const chunk = column.chunk(index);
    const matches = matchingCodes(query, chunk);
    if (matches) scan(chunk, summary, matches, within, visit);
  });
}

/** With at least this many entries to a document, it pays to jump over the unwanted documents. */
const LARGE_DOCUMENT = 32;

function scan(
  { codes, documents, rows }: Chunk,
  { first, end }: ChunkSummary,
  matches: MatchingCodes,
  within: Bitmap | undefined,
  visit: (document: number, row: number) => void,
): void {
  const scanEntries = (from: number, to: number): void => {
    for (let entry = from - 1; (entry = nextMatch(codes, matches, entry + 1, to)) < to;) {
      const document = first + documents[entry];
      if (!within || hasBit(within, document)) visit(document, rows[entry]);
    }
  };
  if (!within || codes.length < LARGE_DOCUMENT * (end - first)) return scanEntries(0, codes.length);
  for (let next = nextBit(within, first); next >= 0 && next < end; next = nextBit(within, next + 1)) {
    scanEntries(lastAtMost(documents, next - first - 1) + 1, lastAtMost(documents, next - first) + 1);
  }
}

/** Over this many entries, the built-in search for one code makes up for the cost of calling it. */
const LONG_RUN = 200;

function nextMatch(
  codes: Chunk["codes"],
  { start, end, flags }: MatchingCodes,
  from: number,
  to: number,
): number {
  const width = end - start;
  if (width === 1 && to - from > LONG_RUN && codes[from] !== start) {
    const found = codes.subarray(from, to).indexOf(start);
    return found < 0 ? to : from + found;
  }
  for (let entry = from; entry < to; entry++) {
    const code = codes[entry];
    if ((code - start) >>> 0 < width && (flags === undefined || flags[code] !== 0)) return entry;
  }
  return to;
}

/** Whether one of the documents is in the chunk's run. With no bitmap, all are meant. */
export function touches({ first, end }: ChunkSummary, documents: Bitmap | undefined): boolean {
  const next = documents ? nextBit(documents, first) : first;
  return next >= 0 && next < end;
}

/** The least or greatest value of the nodes that `forEachEntryIn` would visit. Only that one is parsed. */
export function extremeIn(
  column: Column,
  from: number,
  to: number,
  greatest: boolean,
): ColumnValue | undefined {
  let best = -1;
  const chunk = forEachCodeIn(column, from, to, (_, code) => {
    if (best < 0 || code > best === greatest) best = code;
  });
  return best < 0 ? undefined : chunk?.value(best);
}

/** Visits the values of one document's nodes, from the key `from` up to, but not including, `to`. */
export function forEachEntryIn(
  column: Column,
  from: number,
  to: number,
  visit: (key: number, value: ColumnValue) => void,
): void {
  forEachCodeIn(column, from, to, (key, code, chunk) => visit(key, chunk.value(code)));
}

function forEachCodeIn(
  column: Column,
  from: number,
  to: number,
  visit: (key: number, code: number, chunk: Chunk) => void,
): Chunk | undefined {
  const index = firstWhere(column.chunks.length, (each) => column.chunks[each].end > documentOf(from));
  if (index === column.chunks.length || column.chunks[index].first > documentOf(from)) return undefined;
  const { first } = column.chunks[index];
  const chunk = column.chunk(index);
  const { codes, documents, rows } = chunk;
  const keyAt = (entry: number): number => nodeKey(first + documents[entry], rows[entry]);
  let entry = firstWhere(codes.length, (each) => keyAt(each) >= from);
  for (; entry < codes.length && keyAt(entry) < to; entry++) {
    if (codes[entry] < chunk.valueCount) visit(keyAt(entry), codes[entry], chunk);
  }
  return chunk;
}
