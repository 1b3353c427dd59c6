// A receipt is a request's answer, committed together with its effects. If the owner dies before
// the answer reaches its session, the session finds it here instead of repeating the request.

import { deserialize, serialize } from "node:v8";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoreReader } from "../store/store.ts";
import { requestsWithLedgers } from "../tasks/ledger.ts";
import { scanRecords } from "../store/records.ts";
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
  const spent: RecordChange[] = [];
  for (const { key } of scanRecords(store, [RECEIPT, session])) {
    if (Number(key[2]) >= before) break;
    spent.push({ key });
  }
  return spent;
}

export async function removeReceipts(host: Host, removals: RecordChange[]): Promise<void> {
  if (removals.length > 0) await host.committer.commit({ records: () => removals });
}

/** The receipts and ledgers of sessions that have died. */
export async function removeOrphans(host: Host): Promise<void> {
  const isOrphan = (name: string | number): boolean =>
    !host.store.hosts.mayReturn(String(name).split("#")[0]);
  const receipts = host.store.readRecords([RECEIPT]).filter(({ key }) => isOrphan(key[1]));
  const ledgers = [...requestsWithLedgers(host.store)].filter(isOrphan);
  if (receipts.length + ledgers.length === 0) return;
  await host.commit((edit) => {
    edit.write(receipts.map(({ key }) => ({ key })));
    for (const request of ledgers) edit.forget(request);
  });
}
