import type { RangeQuery } from "./columns/range.ts";

/**
 * What the indexes can be asked about a document. The logic has three values: a document surely
 * matches, may match, or does not. `not` swaps the first and the last, so a plan can put `unknown`
 * for whatever it cannot translate and still lose no answer.
 */
export type Query =
  | { readonly kind: "and" | "or"; readonly queries: readonly Query[] }
  | { readonly kind: "not"; readonly query: Query }
  /** Every document may match. */
  | { readonly kind: "unknown" }
  /** Exact: these child steps, taken from the document node, select something. */
  | { readonly kind: "path"; readonly steps: readonly Step[] }
  /** Exact: these child steps select more than one node. */
  | { readonly kind: "repeated-path"; readonly steps: readonly Step[] }
  /** Exact: elements or JSON properties with this name lie at more than one path. */
  | { readonly kind: "scattered-name"; readonly step: Step }
  /** Exact: a node at any depth has this name. */
  | { readonly kind: "name"; readonly step: Step }
  /**
   * Never sure: a node with this name may have this string as its value, or as a text child. It
   * ignores case, accents, spaces and punctuation, so it serves the codepoint collation and the
   * Unicode root collation. It says nothing about comparing as a number or a date.
   */
  | { readonly kind: "value"; readonly step: Step; readonly value: string }
  /** Never sure: a JSON number, boolean or object may have this name. These do not compare as their text does. */
  | { readonly kind: "json-scalar"; readonly step: Step }
  /** A text node has this folded word, or the document has it `count` times. Exact for a short ASCII word. */
  | { readonly kind: "word"; readonly letters: Uint8Array; readonly count?: number }
  /** A text node has a word that starts with these folded letters. Mostly sure for up to five ASCII letters. */
  | { readonly kind: "word-prefix"; readonly letters: Uint8Array }
  /** Never sure: the document may be at this URI. */
  | { readonly kind: "uri"; readonly uri: string }
  /** Exact: the document has properties, or a quality other than 0. */
  | { readonly kind: "facet"; readonly facet: "properties" | "quality" }
  | RangeQuery
  /** One node matches all of these, of which there is at least one. As exact as they are. */
  | { readonly kind: "same-node"; readonly queries: readonly RangeQuery[] }
  /** Exact. */
  | { readonly kind: "collection"; readonly name: string }
  /** Exact. The URI ends in a slash. A deep query includes subdirectories. */
  | { readonly kind: "directory"; readonly uri: string; readonly deep: boolean }
  /** Exact: the index has this term for the document. */
  | { readonly kind: "term"; readonly term: number }
  /** Exact: the role has this capability on the document. */
  | { readonly kind: "permission"; readonly role: string; readonly capability: string };

/** A name test. Unless it is for an attribute, it selects elements and JSON properties alike. */
export interface Step {
  readonly namespace: string;
  readonly local: string;
  readonly attribute: boolean;
}

export const EVERYTHING: Query = { kind: "and", queries: [] };
export const UNKNOWN: Query = { kind: "unknown" };

/** Paths longer than this are not indexed: the indexes answer "may match" for them. */
export const MAX_INDEXED_PATH_LENGTH = 64;
