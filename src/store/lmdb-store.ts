import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open, type Database, type RootDatabase } from "lmdb";
import { CoppiceError } from "../model/errors.ts";
import { keepPrivate, lockOf, storeFile } from "./folder.ts";
import { SOLE_HOST } from "./hosts.ts";
import { OpeningLock } from "./opening-lock.ts";
import { Replacement } from "./replacement.ts";
import { corruption } from "./seal.ts";
import { FORMAT_VERSION, formatError } from "./store.ts";
import type { BlobKey, Owner, RecordKey, Store, StoredRecord, StoreReader, StoreWrite } from "./store.ts";

type Key = (string | number)[];

// Everything is in LMDB's root database, under these keys, so a reader never has to create a table.
const FORMAT: Key = ["format"];
const OWNER: Key = ["owner"];
/** Its version changes in a file that is about to be replaced. */
const GENERATION: Key = ["generation"];
const blobKey = (key: BlobKey): Key => ["blob", ...key];
const entryKey = (position: number): Key => ["log", position];
const recordKey = (key: RecordKey): Key => ["record", ...key];

const MAX_READERS = 1024;
/** LMDB gives each reader a line of the processor's cache, after a header. */
const LOCK_BYTES = 64 * MAX_READERS + 4096;

/** Sorts after every string and number. */
const LAST_ELEMENT = Buffer.from([0xff]);

/** Opens the store in a folder, and creates both if need be. */
export function openStore(folder: string): Store {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const store = new LmdbStore(folder, {});
  keepPrivate(folder);
  return store;
}

export function openStoreReader(folder: string): StoreReader {
  return new LmdbStore(folder, { readOnly: true });
}

/** Opens a store in a new folder, to hold a copy of what is safe elsewhere. */
export function openLocalCopy(folder: string): LocalCopy {
  return new LmdbStore(folder, { noSync: true });
}

export interface LocalCopy extends Store {
  writeAtOnce(writes: readonly StoreWrite[]): void;
}

function openLmdb(path: string, mode: Mode = {}): RootDatabase<Uint8Array, Key> {
  if (!mode.readOnly) allocateLock(lockOf(path));
  return open<Uint8Array, Key>({
    path,
    noSubdir: true,
    ...mode,
    encoding: "binary",
    useVersions: true,
    maxReaders: MAX_READERS,
    // A commit is then on disk before anyone can read it.
    overlappingSync: false,
    // Otherwise a failed commit also rejects a promise that nobody can catch.
    eventTurnBatching: false,
  });
}

/** LMDB would leave holes in the file and map it. On a full disk, the first touch of one kills the process with SIGBUS. */
function allocateLock(file: string): void {
  if (existsSync(file)) return;
  try {
    writeFileSync(file, Buffer.alloc(LOCK_BYTES), { flag: "wx" });
  } catch (cause) {
    rmSync(file, { force: true });
    throw writeError(file, cause);
  }
}

function writeError(place: string, cause: unknown): CoppiceError {
  return new CoppiceError("COPPICE-WRITE", `Could not write to ${place}: ${(cause as Error).message}`, {
    cause,
  });
}

/**
 * A compacted file has no list of free pages. LMDB 3.5 reads out of bounds if the first commit to start one
 * frees hundreds, so a small commit starts it.
 */
async function startFreeList(path: string): Promise<void> {
  const database = openLmdb(path);
  try {
    database.putSync(GENERATION, Buffer.alloc(0), generationOf(database) + 1);
  } finally {
    await database.close();
  }
}

function generationOf(database: Database<Uint8Array, Key>): number {
  return database.getEntry(GENERATION)?.version ?? 0;
}

/** LMDB has no checksums, but notices some damage to its own pages. */
function damageBehind(error: unknown): CoppiceError | undefined {
  const { message } = error as Error;
  return /^MDB_(CORRUPTED|PAGE_NOTFOUND|INVALID)/.test(message) ? corruption(message) : undefined;
}

interface Mode {
  readonly readOnly?: boolean;
  readonly noSync?: boolean;
}

class LmdbStore implements LocalCopy {
  readonly folder: string;
  readonly hosts = SOLE_HOST;
  private readonly mode: Mode;
  private database: RootDatabase<Uint8Array, Key>;
  private generation = 0;
  private readonly lock: OpeningLock;
  private readonly breaking = new AbortController();
  readonly broken = this.breaking.signal;
  private epoch = 0;
  private isClosed = false;

  constructor(folder: string, mode: Mode) {
    this.folder = folder;
    this.lock = OpeningLock.of(folder);
    this.mode = mode;
    this.database = this.openFile();
    this.checkFormat();
  }

  readBlob(key: BlobKey): Buffer | undefined {
    return this.get(blobKey(key));
  }

  fetchBlob(key: BlobKey): Promise<Buffer | undefined> {
    return Promise.resolve(this.readBlob(key));
  }

  withParts<Value>(_: readonly Uint8Array[], write: () => Promise<Value>): Promise<Value> {
    return write();
  }

  readEntry(position: number): Buffer | undefined {
    return this.get(entryKey(position));
  }

  hasEntries(): boolean {
    const range = { start: entryKey(0), end: entryKey(Infinity), limit: 1 };
    return this.read((database) => Array.from(database.getKeys(range)).length > 0);
  }

  readRecord(key: RecordKey): Buffer | undefined {
    return this.get(recordKey(key));
  }

  readRecords(prefix: RecordKey, range: { after?: RecordKey; limit?: number } = {}): StoredRecord[] {
    return this.read((database) => {
      const entries = database.getRange({
        start: recordKey(range.after ?? prefix),
        exclusiveStart: range.after !== undefined,
        end: [...recordKey(prefix), LAST_ELEMENT],
        limit: range.limit,
      });
      return Array.from(entries, ({ key, value }) => ({ key: key.slice(1), value: value as Buffer }));
    });
  }

  owner(): Owner | undefined {
    const entry = this.read((database) => database.getEntry(OWNER));
    return entry && { epoch: entry.version ?? 0, address: (entry.value as Buffer).toString() };
  }

  claim(previous: Owner | undefined, address: string): boolean {
    const claim = (): boolean => {
      const { database } = this;
      if (database.getEntry(OWNER)?.version !== previous?.epoch) return false;
      this.epoch = (previous?.epoch ?? 0) + 1;
      database.putSync(FORMAT, Buffer.from(String(FORMAT_VERSION)));
      database.putSync(OWNER, Buffer.from(address), this.epoch);
      // A process killed in the middle of a read would stop LMDB from ever reusing pages.
      database.readerCheck();
      // An owner may have been killed while it wrote one.
      new Replacement(this.folder).discard();
      return true;
    };
    try {
      return this.lock.during(() => this.current().transactionSync(claim));
    } catch (error) {
      this.failToWrite(error);
    }
  }

  async write(given: StoreWrite | (() => StoreWrite)): Promise<void> {
    const write = typeof given === "function" ? given() : given;
    this.checkOpen();
    const written = this.lock.duringWrite(() =>
      this.database.ifVersion(OWNER, this.epoch, () => this.change(write)),
    );
    if (!(await written.catch((error: unknown) => this.explainFailure(error)))) this.failAsDeposed();
  }

  writeAtOnce(writes: readonly StoreWrite[]): void {
    this.checkOpen();
    this.lock.during(() =>
      this.database.transactionSync(() => writes.forEach((write) => this.change(write))),
    );
  }

  checkClaim(): void {
    if (this.owner()?.epoch !== this.epoch) this.failAsDeposed();
  }

  fileBytes(): number {
    return statSync(storeFile(this.folder)).size;
  }

  async shrink(): Promise<void> {
    this.checkOpen();
    // Windows cannot replace a file that is mapped into memory.
    if (process.platform === "win32") return;
    await this.lock.duringWrite(async () => {
      this.broken.throwIfAborted();
      this.checkClaim();
      const replacement = await this.copyToReplacement();
      try {
        replacement.install(() => this.reopen());
      } catch (error) {
        await this.explainFailure(error);
      }
    });
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    // This waits for the writes under way.
    await this.lock.close();
    await this.database.close();
  }

  private openFile(): RootDatabase<Uint8Array, Key> {
    return this.lock.during(() => {
      const database = openLmdb(storeFile(this.folder), this.mode);
      this.generation = generationOf(database);
      database.resetReadTxn();
      return database;
    });
  }

  private reopen(): void {
    void this.database.close();
    this.database = this.openFile();
  }

  /** The file that is in the folder now. Only the owner replaces it, so the owner need not look. */
  private current(): RootDatabase<Uint8Array, Key> {
    if (this.epoch === 0 && generationOf(this.database) !== this.generation) this.reopen();
    return this.database;
  }

  /** Last it tells all who have the file open to open it again, which they can once the lock is free. */
  private async copyToReplacement(): Promise<Replacement> {
    const replacement = new Replacement(this.folder);
    try {
      await this.database.backup(replacement.path, true);
      await startFreeList(replacement.path);
      replacement.finish();
      this.database.putSync(GENERATION, Buffer.alloc(0), this.generation + 1);
      return replacement;
    } catch (error) {
      replacement.discard();
      const reason = (error as Error).message;
      throw new CoppiceError("COPPICE-WRITE", `Could not write a smaller copy in ${this.folder}: ${reason}`);
    }
  }

  /** Within a transaction. */
  private change(write: StoreWrite): void {
    const { database } = this;
    for (const key of write.removeBlobs ?? []) void database.remove(blobKey(key));
    for (const position of write.removeEntries ?? []) void database.remove(entryKey(position));
    for (const { key, bytes } of write.blobs ?? []) void database.put(blobKey(key), bytes);
    for (const { key, value } of write.records ?? []) {
      void (value ? database.put(recordKey(key), value) : database.remove(recordKey(key)));
    }
    if (write.entry) void database.put(entryKey(write.entry.position), write.entry.bytes);
  }

  /** A write that reaches lmdb while it closes can crash the process. */
  private checkOpen(): void {
    if (this.isClosed) throw new CoppiceError("COPPICE-CLOSED", "The database was closed");
  }

  private get(key: Key): Buffer | undefined {
    return this.read((database) => database.getBinary(key));
  }

  /** A read transaction left open would miss later writes, and make the file grow without bound. */
  private read<T>(reading: (database: Database<Uint8Array, Key>) => T): T {
    try {
      return reading(this.current());
    } catch (error) {
      // Once the last write of a commit has failed, LMDB refuses reads too, even before the writer is told.
      if ((error as Error).message.includes("MDB_PANIC")) this.failToWrite(error);
      throw damageBehind(error) ?? error;
    } finally {
      this.database.resetReadTxn();
    }
  }

  private checkFormat(): void {
    const format = this.get(FORMAT)?.toString();
    if (format === undefined || format === String(FORMAT_VERSION)) return;
    void this.close();
    throw formatError(this.folder, format);
  }

  /** lmdb gives the reason for a failed commit through a second promise. */
  private async explainFailure(error: unknown): Promise<never> {
    const cause = await (error as { commitError?: Promise<never> }).commitError?.catch(
      (reason: unknown) => reason,
    );
    this.failToWrite(cause ?? error);
  }

  private failToWrite(cause: unknown): never {
    this.fail(damageBehind(cause) ?? writeError(this.folder, cause));
  }

  private failAsDeposed(): never {
    this.fail(new CoppiceError("COPPICE-NOTOWNER", `Another process has taken over ${this.folder}`));
  }

  private fail(error: CoppiceError): never {
    this.breaking.abort(error);
    throw error;
  }
}
