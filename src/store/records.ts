import { seal, unseal } from "./seal.ts";
import type { RecordChange, RecordKey, StoredRecord, StoreReader } from "./store.ts";

const PAGE_SIZE = 64;

/** The records under a prefix, a page at a time. The first is often the only one that is wanted. */
export function* scanRecords(
  store: StoreReader,
  prefix: RecordKey,
  after?: RecordKey,
): Generator<StoredRecord> {
  for (let limit = 1; ; limit = Math.min(limit * 8, PAGE_SIZE)) {
    const page = store.readRecords(prefix, { after, limit });
    yield* page;
    if (page.length < limit) return;
    after = page[limit - 1].key;
  }
}

export function removalsUnder(store: StoreReader, prefix: RecordKey): RecordChange[] {
  return Array.from(scanRecords(store, prefix), ({ key }) => ({ key }));
}

export function jsonRecord(key: RecordKey, value: unknown): RecordChange {
  return { key, value: seal(Buffer.from(JSON.stringify(value))) };
}

export function parseRecord<Value>(bytes: Buffer): Value {
  return JSON.parse(unseal(bytes, "a record").toString()) as Value;
}

export function readJsonRecord<Value>(store: StoreReader, key: RecordKey): Value | undefined {
  const bytes = store.readRecord(key);
  return bytes && parseRecord<Value>(bytes);
}
