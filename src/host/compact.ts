import { setTimeout as delay } from "node:timers/promises";
import type { Committer } from "../database/committer.ts";
import type { Host } from "./host.ts";

/** Longer than a read over REST keeps its snapshot, or a server that is in use would never free anything. */
const READER_WAIT_MILLISECONDS = 15_000;
const POLL_MILLISECONDS = 50;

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
  await waitForEarlierReaders(committer, signal);
  await committer.collectGarbage();
  signal.throwIfAborted();
  await store.shrink();
  return { documentsRemoved, bytesBefore, bytesAfter: store.fileBytes() ?? total("bytes") };
}

/** Their snapshots still need the stands that have been merged away. */
async function waitForEarlierReaders(committer: Committer, signal: AbortSignal): Promise<void> {
  const { position } = committer.latest;
  const deadline = performance.now() + READER_WAIT_MILLISECONDS;
  while (committer.oldestUsed < position && performance.now() < deadline)
    await delay(POLL_MILLISECONDS, undefined, { signal });
}
