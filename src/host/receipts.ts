// A receipt is a request's answer, committed together with its effects. If the owner dies before
// the answer reaches its guest, the guest finds it here instead of repeating the request.

import { deserialize, serialize } from "node:v8";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoreReader } from "../store/store.ts";
import type { Answer } from "./connection.ts";
import type { Host } from "./host.ts";

const RECEIPT = "receipt";

export function receiptKey(session: string, request: number): RecordKey {
  return [RECEIPT, session, request];
}

export function receipt(key: RecordKey, answer: Answer): RecordChange {
  return { key, value: seal(serialize(answer)) };
}

export function findReceipt(store: StoreReader, key: RecordKey): Answer | undefined {
  const stored = store.readRecord(key);
  return stored && (deserialize(unseal(stored, "a receipt")) as Answer);
}

/** Removals of a session's receipts for the requests before that one. */
export function spentReceipts(store: StoreReader, session: string, before: number): RecordChange[] {
  const receipts = store.readRecords([RECEIPT, session]);
  return receipts.filter(({ key }) => Number(key[2]) < before).map(({ key }) => ({ key }));
}

export async function removeReceipts(host: Host, removals: RecordChange[]): Promise<void> {
  if (removals.length > 0) await host.committer.commit({ records: () => removals });
}

/** Those of guests that died along with their owner. A session's id starts with that of its process. */
export function removeOrphanedReceipts(host: Host): Promise<void> {
  const orphans = host.store.readRecords([RECEIPT]).filter(({ key }) => !isAlive(parseInt(String(key[1]))));
  return removeReceipts(
    host,
    orphans.map(({ key }) => ({ key })),
  );
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
