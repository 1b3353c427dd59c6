// A backup is a folder of packs, which hold the blobs, and one catalog, which names the packs and holds all else.
// Replacing the catalog is what makes a backup count, so one that is cut short leaves the last one whole.
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSections, sealSections } from "../../database/sections.ts";
import { CoppiceError } from "../../model/errors.ts";
import { syncPath } from "../../store/folder.ts";
import { isSealed, unseal } from "../../store/seal.ts";
import { type BlobKey, FORMAT_VERSION, formatError, type RecordKey } from "../../store/store.ts";

export const CATALOG = "catalog";
export const NEXT_CATALOG = "catalog.new";
export const PACKS = "packs";
export const LOCK = "lock";

/** Blobs of one segment, end to end. */
export interface Pack {
  readonly file: string;
  readonly segment: number;
  readonly size: number;
  /** Those that are still needed. The checksum is the blob's own. */
  readonly parts: readonly (readonly [part: number, offset: number, length: number, checksum: number])[];
}

export interface BackupSummary {
  /** When it was taken, as an ISO date and time. */
  readonly taken: string;
  /** In the commit log. */
  readonly position: number;
  /** In all databases. */
  readonly documents: number;
  /** Those that are not finished. */
  readonly tasks: number;
  readonly bytes: number;
}

export interface Catalog {
  readonly summary: BackupSummary;
  /** See identity.ts. */
  readonly identity: string;
  readonly packs: readonly Pack[];
  /** From a checkpoint on. */
  readonly entries: readonly { readonly position: number; readonly bytes: Uint8Array }[];
  readonly records: readonly { readonly key: RecordKey; readonly value: Uint8Array }[];
}

interface Header extends Omit<Catalog, "entries" | "records"> {
  readonly format: number;
  readonly positions: readonly number[];
  readonly keys: readonly RecordKey[];
}

export function backupError(message: string): CoppiceError {
  return new CoppiceError("COPPICE-BACKUP", message);
}

function damaged(folder: string, problem: string): CoppiceError {
  return new CoppiceError("COPPICE-CORRUPT", `The backup in ${folder} is damaged: ${problem}`);
}

/** Nothing if the folder has none. */
export function readCatalog(folder: string): Catalog | undefined {
  const sealed = unlessMissing(() => readFileSync(join(folder, CATALOG)));
  if (!sealed) return undefined;
  if (!isSealed(sealed)) throw damaged(folder, "its catalog fails its checksum");
  const [{ format, positions, keys, ...rest }, ...values] = readSections<Header, Uint8Array[]>(
    unseal(sealed, CATALOG),
  );
  if (format !== FORMAT_VERSION) throw formatError(`The backup in ${folder}`, format);
  return {
    ...rest,
    entries: positions.map((position, at) => ({ position, bytes: values[at] })),
    records: keys.map((key, at) => ({ key, value: values[positions.length + at] })),
  };
}

/** Call it once the packs are on disk. */
export function writeCatalog(folder: string, { entries, records, ...rest }: Catalog): void {
  const header: Header = {
    format: FORMAT_VERSION,
    ...rest,
    positions: entries.map(({ position }) => position),
    keys: records.map(({ key }) => key),
  };
  const sealed = sealSections(header, [
    ...entries.map(({ bytes }) => bytes),
    ...records.map(({ value }) => value),
  ]);
  writeFileSync(join(folder, NEXT_CATALOG), sealed, { mode: 0o600, flush: true });
  syncPath(join(folder, PACKS));
  renameSync(join(folder, NEXT_CATALOG), join(folder, CATALOG));
  syncPath(folder);
}

/** Each has passed its checksum, and is the one that the catalog means. */
export function* blobsIn(
  folder: string,
  { file, segment, parts }: Pack,
): Generator<{ key: BlobKey; bytes: Buffer }> {
  const descriptor = unlessMissing(() => openSync(join(folder, PACKS, file), "r"));
  if (descriptor === undefined) throw damaged(folder, `${PACKS}/${file} is missing`);
  try {
    for (const [part, offset, length, checksum] of parts) {
      const bytes = Buffer.allocUnsafe(length);
      const isWhole = readSync(descriptor, bytes, 0, length, offset) === length;
      if (!isWhole || !isSealed(bytes) || checksumOf(bytes) !== checksum) {
        throw damaged(folder, `${PACKS}/${file} fails its checksum`);
      }
      yield { key: [segment, part], bytes };
    }
  } finally {
    closeSync(descriptor);
  }
}

export function checksumOf(sealed: Buffer): number {
  return sealed.readUInt32LE();
}

export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
