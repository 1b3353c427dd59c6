import { unseal } from "../../store/seal.ts";
import type { BlobKey, RecordChange, RecordKey, Store, StoreWrite } from "../../store/store.ts";
import {
  applyChange,
  checkpointOf,
  EMPTY_SNAPSHOT,
  freedColumns,
  readManifest,
  sealEntry,
} from "../manifest.ts";
import type { Configuration } from "../config/configuration.ts";
import type { Change, Manifest, SnapshotRef } from "../manifest.ts";
import { readSections, sealSections } from "../sections.ts";
import { GarbageList } from "./garbage.ts";

const HEAD: RecordKey = ["database", "head"];

/** A reader that has fallen behind replays at most this many entries. */
const CHECKPOINT_INTERVAL = 256;

interface Head extends SnapshotRef {
  readonly nextSegment: number;
}

/** Keeps the blobs of a snapshot from being deleted. */
export interface Pin {
  readonly snapshot: SnapshotRef;
  release(): void;
}

export interface Append {
  readonly change?: Change;
  readonly blobs?: StoreWrite["blobs"];
  readonly records?: readonly RecordChange[];
  /** Blobs that no snapshot after `change` needs. Those of columns are found without being listed. */
  readonly unused?: readonly BlobKey[];
}

/** Writes the log. All that is appended during one write goes into the next, and shares its sync. */
export class CommitLog {
  readonly garbage: GarbageList;
  /** With every change appended so far. */
  manifest: Manifest;
  /** With only the changes that are on disk: what a new pin sees. */
  durableManifest: Manifest;
  /** The last entry that is on disk. */
  durable: SnapshotRef;
  private readonly store: Store;
  /** The last entry handed to the store. */
  private written: SnapshotRef;
  private nextSegment: number;
  private group: Append[] = [];
  /** Once a write has failed, `manifest` is ahead of the disk for good, so this stays rejected. */
  private lastWrite: Promise<void> = Promise.resolve();
  private readonly pins = new Set<Pin>();

  constructor(store: Store) {
    const stored = store.readRecord(HEAD);
    const { nextSegment, ...head } = stored
      ? readSections<Head>(unseal(stored, "the head of the commit log"))[0]
      : { ...EMPTY_SNAPSHOT, nextSegment: 1 };
    this.store = store;
    this.garbage = new GarbageList(store);
    this.durable = this.written = head;
    this.manifest = this.durableManifest = readManifest(store, head);
    this.nextSegment = nextSegment;
  }

  /** The position at which a change appended now will appear. */
  get nextPosition(): number {
    return this.written.position + 1;
  }

  /** No snapshot in use, or to come, is older than this position. */
  get oldestPosition(): number {
    let oldest = this.durable.position;
    for (const pin of this.pins) oldest = Math.min(oldest, pin.snapshot.position);
    return oldest;
  }

  pinAt(position: number): Pin | undefined {
    if (position < this.oldestPosition || position > this.durable.position) return undefined;
    return this.pin({ position, checkpoint: position - ((position - 1) % CHECKPOINT_INTERVAL) });
  }

  pin(snapshot: SnapshotRef = this.durable): Pin {
    const pin: Pin = { snapshot, release: () => void this.pins.delete(pin) };
    this.pins.add(pin);
    return pin;
  }

  newSegment(): number {
    return this.nextSegment++;
  }

  /** Applies the change to `manifest` at once, and resolves when it is durable. */
  append(append: Append): Promise<void> {
    if (this.store.broken.aborted) return Promise.reject(this.store.broken.reason as Error);
    const { change, unused = [] } = append;
    if (change) {
      const before = this.manifest;
      this.manifest = applyChange(before, change);
      append = { ...append, unused: unused.concat(freedColumns(before, change, this.manifest)) };
    }
    if (this.group.push(append) === 1) this.lastWrite = this.lastWrite.then(() => this.writeGroup());
    return this.lastWrite;
  }

  /** Appends a changed copy of the latest configuration, as its next version. */
  configure(changed: Configuration, unused?: readonly BlobKey[]): Promise<void> {
    return this.append({ change: { configuration: { ...changed, version: changed.version + 1 } }, unused });
  }

  /** Resolves when all that was appended so far is durable. */
  flushed(): Promise<void> {
    return this.lastWrite;
  }

  private async writeGroup(): Promise<void> {
    const { group, manifest } = this;
    this.group = [];
    const freed = this.garbage.collect(this.oldestPosition);
    const { entry, records: bookkeeping = [] } = this.nextEntry(group);
    await this.store.write({
      ...freed,
      entry,
      blobs: group.flatMap((append) => append.blobs ?? []),
      records: [...freed.records, ...bookkeeping, ...group.flatMap((append) => append.records ?? [])],
    });
    this.durable = this.written;
    this.durableManifest = manifest;
  }

  private nextEntry(group: readonly Append[]): Pick<StoreWrite, "entry" | "records"> {
    const changes = group.flatMap((append) => append.change ?? []);
    if (changes.length === 0) return {};
    const position = this.nextPosition;
    const previous = this.written.checkpoint;
    const isCheckpoint = position - previous >= CHECKPOINT_INTERVAL;
    this.written = { checkpoint: isCheckpoint ? position : previous, position };

    const head: Head = { ...this.written, nextSegment: this.nextSegment };
    const records: RecordChange[] = [{ key: HEAD, value: sealSections(head) }];
    const blobs = group.flatMap((append) => append.unused ?? []);
    const entries = Array.from(
      { length: this.written.checkpoint - previous },
      (_, index) => previous + index,
    );
    if (blobs.length + entries.length > 0) records.push(this.garbage.add(position, { blobs, entries }));
    return {
      entry: { position, bytes: sealEntry(isCheckpoint ? checkpointOf(this.manifest) : changes) },
      records,
    };
  }
}
