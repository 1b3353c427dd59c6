// The source of a function that a task will call is stored once, under its hash.
import { seal, unseal } from "../store/seal.ts";
import type { StoreReader } from "../store/store.ts";
import { requestsWithLedgers } from "../tasks/ledger.ts";
import { removalsUnder } from "../store/records.ts";
import type { Host } from "./host.ts";

const SOURCE = "source";

export async function keepSource(
  host: Host,
  { hash, listing }: { hash: string; listing: string },
): Promise<void> {
  const key = [SOURCE, hash];
  if (host.store.readRecord(key)) return;
  await host.committer.commit({ records: () => [{ key, value: seal(Buffer.from(listing)) }] });
}

export function readSource(store: StoreReader, hash: string): string {
  return unseal(store.readRecord([SOURCE, hash]), "the source of a function").toString();
}

/** Call it before any request runs. Nothing counts a source's users, so all go once no task or result is left. */
export async function removeUnusedSources({ store, committer, tasks: { queue } }: Host): Promise<void> {
  const areUnused = (): boolean =>
    store.readRecords([SOURCE], { limit: 1 }).length > 0 &&
    store.hosts.others.size + queue.unfinished + requestsWithLedgers(store).size === 0 &&
    queue.failedSince(0).next().done === true;
  if (areUnused())
    await committer.commit({ records: () => (areUnused() ? removalsUnder(store, [SOURCE]) : []) });
}
