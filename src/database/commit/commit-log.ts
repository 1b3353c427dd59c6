import { corruption, unseal } from "../../store/seal.ts";
import {
  type BlobKey,
  type RecordChange,
  type RecordKey,
  startsWith,
  type Store,
  type StoredRecord,
  type StoreWrite,
} from "../../store/store.ts";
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
import { type Pin, Pins } from "./pins.ts";

const HEAD: RecordKey = ["database", "head"];

/** A reader that has fallen behind replays at most this many entries. */
const CHECKPOINT_INTERVAL = 256;

interface Head extends SnapshotRef {
  readonly nextSegment: number;
}

export interface Append {
  readonly change?: Change;
  readonly blobs?: StoreWrite["blobs"];
  readonly records?: readonly RecordChange[];
  /** Blobs that no snapshot after `change` needs. Those of columns are found without being listed. */
  readonly unused?: readonly BlobKey[];
}

/** Writes the log, and follows it. All that is appended during one write goes into the next, and shares its sync. */
export class CommitLog {
  readonly garbage: GarbageList;
  /** With every change appended so far. */
  manifest: Manifest;
  /** With only the changes that are on disk: what a new pin sees. */
  durableManifest: Manifest;
  /** The last entry that is on disk. */
  durable: SnapshotRef;
  readonly store: Store;
  readonly pins: Pins;
  /** The last entry handed to the store. */
  private written: SnapshotRef;
  private nextSegment: number;
  /** As the head in the store has it. */
  private storedSegment: number;
  private group: Append[] = [];
  /** Once a write has failed, `manifest` is ahead of the disk for good, so this stays rejected. */
  private lastWrite: Promise<void> = Promise.resolve();

  constructor(store: Store) {
    const { nextSegment, ...head } = readHead(store);
    this.store = store;
    this.garbage = new GarbageList(store);
    // It would pass for a new database, and be overwritten. Only a restore writes entries ahead of the head.
    if (!store.readRecord(HEAD) && store.hasEntries() && this.garbage.lastStaged === 0)
      throw corruption("the head of the commit log is missing");
    this.durable = this.written = head;
    this.manifest = this.durableManifest = readManifest(store, head);
    this.nextSegment = this.storedSegment = nextSegment;
    this.pins = new Pins(store.hosts, () => this.durable.position);
    this.passSegment(this.garbage.lastStaged);
    store.hosts.onWrite((records) => {
      if (records.some(({ key }) => startsWith(key, HEAD))) this.follow();
    });
  }

  /** The position at which a change appended now will appear. */
  get nextPosition(): number {
    return this.written.position + 1;
  }

  pinAt(position: number): Pin | undefined {
    if (position < this.pins.oldestKept || position > this.durable.position) return undefined;
    return this.pins.add({ position, checkpoint: position - ((position - 1) % CHECKPOINT_INTERVAL) });
  }

  pin(): Pin {
    return this.pins.add(this.durable);
  }

  /** Call it in a turn. */
  newSegment(): number {
    return this.nextSegment++;
  }

  /** Says that a segment's number has been given out. */
  passSegment(segment: number): void {
    this.nextSegment = Math.max(this.nextSegment, segment + 1);
  }

  /** Applies the change to `manifest` at once, and resolves when it is durable. A change needs the turn. */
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

  /** Another host has written. This one has no change under way, as it did not have the turn. */
  private follow(): void {
    const { nextSegment, ...head } = readHead(this.store);
    const known = { position: this.durable.position, manifest: this.manifest };
    this.manifest = this.durableManifest = readManifest(this.store, head, known);
    this.durable = this.written = head;
    this.storedSegment = nextSegment;
    this.passSegment(nextSegment - 1);
  }

  private async writeGroup(): Promise<void> {
    let { manifest } = this;
    await this.store.write(() => {
      manifest = this.manifest;
      return this.takeGroup();
    });
    this.durable = this.written;
    this.durableManifest = manifest;
  }

  private takeGroup(): StoreWrite {
    const group = this.group.splice(0);
    const freed = this.garbage.collect(this.pins.oldestKeptAnywhere);
    const { entry, records: unused = [] } = this.nextEntry(group);
    const head = entry || this.nextSegment > this.storedSegment ? [this.headRecord()] : [];
    return {
      ...freed,
      entry,
      blobs: group.flatMap((append) => append.blobs ?? []),
      records: [...freed.records, ...head, ...unused, ...group.flatMap((append) => append.records ?? [])],
    };
  }

  private headRecord(): RecordChange {
    const head: Head = { ...this.written, nextSegment: (this.storedSegment = this.nextSegment) };
    return { key: HEAD, value: sealSections(head) };
  }

  private nextEntry(group: readonly Append[]): Pick<StoreWrite, "entry" | "records"> {
    const changes = group.flatMap((append) => append.change ?? []);
    if (changes.length === 0) return {};
    const position = this.nextPosition;
    const previous = this.written.checkpoint;
    const isCheckpoint = position - previous >= CHECKPOINT_INTERVAL;
    this.written = { checkpoint: isCheckpoint ? position : previous, position };

    const blobs = group.flatMap((append) => append.unused ?? []);
    const entries = Array.from(
      { length: this.written.checkpoint - previous },
      (_, index) => previous + index,
    );
    return {
      entry: { position, bytes: sealEntry(isCheckpoint ? checkpointOf(this.manifest) : changes) },
      records: blobs.length + entries.length > 0 ? [this.garbage.add(position, { blobs, entries })] : [],
    };
  }
}

/** The snapshot that goes with records which were read at one moment. */
export function headAmong(records: readonly StoredRecord[]): SnapshotRef {
  return readHead({ readRecord: (wanted) => records.find(({ key }) => startsWith(key, wanted))?.value });
}

function readHead(store: Pick<Store, "readRecord">): Head {
  const stored = store.readRecord(HEAD);
  return stored
    ? readSections<Head>(unseal(stored, "the head of the commit log"))[0]
    : { ...EMPTY_SNAPSHOT, nextSegment: 1 };
}
