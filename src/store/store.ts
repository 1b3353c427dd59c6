import { CoppiceError } from "../model/errors.ts";
import type { Hosts } from "./hosts.ts";

/** The version of everything in a store. A store of a later version is refused, untouched. */
export const FORMAT_VERSION = 1;

/** The blobs written together form a segment, and are numbered from 0 within it. */
export type BlobKey = readonly [segment: number, part: number];

/** Keys sort element by element, numbers by value. The first element names the record's kind. */
export type RecordKey = readonly (string | number)[];

export interface StoredRecord {
  readonly key: RecordKey;
  readonly value: Buffer;
}

/** With no value, it removes the record. */
export interface RecordChange {
  readonly key: RecordKey;
  readonly value?: Uint8Array;
}

/** Applied whole or not at all. Removals of blobs come first; records change in the order given. */
export interface StoreWrite {
  readonly entry?: { readonly position: number; readonly bytes: Uint8Array };
  readonly blobs?: readonly { readonly key: BlobKey; readonly bytes: Uint8Array }[];
  readonly records?: readonly RecordChange[];
  readonly removeBlobs?: readonly BlobKey[];
  readonly removeEntries?: readonly number[];
}

export function startsWith(key: RecordKey, prefix: RecordKey): boolean {
  return prefix.every((element, index) => key[index] === element);
}

export function formatError(place: string, format: string | number): CoppiceError {
  return new CoppiceError(
    "COPPICE-FORMAT",
    `${place} is in storage format ${format}, and this coppice reads format ${FORMAT_VERSION}. Upgrade coppice.`,
  );
}

export interface Owner {
  readonly epoch: number;
  /** Where the owner takes other processes' work. */
  readonly address: string;
}

/** Reads are synchronous, see every write that the host has made or heard of, and hold nothing open. */
export interface StoreReader {
  /** Nothing also if it is not on this machine: see `fetchBlob`. */
  readBlob(key: BlobKey): Buffer | undefined;
  readEntry(position: number): Buffer | undefined;
  readRecord(key: RecordKey): Buffer | undefined;
  /** The records whose keys start with `prefix`, in key order. */
  readRecords(prefix: RecordKey, range?: { after?: RecordKey; limit?: number }): StoredRecord[];
  close(): Promise<void>;
}

export type BlobReader = Pick<StoreReader, "readBlob">;

/** Immutable blobs, a commit log and small ordered records. It knows only bytes. */
export interface Store extends StoreReader {
  /** Where `openStoreReader` finds it on this machine. */
  readonly folder: string;
  readonly hosts: Hosts;
  /** Reads a blob from wherever it is, and keeps it on this machine for a while. */
  fetchBlob(key: BlobKey): Promise<Buffer | undefined>;
  /** Call it around a write that may store these parts as blobs. Large ones then travel ahead of the turn. */
  withParts<Value>(parts: readonly Uint8Array[], write: () => Promise<Value>): Promise<Value>;
  /** Whether the log has any entry. */
  hasEntries(): boolean;
  /** The last process to claim the folder, alive or not. */
  owner(): Owner | undefined;
  /** Becomes the owner, unless someone else has since `previous` was read. */
  claim(previous: Owner | undefined, address: string): boolean;
  /** Raises COPPICE-NOTOWNER if another process has claimed the store since this one did. */
  checkClaim(): void;
  /**
   * Resolves once the write is durable. Raises COPPICE-NOTOWNER likewise. A function is called at the end of
   * the turn, so that all that was decided in it can share the write.
   */
  write(write: StoreWrite | (() => StoreWrite)): Promise<void>;
  /** The size of its file, if it is one. */
  fileBytes(): number | undefined;
  /** Gives the file's unused space back to the file system. Writes wait meanwhile. */
  shrink(): Promise<void>;
  /** Aborted for good when the claim turns out to be lost, or a write fails. */
  readonly broken: AbortSignal;
}
