// Copies one state of a store into a backup folder. It runs in an evaluator, whose pin keeps the blobs.
import { randomUUID } from "node:crypto";
import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { headAmong } from "../../database/commit/commit-log.ts";
import { GARBAGE } from "../../database/commit/garbage.ts";
import { readManifest } from "../../database/manifest.ts";
import { allBlobs, sealedPart } from "../../database/stand/layout.ts";
import { CoppiceError } from "../../model/errors.ts";
import { checkSealed } from "../../store/seal.ts";
import { type BlobKey, startsWith, type StoreReader } from "../../store/store.ts";
import { totalsAmong } from "../../tasks/queue.ts";
import {
  backupError,
  type BackupSummary,
  blobsIn,
  type Catalog,
  checksumOf,
  type Pack,
  PACKS,
  readCatalog,
  writeCatalog,
} from "./catalog.ts";
import { keepOnly, whileLocked } from "./destination.ts";
import { sharedPast } from "./identity.ts";

export interface BackupInput {
  /** Absolute. */
  readonly folder: string;
  readonly replace: boolean;
}

export interface BackupReport extends BackupSummary {
  /** The rest was there from the last backup. */
  readonly bytesWritten: number;
}

export function writeBackup(
  store: StoreReader,
  identity: string,
  { folder, replace }: BackupInput,
): BackupReport {
  return whileLocked(folder, () => {
    // One read sees one moment, and the head of the log is among the records. It is no older than the pin.
    const records = store.readRecords([]).filter(({ key }) => !startsWith(key, GARBAGE));
    for (const { key, value } of records) checkSealed(value, `the record ${key.join(" ")}`);
    const head = headAmong(records);
    const { position, checkpoint } = head;
    const stands = [...readManifest(store, head).stands.values()].flat();
    const entries = Array.from({ length: position - checkpoint + 1 }, (_, at) => ({
      position: checkpoint + at,
      bytes: store.readEntry(checkpoint + at) as Buffer,
    }));
    const last = lastBackup(folder, replace, (other) =>
      other === identity ? position : sharedPast(store, other),
    );
    keepOnly(folder, last?.packs ?? []);

    const keys = stands.flatMap((stand) => allBlobs(store, stand));
    const earlier = new Map(last?.packs.map((pack) => [pack.segment, pack]));
    let bytesWritten = 0;
    const packs = Array.from(partsBySegment(keys), ([segment, parts]) => {
      const kept = reused(store, folder, earlier.get(segment), parts);
      const pack = kept ?? writePack(store, folder, segment, parts);
      if (!kept) bytesWritten += pack.size;
      return pack;
    });
    const { higher, normal } = totalsAmong(records);
    const summary = {
      taken: new Date().toISOString(),
      position,
      documents: stands.reduce(
        (sum, { documentCount, deletedCount }) => sum + documentCount - deletedCount,
        0,
      ),
      tasks: higher.unfinished + normal.unfinished,
      bytes: packs.reduce((sum, { size }) => sum + size, 0),
    };
    writeCatalog(folder, { summary, identity, packs, entries, records });
    keepOnly(folder, packs);
    return { ...summary, bytesWritten };
  });
}

/** A scheduled backup of a database that was lost and made anew must not wipe out the one that can bring it back. */
function lastBackup(
  folder: string,
  replace: boolean,
  pastSharedWith: (identity: string) => number | undefined,
): Catalog | undefined {
  let last: Catalog | undefined;
  try {
    last = readCatalog(folder);
  } catch (error) {
    if (!replace || !(error instanceof CoppiceError)) throw error;
  }
  if (!last || replace) return last;
  const shared = pastSharedWith(last.identity);
  if (shared !== undefined && last.summary.position <= shared) return last;
  const what = shared === undefined ? "other data, or of a restored copy" : "a later state of this data";
  throw backupError(
    `${folder} holds a backup of ${what}, taken ${last.summary.taken}. Add --replace to overwrite it`,
  );
}

function partsBySegment(keys: readonly BlobKey[]): Map<number, Set<number>> {
  const parts = new Map<number, Set<number>>();
  for (const [segment, part] of keys) parts.set(segment, (parts.get(segment) ?? new Set<number>()).add(part));
  return parts;
}

/**
 * The earlier pack, if it has all the parts, intact, and is at least half in use. The bytes are compared,
 * because two copies of a database that have gone separate ways give the same numbers to different segments.
 */
function reused(
  store: StoreReader,
  folder: string,
  earlier: Pack | undefined,
  wanted: ReadonlySet<number>,
): Pack | undefined {
  const parts = earlier?.parts.filter(([part]) => wanted.has(part)) ?? [];
  const used = parts.reduce((sum, [, , length]) => sum + length, 0);
  if (!earlier || parts.length < wanted.size || used < earlier.size / 2) return undefined;
  const pack = { ...earlier, parts };
  try {
    for (const { key, bytes } of blobsIn(folder, pack))
      if (!store.readBlob(key)?.equals(bytes)) return undefined;
    return pack;
  } catch (error) {
    if (error instanceof CoppiceError && error.code === "COPPICE-CORRUPT") return undefined;
    throw error;
  }
}

function writePack(store: StoreReader, folder: string, segment: number, wanted: ReadonlySet<number>): Pack {
  const file = `${segment}-${randomUUID()}.pack`;
  const descriptor = openSync(join(folder, PACKS, file), "wx", 0o600);
  try {
    let size = 0;
    const parts = [...wanted]
      .sort((a, b) => a - b)
      .map((part) => {
        const bytes = sealedPart(store, [segment, part]);
        writeFileSync(descriptor, bytes);
        return [part, (size += bytes.length) - bytes.length, bytes.length, checksumOf(bytes)] as const;
      });
    fsyncSync(descriptor);
    return { file, segment, size, parts };
  } finally {
    closeSync(descriptor);
  }
}
