// Gives a search's nodes in order, reading as few documents as that order allows.
import { StoredDocument } from "../database/stored-block.ts";
import { nextBit } from "../index/bitmap.ts";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { extremeIn, nodeKey } from "../index/columns/nodes.ts";
import { type ColumnValue, valueTypeOf } from "../index/columns/values.ts";
import { CODEPOINT_COLLATION } from "../model/collation.ts";
import { compareSortKeys } from "../model/compare.ts";
import type { Atomic } from "../model/item.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { Order } from "./options.ts";
import type { Candidate, Search } from "./search.ts";

/** Undefined where there is no value, which sorts last. */
type Key = ColumnValue | undefined;

interface Sorter {
  /** No node of the document sorts before this. */
  keyOfDocument(candidate: Candidate): Key;
  keyOfNode(candidate: Candidate, node: XNode): Key;
  compare(a: Key, b: Key): number;
}

/** How many more candidates than are wanted may pile up between sorts. */
const SORT_SLACK = 256;

export function* orderedNodes(search: Search): Generator<XNode> {
  const candidates = unsorted(search);
  if (!candidates) return yield* sorted(search, sortersOf(search));
  let rank = 0;
  for (const candidate of candidates) {
    for (const node of search.nodesOf(candidate, rank++)) yield node;
  }
}

/** The first `count` of the candidates that `keeps` takes, in the order of whole documents. None is read. */
export function firstCandidates(
  search: Search,
  count: number,
  keeps: (candidate: Candidate) => boolean,
): Candidate[] {
  const candidates = unsorted(search);
  const first: Candidate[] = [];
  for (const candidate of candidates ?? []) if (keeps(candidate) && first.push(candidate) === count) break;
  if (candidates) return first;

  const sorters = sortersOf(search);
  let best: { candidate: Candidate; keys: Key[] }[] = [];
  let last: Key[] | undefined;
  const trim = (): void => {
    best = best.sort((a, b) => compareKeys(sorters, a.keys, b.keys)).slice(0, count);
    last = best.at(count - 1)?.keys;
  };
  for (const candidate of search.inDocumentOrder()) {
    if (!keeps(candidate)) continue;
    const keys = sorters.map((sorter) => sorter.keyOfDocument(candidate));
    if (last && compareKeys(sorters, keys, last) >= 0) continue;
    if (best.push({ candidate, keys }) > 2 * count + SORT_SLACK) trim();
  }
  trim();
  return best.map(({ candidate }) => candidate);
}

/** The candidates, if their order needs no sort. */
function unsorted(search: Search): Iterable<Candidate> | undefined {
  const { orders } = search.options;
  const [first] = orders;
  if (orders.length === 0 || (first.key === "document" && !first.descending)) return search.inDocumentOrder();
  return orders.length === 1 && first.key === "score" && first.descending ? byRelevance(search) : undefined;
}

function sortersOf(search: Search): Sorter[] {
  return search.options.orders.map((order) => sorterOf(search, order));
}

function compareKeys(sorters: readonly Sorter[], a: readonly Key[], b: readonly Key[]): number {
  return sorters.reduce((order, { compare }, at) => order || compare(a[at], b[at]), 0);
}

/** Scores take few distinct values, so the candidates are dealt into a list for each. */
function* byRelevance(search: Search): Generator<Candidate> {
  const scores = search.scores.filter((stand) => stand !== undefined);
  if (scores.every(({ base, extra }) => !extra && base === scores[0].base))
    return yield* search.inDocumentOrder();
  const stands = search.allCandidates;
  const lists = new Map<number, number[]>();
  stands.forEach(({ documents }, stand) => {
    for (let number = -1; (number = nextBit(documents, number + 1)) >= 0;) {
      const score = scores[stand].of(number);
      if (!lists.get(score)?.push(stand, number)) lists.set(score, [stand, number]);
    }
  });
  for (const [, list] of [...lists].sort(([a], [b]) => b - a)) {
    for (let at = 0; at < list.length; at += 2) yield { among: stands[list[at]], number: list[at + 1] };
  }
}

/**
 * Documents are read in the order of their first keys, in batches that double. A node is given out
 * once it sorts before all that an unread document can have.
 */
function* sorted(search: Search, sorters: readonly Sorter[]): Generator<XNode> {
  const [first] = sorters;
  const documents = Array.from(search.inDocumentOrder(), (candidate, position) => ({
    candidate,
    position,
    key: first.keyOfDocument(candidate),
  })).sort((a, b) => first.compare(a.key, b.key));

  let waiting: { node: XNode; keys: Key[]; position: number }[] = [];
  for (let rank = 0; rank < documents.length;) {
    for (const end = Math.min(documents.length, 2 * rank + 2); rank < end; rank++) {
      const { candidate, position } = documents[rank];
      for (const node of search.nodesOf(candidate, rank)) {
        waiting.push({ node, position, keys: sorters.map((sorter) => sorter.keyOfNode(candidate, node)) });
      }
    }
    waiting.sort((a, b) => compareKeys(sorters, a.keys, b.keys) || a.position - b.position);
    const next = documents.at(rank);
    const held = next ? waiting.findIndex(({ keys }) => first.compare(keys[0], next.key) >= 0) : -1;
    for (const { node } of held < 0 ? waiting : waiting.slice(0, held)) yield node;
    waiting = held < 0 ? [] : waiting.slice(held);
  }
}

function sorterOf(search: Search, { key = "document", descending }: Order): Sorter {
  const stored = ({ among, number }: Candidate): StoredDocument => new StoredDocument(among.view, number);
  const byDocument = (keyOf: (candidate: Candidate) => number | string): Sorter => ({
    keyOfDocument: keyOf,
    keyOfNode: keyOf,
    compare: (a, b) => (descending ? -1 : 1) * compareSortKeys(a as Atomic, b as Atomic, CODEPOINT_COLLATION),
  });
  if (key === "document") return byDocument(({ among, number }) => among.view.firstOrder + number);
  if (key === "quality") return byDocument((candidate) => stored(candidate).metadata.quality);
  if (typeof key === "string") return byDocument((candidate) => search.scoreOf(candidate));
  if (key.kind === "uri") return byDocument((candidate) => stored(candidate).uri);
  return byIndex(key.indexAmong(search.snapshot.indexes), descending);
}

/** A node sorts by its own best value, or by its document's if it has none. */
function byIndex(index: IndexDefinition, descending: boolean): Sorter {
  const type = valueTypeOf(index);
  const compare = (a: Key, b: Key): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return descending ? type.compare(b, a) : type.compare(a, b);
  };
  const best = ({ among }: Candidate, from: number, to: number): Key =>
    extremeIn(among.stand.column(index), from, to, descending);
  const known = new WeakMap<Candidate, Key>();
  return {
    compare,
    keyOfDocument: (candidate) =>
      best(candidate, nodeKey(candidate.number, 0), nodeKey(candidate.number + 1, 0)),
    keyOfNode(candidate, { table, row }) {
      const from = nodeKey(candidate.number, row - table.root(row));
      const own = best(candidate, from, from + table.sizes[row]);
      if (own === undefined && !known.has(candidate)) known.set(candidate, this.keyOfDocument(candidate));
      return own ?? known.get(candidate);
    },
  };
}
