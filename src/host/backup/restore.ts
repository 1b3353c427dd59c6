// Fills an empty store from a backup. The blobs go first, listed as garbage, and one last write makes them a
// database. So a restore that is cut short leaves an empty store, and can be run again.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { GARBAGE, GarbageList } from "../../database/commit/garbage.ts";
import { inTurn } from "../../store/hosts.ts";
import { type BlobKey, startsWith, type Store, type StoreWrite } from "../../store/store.ts";
import { pausingRecord } from "../../tasks/queue.ts";
import { scanRecords } from "../../store/records.ts";
import { DataFolder } from "../data-folder.ts";
import { claimOrDial } from "../hand-over/claim.ts";
import { Reception } from "../hand-over/reception.ts";
import { EXPORT_LIST } from "../load/batch.ts";
import { backupError, type BackupSummary, blobsIn, type Catalog, type Pack, readCatalog } from "./catalog.ts";
import { recordsOfCopy } from "./identity.ts";

const WRITE_BYTES = 16 * 2 ** 20;

export interface RestoreOptions {
  /** With data at a postgres:// URL: the s3:// URL for large stands. */
  readonly blobs?: string;
}

/** Reads all of a backup against its checksums. */
export function verifyBackup(source: string): Catalog {
  const catalog = readCatalog(resolve(source));
  if (!catalog && existsSync(join(source, EXPORT_LIST)))
    throw backupError(`${resolve(source)} is an export, not a backup. \`coppice load\` reads it`);
  if (!catalog) throw backupError(`There is no finished backup in ${resolve(source)}`);
  for (const pack of catalog.packs) for (const blobs = blobsIn(resolve(source), pack); !blobs.next().done;);
  return catalog;
}

export async function restoreBackup(
  source: string,
  data: string,
  { blobs }: RestoreOptions,
): Promise<BackupSummary> {
  const catalog = verifyBackup(source);
  const folder = new DataFolder(data, () => {});
  const { place } = folder;
  folder.create();
  if (!folder.exists) throw notEmpty(place.name);
  const store = await place.open({ session: `${process.pid}-restore`, create: true, blobs });
  // It hangs up on other processes, which then wait for the restore to end.
  let reception: Reception | undefined;
  try {
    requireEmpty(store, place.name);
    const way = await claimOrDial(store, folder.path);
    if (!(way instanceof Reception)) {
      way?.destroy();
      throw inUse(place.name);
    }
    reception = way;
    await fill(store, place.name, resolve(source), catalog);
    return catalog.summary;
  } finally {
    await store.close().finally(() => reception?.close());
  }
}

function notEmpty(place: string): Error {
  return backupError(
    `${place} is not empty. A backup is restored only into an empty place: name one with --data`,
  );
}

function inUse(place: string): Error {
  return backupError(`Another process has ${place} open. Stop it, and restore again`);
}

function requireEmpty(store: Store, place: string): void {
  for (const { key } of scanRecords(store, [])) if (!startsWith(key, GARBAGE)) throw notEmpty(place);
  if (store.hosts.others.size > 0) throw inUse(place);
}

async function fill(store: Store, place: string, source: string, catalog: Catalog): Promise<void> {
  const { packs, entries, records } = catalog;
  const garbage = new GarbageList(store);
  const write = (change: () => StoreWrite): Promise<void> =>
    inTurn(store.hosts, () => {
      requireEmpty(store, place);
      return store.write(change());
    });
  // What an earlier attempt has left.
  for (const segment of garbage.stagedSegments) garbage.discard(segment);
  await write(() => garbage.collect(Infinity));

  let staged = 0;
  for (const pack of packs) {
    for (const blobs of batchesOf(source, pack)) {
      const keys = blobs.map(({ key }) => key);
      staged++;
      const parts = blobs.map(({ bytes }) => bytes);
      await store.withParts(parts, () =>
        write(() => ({ blobs, records: [garbage.stage(pack.segment, keys)] })),
      );
    }
  }
  for (const entry of entries) await write(() => ({ entry }));
  await write(() => {
    const kept = packs.flatMap(({ segment }) => garbage.keep(segment));
    // A host that came and went meanwhile has collected some of them.
    if (kept.length !== staged) throw inUse(place);
    return { records: [...kept, ...recordsOfCopy(catalog), pausingRecord(records)] };
  });
}

function* batchesOf(source: string, pack: Pack): Generator<{ key: BlobKey; bytes: Buffer }[]> {
  let batch: { key: BlobKey; bytes: Buffer }[] = [];
  let size = 0;
  for (const blob of blobsIn(source, pack)) {
    batch.push(blob);
    if ((size += blob.bytes.length) < WRITE_BYTES) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
