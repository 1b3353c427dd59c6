// cts:term-query: the documents that have a term of the index, by the key that a plan shows.
import type { Stand } from "../database/stand/stand.ts";
import { type Bitmap, hasBit } from "../index/bitmap.ts";
import type { Query } from "../index/query.ts";
import { type TermQuery, toTermQuery } from "../index/resolve.ts";
import type { Term } from "../index/terms.ts";
import { stringOf } from "../model/atomize.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Atomic } from "../model/item.ts";
import type { Matcher } from "./matcher.ts";
import { ofDocuments } from "./scopes.ts";

export function withTerm(key: Atomic): Matcher {
  const text = stringOf(key).trim();
  const term = Number(text);
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(term))
    throw new CoppiceError(
      "XDMP-ARG",
      `cts:term-query takes a key from xdmp:plan, and ${text} is none. MarkLogic's keys mean nothing here`,
    );
  const postings = new Map<Stand, Bitmap | undefined>();
  return ofDocuments({ kind: "term", term }, ({ view: { stand }, number }) => {
    if (!postings.has(stand)) postings.set(stand, stand.documentsWith(term));
    const documents = postings.get(stand);
    return !!documents && hasBit(documents, number);
  });
}

/** The single terms that the query looks up. */
export function termsOf(query: Query): Term[] {
  const within = (part: TermQuery): Term[] =>
    typeof part === "number"
      ? [part]
      : "of" in part
        ? [...part.of, ...(part.kind === "all" ? part.except : [])].flatMap(within)
        : [];
  return [...new Set(within(toTermQuery(query, "possible")))];
}
