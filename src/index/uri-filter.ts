import type { Term } from "./terms.ts";

/**
 * A Bloom filter over a stand's URI terms, so that looking for a document reads only the stand that
 * has it. Each term sets four bits of one word; about one absent URI in two hundred gets through.
 */
export type UriFilter = Int32Array;

export function emptyUriFilter(documentCount: number): UriFilter {
  return new Int32Array(Math.max(1, Math.ceil(documentCount / 2)));
}

export function addUri(filter: UriFilter, uri: Term): void {
  filter[wordOf(filter, uri)] |= bitsOf(uri);
}

export function mayHaveUri(filter: UriFilter, uri: Term): boolean {
  const bits = bitsOf(uri);
  return (filter[wordOf(filter, uri)] & bits) === bits;
}

function wordOf(filter: UriFilter, uri: Term): number {
  return (uri >>> 1) % filter.length;
}

function bitsOf(uri: Term): number {
  const high = (uri / 2 ** 31) | 0;
  return (1 << high) | (1 << (high >>> 5)) | (1 << (high >>> 10)) | (1 << (high >>> 15));
}
