import type { Host } from "./host.ts";

export interface CompactReport {
  /** Versions of documents that had been deleted or replaced, and are now gone. */
  readonly documentsRemoved: number;
  /** The size of `store.mdb`, or in a cluster that of all stands. */
  readonly bytesBefore: number;
  readonly bytesAfter: number;
}

/** Merges deleted documents away, removes the blobs that nothing needs, and shrinks the store. */
export async function compact(
  { store, committer, merger }: Host,
  signal: AbortSignal,
): Promise<CompactReport> {
  const total = (what: "bytes" | "deletedDocuments"): number =>
    committer.statuses().reduce((sum, status) => sum + status[what], 0);
  await store.hosts.catchUp();
  const bytesBefore = store.fileBytes() ?? total("bytes");
  const documentsRemoved = total("deletedDocuments");
  await merger.purge(signal);
  await committer.collectGarbage();
  signal.throwIfAborted();
  await store.shrink();
  return { documentsRemoved, bytesBefore, bytesAfter: store.fileBytes() ?? total("bytes") };
}
