import { randomUUID } from "node:crypto";
import type { RecordChange, RecordKey, StoreReader } from "../../store/store.ts";
import { jsonRecord, readJsonRecord } from "../../store/records.ts";
import type { Host } from "../host.ts";

const IDENTITY: RecordKey = ["identity"];

const identityIn = (store: StoreReader): string | undefined => readJsonRecord(store, IDENTITY);

/** A random name that the store gets with its first backup, and keeps when it is restored. */
export async function identityOf({ store, committer }: Host): Promise<string> {
  const records = (): RecordChange[] =>
    identityIn(store) === undefined ? [jsonRecord(IDENTITY, randomUUID())] : [];
  if (identityIn(store) === undefined) await committer.commit({ records });
  return identityIn(store) as string;
}
