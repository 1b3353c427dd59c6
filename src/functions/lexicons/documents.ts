// Chooses the documents whose values a lexicon function gives.
import { type Bitmap, emptyBitmap, nextBit, setBit, subtract } from "../../index/bitmap.ts";
import { EVERYTHING } from "../../index/query.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { orderedNodes } from "../../search/ordering.ts";
import type { Finding, Search } from "../../search/search.ts";
import type { CallContext } from "../../xquery/context.ts";
import { EVERY_DOCUMENT, searchFor } from "../cts/searching.ts";
import { transactionOf } from "../database-access.ts";
import type { LexiconOptions } from "./options.ts";

/** For each stand, the chosen documents. */
export type Chosen = readonly (Bitmap | undefined)[];

export interface Choice {
  readonly documents: Chosen;
  /** If only the values of some of them are wanted, which. */
  readonly sample?: Chosen;
}

export function chooseDocuments(
  context: CallContext,
  options: LexiconOptions,
  query?: CtsQuery,
  qualityWeight?: number,
): Choice {
  const { snapshot } = transactionOf(context);
  if (!query)
    return { documents: snapshot.states.map((_, stand) => snapshot.matching(EVERYTHING, stand, "sure")) };
  const scoring = options.all.filter((option) => option.startsWith("score-"));
  const search = searchFor(context, EVERY_DOCUMENT, query, scoring, qualityWeight);
  const [skip, sample, truncate] = ["skip", "sample", "truncate"].map((name) => options.number(name));
  const isCut = skip !== undefined || truncate !== undefined;
  return {
    documents: isCut ? byRelevance(search, skip, truncate) : matchingDocuments(search),
    sample:
      sample === undefined ? undefined : byRelevance(search, skip, Math.min(sample, truncate ?? Infinity)),
  };
}

/** It reads only the documents that the indexes leave in doubt. */
export function matchingDocuments(search: Search): Chosen {
  return search.snapshot.states.map((_, stand) => matching(search, stand));
}

function matching(search: Search, stand: number): Bitmap | undefined {
  const among = search.candidatesIn(stand);
  if (!among) return undefined;
  const found =
    search.snapshot.matching(search.index, stand, "sure") ?? emptyBitmap(among.stand.documentCount);
  const unsure = subtract(among.documents.slice(), found);
  for (let number = -1; unsure && (number = nextBit(unsure, number + 1)) >= 0;) {
    if (search.nodesOf({ among, number }, 0, 1).length > 0) setBit(found, number);
  }
  return found;
}

/** As in MarkLogic, `skip` is the position of the first document to take. */
function byRelevance(search: Search, skip = 1, count = Infinity): Chosen {
  const chosen: (Bitmap | undefined)[] = search.snapshot.states.map(() => undefined);
  let position = 0;
  for (const { table } of orderedNodes(search)) {
    if (++position < skip) continue;
    if (count-- === 0) break;
    const { among, number } = (table.origin as Finding).candidate;
    setBit((chosen[among.index] ??= emptyBitmap(among.stand.documentCount)), number);
  }
  return chosen;
}
