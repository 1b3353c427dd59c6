import { randomBytes } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { CoppiceError } from "../../model/errors.ts";
import { inTurn } from "../hosts.ts";
import type { Opening } from "../place.ts";
import type { BlobKey, Owner, RecordKey, Store, StoredRecord, StoreWrite } from "../store.ts";
import { type Blob, blobStatements, MAX_ROW_BYTES, readWindow, WINDOW_PARTS } from "./blob-table.ts";
import { Cache } from "./cache.ts";
import { Heartbeat, removeHosts } from "./heartbeat.ts";
import { type Body, evictedError, Journal, rowsOf, writesOf } from "./journal.ts";
import { Objects } from "./objects.ts";
import { offload } from "./offload.ts";
import { Patience, PATIENCE_MILLISECONDS } from "./patience.ts";
import { Peers } from "./peers.ts";
import { Postgres } from "./postgres.ts";
import { prepareSchema } from "./schema.ts";
import { type ClusterAddress, readSettings } from "./settings.ts";
import { type Outgoing, Turns } from "./turns.ts";

const MAX_BEAT_MILLISECONDS = 500;
const BEATS_TO_A_LEASE = 5;
const TIDY_MILLISECONDS = 2000;
/** A session that is closing waits only this long for a service. The other hosts finish what it leaves. */
const PARTING_MILLISECONDS = 2000;

interface Waiting {
  readonly write: StoreWrite | (() => StoreWrite);
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

export async function openCluster(address: ClusterAddress, opening: Opening): Promise<Store> {
  const store = new ClusterStore(address, opening.session);
  const giveUp = (): void => store.fail(opening.signal?.reason as Error);
  opening.signal?.addEventListener("abort", giveUp);
  try {
    await store.join(address.schema, opening);
    return store;
  } catch (error) {
    store.fail(error as Error);
    await store.close();
    throw error;
  } finally {
    opening.signal?.removeEventListener("abort", giveUp);
  }
}

/** One host's hold on a store in PostgreSQL. It reads from its cache, which follows every host's writes. */
class ClusterStore implements Store {
  readonly hosts: Peers;
  private readonly breaking = new AbortController();
  readonly broken = this.breaking.signal;
  private readonly settings = readSettings();
  private readonly patience = new Patience(this.broken);
  private readonly postgres: Postgres;
  private readonly journal: Journal;
  private readonly turns: Turns;
  private readonly heartbeat: Heartbeat;
  private readonly objects: Objects;
  private readonly cache: Cache;
  /** The first may be on its way. */
  private readonly waiting: Waiting[] = [];
  /** The hosts whose rows go with this turn's write. */
  private readonly leaving: string[] = [];
  private readonly fetches = new Map<string, Promise<Blob[]>>();
  private closing: Promise<void> | undefined;

  constructor(address: ClusterAddress, session: string) {
    const id = randomBytes(9).toString("hex");
    const { leaseMilliseconds, cacheBytes } = this.settings;
    this.postgres = new Postgres(address, id, leaseMilliseconds, this.patience);
    this.journal = new Journal(this.postgres, id, (body) => this.hear(body));
    this.turns = new Turns(this.postgres, this.journal, id, {
      isWaiting: () => this.waiting.length > 0 || this.hosts.hasChanges,
      takeOutgoing: () => this.takeOutgoing(),
      fail: (error) => this.fail(error),
    });
    this.hosts = new Peers(id, session, this.turns, this.broken);
    this.heartbeat = new Heartbeat(this.postgres, this.journal, this.hosts, leaseMilliseconds);
    this.objects = new Objects(this.postgres, this.patience, id);
    this.cache = new Cache(address.folder, cacheBytes);
  }

  get folder(): string {
    return this.cache.copy.folder;
  }

  async join(schema: string, { create, isReturning, blobs, signal }: Opening): Promise<void> {
    const { postgres, hosts } = this;
    if (isReturning) this.patience.milliseconds = PATIENCE_MILLISECONDS;
    await prepareSchema(postgres, schema, create);
    await this.objects.open(blobs || undefined);
    this.patience.milliseconds = PATIENCE_MILLISECONDS;
    const hurry = (): void => void (this.patience.milliseconds = PARTING_MILLISECONDS);
    signal?.addEventListener("abort", hurry, { signal: this.broken });
    await this.heartbeat.enrol();
    const loaded = postgres
      .using((client) => this.journal.load(client))
      .catch(() => {
        throw evictedError(postgres.name);
      });
    const beats = Math.min(MAX_BEAT_MILLISECONDS, this.settings.leaseMilliseconds / BEATS_TO_A_LEASE);
    let hasLoaded = false;
    void this.repeat(beats, () => (hasLoaded ? this.beat() : this.heartbeat.beat()));
    await loaded;
    hasLoaded = true;
    await inTurn(hosts, () => void this.leaving.push(...hosts.join()));
    await this.turns.request();
    await this.beat();
    // What it cannot tidy now, it or another host will later.
    void this.repeat(TIDY_MILLISECONDS, () => this.tidy().catch(() => {}));
    void this.repeat(TIDY_MILLISECONDS, () => this.offload().catch(() => {}));
  }

  readBlob(key: BlobKey): Buffer | undefined {
    return this.cache.copy.readBlob(key);
  }

  readEntry(position: number): Buffer | undefined {
    return this.cache.copy.readEntry(position);
  }

  hasEntries(): boolean {
    return this.cache.copy.hasEntries();
  }

  readRecord(key: RecordKey): Buffer | undefined {
    return this.cache.copy.readRecord(key);
  }

  readRecords(prefix: RecordKey, range?: { after?: RecordKey; limit?: number }): StoredRecord[] {
    return this.cache.copy.readRecords(prefix, range);
  }

  async fetchBlob(key: BlobKey): Promise<Buffer | undefined> {
    const window = [key[0], Math.floor(key[1] / WINDOW_PARTS)].join();
    await this.fetches.get(window);
    this.checkClaim();
    const cached = this.readBlob(key);
    if (cached) return cached;
    const fetching = this.orFail(this.fetchWindow(key));
    this.fetches.set(window, fetching);
    const blobs = await fetching.finally(() => this.fetches.delete(window));
    const found = blobs.find((blob) => blob.key[1] === key[1]);
    // An evicted host has no snapshot left.
    if (!found) await this.hosts.catchUp();
    return found?.bytes as Buffer | undefined;
  }

  async withParts<Value>(parts: readonly Uint8Array[], write: () => Promise<Value>): Promise<Value> {
    const size = parts.reduce((sum, { length }) => sum + length, 0);
    if (!this.objects.hasBucket || size < this.settings.uploadBytes) {
      if (parts.every(({ length }) => length <= MAX_ROW_BYTES)) return write();
      throw new CoppiceError(
        "XDMP-FRAGTOOLARGE",
        `Without --blobs, a stored document can take at most ${MAX_ROW_BYTES} bytes`,
      );
    }
    const settle = await this.orFail(this.objects.upload(parts));
    return write().finally(settle);
  }

  /** No other process is ever in the way. */
  owner(): Owner | undefined {
    return undefined;
  }

  claim(): boolean {
    return true;
  }

  checkClaim(): void {
    this.broken.throwIfAborted();
  }

  write(write: StoreWrite | (() => StoreWrite)): Promise<void> {
    return new Promise((resolve, reject) => {
      this.checkClaim();
      this.waiting.push({ write, resolve, reject });
      void this.turns.request();
    });
  }

  fileBytes(): undefined {
    return undefined;
  }

  /** PostgreSQL's own vacuum looks after its files. */
  shrink(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.closing ??= this.leave());
  }

  fail(error: Error): void {
    if (this.broken.aborted) return;
    this.breaking.abort(error);
    for (const { reject } of this.waiting.splice(0)) reject(error);
    this.turns.stop();
  }

  private async leave(): Promise<void> {
    const { hosts, turns } = this;
    // What is left undone here falls to the other hosts, once the lease has run out.
    this.patience.milliseconds = 0;
    await turns.request();
    await this.tidy().catch(() => {});
    await inTurn(hosts, () => this.leaving.push(hosts.id));
    await turns.request();
    this.postgres.close();
    await this.cache.close();
  }

  private takeOutgoing(): Outgoing | undefined {
    const next = this.waiting.at(0);
    const write = typeof next?.write === "function" ? next.write() : (next?.write ?? {});
    const isLast = this.leaving.includes(this.hosts.id);
    if (isLast) this.hosts.leave();
    const { rows, notes } = this.hosts.takeOutgoing();
    const body = { rows: [...rowsOf(write), ...rows], removeBlobs: write.removeBlobs, notes };
    const statements = blobStatements(write, this.objects);
    if (this.leaving.length > 0) statements.push(removeHosts(this.leaving.splice(0)));
    const finish = (): void => next && this.waiting.shift()?.resolve();
    if (body.rows.length + notes.size + statements.length === 0) return void finish();
    const onCommit = (): void => {
      if (next) this.cache.apply([write]);
      finish();
      if (isLast) this.fail(new CoppiceError("COPPICE-CLOSED", "The database was closed"));
    };
    return { statements: [this.journal.append(body), ...statements], onCommit };
  }

  private hear(body: Body): void {
    try {
      if (this.hosts.isEvictedBy(body)) throw evictedError(this.postgres.name);
      const writes = writesOf(body.rows);
      this.cache.apply([...writes, { removeBlobs: body.removeBlobs }]);
      this.hosts.hear(body, writes[0].records ?? []);
    } catch (error) {
      this.fail(error as Error);
      throw error;
    }
  }

  private async fetchWindow(key: BlobKey): Promise<Blob[]> {
    const blobs = await readWindow(this.postgres, this.objects, key);
    this.checkClaim();
    this.cache.apply([{ blobs }]);
    return blobs;
  }

  private async beat(): Promise<void> {
    const { hosts, turns } = this;
    const silent = await this.heartbeat.beat();
    this.checkClaim();
    this.postgres.listen((host) => void (host === hosts.id || turns.catchUp()));
    void turns.catchUp();
    if (silent.length === 0) return;
    await this.heartbeat.disconnect(silent);
    hosts.onTurn(() => {
      if (this.broken.aborted) return;
      hosts.evict(silent);
      this.leaving.push(...silent);
    });
  }

  private async tidy(): Promise<void> {
    await this.journal.prune();
    await this.objects.sweep();
  }

  private async offload(): Promise<void> {
    const { postgres, objects, hosts, settings } = this;
    while (objects.hasBucket && !this.closing && (await offload(postgres, objects, hosts.id, settings)));
  }

  private async repeat(milliseconds: number, work: () => Promise<unknown>): Promise<void> {
    for (;;) {
      await delay(milliseconds, undefined, { ref: false });
      if (this.broken.aborted || this.closing) return;
      await work().catch((error: Error) => this.closing ?? this.fail(error));
    }
  }

  /** A host that cannot reach its blobs stops, so that its tasks stay queued instead of failing. */
  private orFail<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error: Error) => {
      this.fail(error);
      throw error;
    });
  }
}
