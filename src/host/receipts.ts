// A receipt is a request's answer, committed together with its effects. If the owner dies before
// the answer reaches its guest, the guest finds it here instead of repeating the request.

import { deserialize, serialize } from "node:v8";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoreReader } from "../store/store.ts";
import { requestsWithLedgers } from "../tasks/ledger.ts";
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

/** The receipts and ledgers of sessions that have died. A session's id starts with that of its process. */
export async function removeOrphans(host: Host): Promise<void> {
  const isOrphan = (name: string | number): boolean => !isAlive(parseInt(String(name)));
  const receipts = host.store.readRecords([RECEIPT]).filter(({ key }) => isOrphan(key[1]));
  const ledgers = [...requestsWithLedgers(host.store)].filter(isOrphan);
  if (receipts.length + ledgers.length === 0) return;
  await host.commit((edit) => {
    edit.write(receipts.map(({ key }) => ({ key })));
    for (const request of ledgers) edit.forget(request);
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
