import { fullBitmap, intersect, subtract, unite, type Bitmap } from "./bitmap.ts";
import { candidateDocuments, matchingDocuments, type Columns } from "./columns/nodes.ts";
import type { RangeQuery } from "./columns/range.ts";
import { MAX_INDEXED_PATH_LENGTH, type Query, type Step } from "./query.ts";
import { collectionTerm, directoryTerm, facetTerm, FIRST_WORD_TERM, nameTerm, pathTerm } from "./terms.ts";
import {
  permissionTerm,
  repeatedPathTerm,
  ROOT_PATH,
  scatteredNameTerm,
  type Term,
  uriTerm,
} from "./terms.ts";
import { anyValueTerm, jsonScalarTerm, valueSeed, valueTerm } from "./text-terms.ts";
import { frequencyTerm, isSpelledOut, prefixTerms, wordTerm } from "./word-terms.ts";

/** The index of one stand. */
export interface Postings extends Columns {
  /** A bitmap that the caller may change, or undefined if no document has the term. It is `into`, if given. */
  documentsWith(term: Term, into?: Bitmap): Bitmap | undefined;
  /** The same for any of the terms from `first` to `last`. */
  documentsWithAny(first: Term, last: Term): Bitmap | undefined;
}

/** One bound of a query, as plain set algebra. */
export type TermQuery =
  | Term
  | { readonly kind: "terms"; readonly first: Term; readonly last: Term }
  | { readonly kind: "all"; readonly of: readonly TermQuery[]; readonly except: readonly TermQuery[] }
  /** The documents of the chunks whose extremes allow a match. */
  | { readonly kind: "chunks"; readonly query: RangeQuery }
  | { readonly kind: "nodes"; readonly queries: readonly RangeQuery[] }
  | { readonly kind: "any"; readonly of: readonly TermQuery[] };

/** Whether to find the documents that surely match, or all those that may. */
export type Bound = "sure" | "possible";

const EVERY_DOCUMENT: TermQuery = { kind: "all", of: [], except: [] };
const NO_DOCUMENT: TermQuery = { kind: "any", of: [] };

export function toTermQuery(query: Query, bound: Bound): TermQuery {
  switch (query.kind) {
    case "and":
      return allOf(query.queries.map((part) => toTermQuery(part, bound)));
    case "or":
      return anyOf(query.queries.map((part) => toTermQuery(part, bound)));
    case "not":
      return complement(toTermQuery(query.query, bound === "sure" ? "possible" : "sure"));
    case "unknown":
      return inexact(EVERY_DOCUMENT, bound);
    case "path":
    case "repeated-path":
      return pathQuery(query.steps, query.kind === "repeated-path", bound);
    case "name":
      return nameTerm(query.step);
    case "scattered-name":
      return scatteredNameTerm(nameTerm(query.step));
    case "value":
      return inexact(valueQuery(nameTerm(query.step), query.value), bound);
    case "json-scalar":
      return inexact(jsonScalarTerm(valueSeed(nameTerm(query.step))), bound);
    case "word":
      return wordQuery(query.letters, query.count, bound);
    case "word-prefix":
      return anyOf(
        prefixTerms(query.letters, bound === "sure").map((range) => ({ kind: "terms", ...range })),
      );
    case "uri":
      return inexact(uriTerm(query.uri), bound);
    case "facet":
      return facetTerm(query.facet);
    case "range":
      return nodesQuery([query], bound);
    case "same-node":
      return nodesQuery(query.queries, bound);
    case "collection":
      return collectionTerm(query.name);
    case "directory":
      return directoryTerm(query.uri, query.deep);
    case "term":
      return query.term;
    case "permission":
      return permissionTerm(query.role, query.capability);
  }
}

/**
 * The stand's documents that match, deleted ones included, or undefined if there are none.
 * Only those `within` are sure to be right, which lets a column skip the chunks that have none of them.
 */
export function resolve(query: TermQuery, postings: Postings, within?: Bitmap): Bitmap | undefined {
  if (typeof query === "number") return postings.documentsWith(query);
  if (query.kind === "chunks") return candidateDocuments(postings, query.query);
  if (query.kind === "nodes") return matchingDocuments(postings, query.queries, within);
  if (query.kind === "terms") return postings.documentsWithAny(query.first, query.last);
  let found: Bitmap | undefined;
  if (query.kind === "any") {
    for (const part of query.of) {
      const more =
        typeof part === "number" ? postings.documentsWith(part, found) : resolve(part, postings, within);
      if (more && more !== found) found = found ? unite(found, more) : more;
    }
    return found;
  }

  found = within?.slice();
  for (const part of query.of) {
    const more = resolve(part, postings, found);
    found = found && more ? intersect(found, more) : more;
    if (!found) return undefined;
  }
  found ??= fullBitmap(postings.documentCount);
  for (const part of query.except) found &&= subtract(found, resolve(part, postings, found));
  return found;
}

function inexact(candidates: TermQuery, bound: Bound): TermQuery {
  return bound === "sure" ? NO_DOCUMENT : candidates;
}

function nodesQuery(ranges: readonly RangeQuery[], bound: Bound): TermQuery {
  const queries = bound === "sure" ? ranges.map((range) => ({ ...range, orLeftOut: false })) : ranges;
  return allOf([...queries.map((query) => ({ kind: "chunks" as const, query })), { kind: "nodes", queries }]);
}

/** What reads least goes first, to narrow the rest. */
function costOf(query: TermQuery): number {
  if (typeof query === "number") return query >= FIRST_WORD_TERM ? 0 : 1;
  return query.kind === "chunks" ? 0 : query.kind === "nodes" ? 3 : 2;
}

/** A query in a loop asks for the same steps each time. */
const pathTerms = new WeakMap<readonly Step[], Term>();

function pathQuery(steps: readonly Step[], repeated: boolean, bound: Bound): TermQuery {
  if (steps.length > MAX_INDEXED_PATH_LENGTH) return inexact(EVERY_DOCUMENT, bound);
  if (steps.length === 0) return repeated ? NO_DOCUMENT : EVERY_DOCUMENT;
  const path = pathTerms.get(steps) ?? steps.reduce(pathTerm, ROOT_PATH);
  pathTerms.set(steps, path);
  return repeated ? repeatedPathTerm(path) : path;
}

function wordQuery(letters: Uint8Array, count: number | undefined, bound: Bound): TermQuery {
  const term = wordTerm(letters, letters.length);
  if (count !== undefined) return inexact(frequencyTerm(term, count), bound);
  return isSpelledOut(letters, letters.length) ? term : inexact(term, bound);
}

function valueQuery(name: Term, value: string): TermQuery {
  const wanted = valueTerm(name, value);
  const anyValue = anyValueTerm(valueSeed(name));
  return wanted === anyValue ? name : anyOf([wanted, anyValue]);
}

function allOf(parts: readonly TermQuery[]): TermQuery {
  if (parts.includes(NO_DOCUMENT)) return NO_DOCUMENT;
  const narrowing = parts.filter((part) => part !== EVERY_DOCUMENT);
  if (narrowing.length < 2) return narrowing.at(0) ?? EVERY_DOCUMENT;
  const of = new Set<TermQuery>();
  const except = new Set<TermQuery>();
  for (const part of narrowing) {
    if (typeof part === "number" || part.kind !== "all") of.add(part);
    else {
      for (const wanted of part.of) of.add(wanted);
      for (const unwanted of part.except) except.add(unwanted);
    }
  }
  return { kind: "all", of: [...of].sort((a, b) => costOf(a) - costOf(b)), except: [...except] };
}

function anyOf(parts: readonly TermQuery[]): TermQuery {
  if (parts.includes(EVERY_DOCUMENT)) return EVERY_DOCUMENT;
  const of = parts.filter((part) => part !== NO_DOCUMENT);
  return of.length === 0 ? NO_DOCUMENT : of.length === 1 ? of[0] : { kind: "any", of };
}

function complement(query: TermQuery): TermQuery {
  if (query === EVERY_DOCUMENT) return NO_DOCUMENT;
  return query === NO_DOCUMENT ? EVERY_DOCUMENT : { kind: "all", of: [], except: [query] };
}
