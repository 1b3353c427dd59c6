import type { Transaction } from "../../../database/transaction.ts";
import { orderedUris } from "../../../database/uri-order.ts";
import { EVERYTHING, type Query } from "../../../index/query.ts";
import { compareCodepoints } from "../../../model/collation.ts";
import type { Operation } from "../operation.ts";

interface BrowseInput {
  readonly directory?: string;
  /** With it, the list has no directories, but the documents at any depth. */
  readonly collection?: string;
  /** The `next` of the page before. */
  readonly from?: string;
  readonly limit: number;
}

type Entry =
  | { readonly uri: string; readonly collections: readonly string[] }
  | { readonly directory: string; readonly documents: number };

interface Listing {
  /** The documents at any depth. */
  readonly total: number;
  readonly entries: readonly Entry[];
  readonly next?: string;
}

export const browse: Operation<BrowseInput, Listing> = {
  updates: false,
  run({ directory = "", collection, from = "", limit }, { transaction }) {
    const scope: Query = collection === undefined ? EVERYTHING : { kind: "collection", name: collection };
    const countBelow = (uri: string): number => {
      const below: Query = uri === "" ? EVERYTHING : { kind: "directory", uri, deep: true };
      return transaction.partition({ kind: "and", queries: [scope, below] }, "count").sure;
    };
    const total = countBelow(directory);
    const entries: Entry[] = [];
    if (limit === 0) return { total, entries };
    const start = compareCodepoints(from, directory) > 0 ? from : directory;
    const directoryOf = (uri: string): string | undefined =>
      collection === undefined ? subdirectoryOf(uri, directory) : undefined;
    for (const uri of firstOfEach(transaction, scope, start, directoryOf)) {
      if (!uri.startsWith(directory)) break;
      if (entries.length === limit) return { total, entries, next: uri };
      const below = directoryOf(uri);
      if (below) entries.push({ directory: below, documents: countBelow(below) });
      else entries.push({ uri, collections: transaction.find(uri)?.metadata.collections ?? [] });
    }
    return { total, entries };
  },
};

/** At the top, a leading slash or scheme is part of the first directory's name. */
function subdirectoryOf(uri: string, directory: string): string | undefined {
  const start = directory.length || (/^(\/|\w+:\/\/)/.exec(uri)?.[0].length ?? 0);
  return uri.slice(0, uri.indexOf("/", start) + 1) || undefined;
}

/** URIs in order from `start`. After the first in a subdirectory, it leaps over the rest of them. */
function* firstOfEach(
  { snapshot }: Transaction,
  scope: Query,
  start: string,
  directoryOf: (uri: string) => string | undefined,
): Generator<string> {
  const documents = snapshot.states.map((_, stand) => snapshot.matching(scope, stand, "sure"));
  for (let low: string | undefined = start; low !== undefined;) {
    const uris = orderedUris(snapshot, documents, { interval: { low } });
    low = undefined;
    for (const uri of uris) {
      yield uri;
      // "0" is the character after the slash.
      low = directoryOf(uri)?.replace(/\/$/, "0");
      if (low !== undefined) break;
    }
  }
}

interface Collections {
  readonly total: number;
  readonly collections: readonly { readonly name: string; readonly documents: number }[];
}

export const collections: Operation<{ readonly text: string; readonly limit: number }, Collections> = {
  updates: false,
  run({ text, limit }, { transaction }) {
    const counts = new Map<string, number>();
    for (const { metadata } of transaction.search(EVERYTHING).documents())
      for (const name of metadata.collections) counts.set(name, (counts.get(name) ?? 0) + 1);
    const names = [...counts.keys()].filter((name) => name.toLowerCase().includes(text.toLowerCase()));
    const first = names.sort(compareCodepoints).slice(0, limit);
    return {
      total: names.length,
      collections: first.map((name) => ({ name, documents: counts.get(name) as number })),
    };
  },
};
