// Tells a store from any other, and from its restored copies, so that a backup overwrites only its own past.
import { randomUUID } from "node:crypto";
import { type RecordChange, type RecordKey, startsWith, type StoreReader } from "../../store/store.ts";
import { jsonRecord, readJsonRecord } from "../../store/records.ts";
import type { Host } from "../host.ts";
import type { Catalog } from "./catalog.ts";

const IDENTITY: RecordKey = ["identity"];
const ancestorKey = (identity: string): RecordKey => ["restored-from", identity];

const identityIn = (store: StoreReader): string | undefined => readJsonRecord(store, IDENTITY);

/** A random name that the store gets with its first backup. */
export async function identityOf({ store, committer }: Host): Promise<string> {
  const records = (): RecordChange[] =>
    identityIn(store) === undefined ? [jsonRecord(IDENTITY, randomUUID())] : [];
  if (identityIn(store) === undefined) await committer.commit({ records });
  return identityIn(store) as string;
}

/** A restored copy goes its own way, so it is without the name. It knows how much past it shares with that store. */
export function recordsOfCopy({ records, identity, summary }: Catalog): RecordChange[] {
  return [
    ...records.filter(({ key }) => !startsWith(key, IDENTITY)),
    jsonRecord(ancestorKey(identity), summary.position),
  ];
}

/** The position up to which this store's log is that of another, if it was restored from it. */
export function sharedPast(store: StoreReader, identity: string): number | undefined {
  return readJsonRecord(store, ancestorKey(identity));
}
