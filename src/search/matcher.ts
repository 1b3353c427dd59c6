import type { Snapshot } from "../database/snapshot.ts";
import { type Query, UNKNOWN } from "../index/query.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import type { Candidates, Tree } from "./tree.ts";

/** What a cts:query means: for the indexes, for a node, and for relevance. */
export interface Matcher {
  /**
   * With `isWhole`, this is about a document's document node. Otherwise it is true only where all of a
   * document's nodes match, and false only where none does.
   */
  index(isWhole: boolean): Query;
  /** If the columns can tell: the ascending keys of some nodes of a document. A node that matches is one, or is above one. */
  anchors?(among: Candidates, number: number): Float64Array | undefined;
  /** Whether the node at the row, with all that is below it, matches. */
  test(tree: Tree, row: number): boolean;
  /** Where a node that passes the test matches, in any order. Some queries match at no place. */
  matches(tree: Tree, row: number): readonly Match[];
  readonly terms: readonly ScoreTerm[];
}

/** A stretch of a tree's words, from the first to the last. */
export interface Match {
  readonly first: number;
  readonly last: number;
  readonly hits: readonly Hit[];
}

/** Matching text: bytes of the table that are part of a text node. */
interface Hit {
  readonly row: number;
  readonly start: number;
  readonly end: number;
  readonly query: CtsQuery;
}

/** Adds to the score of the documents that may match its query. */
export interface ScoreTerm {
  readonly weight: number;
  readonly query: Query;
  /** Those that may have it this many times. */
  readonly repeated?: (count: number) => Query;
}

/** What a query is compiled with. */
export interface Compiler {
  /** Absent where there is no database. */
  readonly snapshot: Snapshot | undefined;
  readonly compile: (query: CtsQuery) => Matcher;
}

export const NOWHERE = (): readonly Match[] => [];

export const allOf = (...queries: readonly Query[]): Query => ({ kind: "and", queries });
export const anyOf = (queries: readonly Query[]): Query =>
  queries.length === 1 ? queries[0] : { kind: "or", queries };

/** What a query about some node of a document says about one node in particular. */
export function somewhere(query: Query, isWhole: boolean): Query {
  return isWhole ? query : allOf(query, UNKNOWN);
}

/** A match at a node that has no matching text to show. */
export function matchAt(tree: Tree, row: number): Match {
  const first = tree.wordsBefore(row);
  return { first, last: first, hits: [] };
}

export function matchesIfAny(matcher: Matcher, tree: Tree, row: number): readonly Match[] {
  return matcher.test(tree, row) ? matcher.matches(tree, row) : [];
}
