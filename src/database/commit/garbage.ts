import { unseal } from "../../store/seal.ts";
import {
  type BlobKey,
  type RecordChange,
  type RecordKey,
  startsWith,
  type Store,
} from "../../store/store.ts";
import { readSections, sealSections } from "../sections.ts";

export const GARBAGE: RecordKey = ["database", "garbage"];

interface Garbage {
  readonly blobs: readonly BlobKey[];
  /** Positions in the commit log. */
  readonly entries: readonly number[];
}

interface Listed extends Garbage {
  readonly key: RecordKey;
}

/** What waits to be deleted. Each item is also a record, so a crash leaves no blob behind for good. */
export class GarbageList {
  /** By the position before which snapshots still need it, in order. */
  private readonly superseded = new Map<number, Listed>();
  /** The blobs of merges that have not been published, by segment. */
  private readonly staged = new Map<number, Listed[]>();
  /** The segments among those that never will be. */
  private readonly discarded = new Set<number>();

  constructor(store: Store) {
    for (const record of store.readRecords(GARBAGE)) this.notice(record);
    store.hosts.onWrite((records) => {
      for (const record of records) if (startsWith(record.key, GARBAGE)) this.notice(record);
    });
  }

  get isEmpty(): boolean {
    return this.superseded.size + this.discarded.size === 0;
  }

  get stagedSegments(): number[] {
    return [...this.staged.keys()];
  }

  get lastStaged(): number {
    return Math.max(0, ...this.staged.keys());
  }

  /** Returns the record to write with the entry at `position`. */
  add(position: number, garbage: Garbage): RecordChange {
    const key = [...GARBAGE, "entry", position];
    this.superseded.set(position, { ...garbage, key });
    return { key, value: sealSections(garbage) };
  }

  /** Returns the record to write with these blobs: they are garbage unless their segment is kept. */
  stage(segment: number, blobs: readonly BlobKey[]): RecordChange {
    const garbage = { blobs, entries: [] };
    const key = [...GARBAGE, "segment", segment, this.staged.get(segment)?.length ?? 0];
    this.addStaged(segment, { ...garbage, key });
    return { key, value: sealSections(garbage) };
  }

  /** Returns the records to write with the change that publishes the segment. */
  keep(segment: number): RecordChange[] {
    return this.unstage(segment).map(({ key }) => ({ key }));
  }

  discard(segment: number): void {
    if (this.staged.has(segment)) this.discarded.add(segment);
  }

  /** Takes out all that no snapshot from `oldestPosition` on needs, as changes to the store. */
  collect(oldestPosition: number): {
    removeBlobs: BlobKey[];
    removeEntries: number[];
    records: RecordChange[];
  } {
    const due = [...this.discarded].flatMap((segment) => this.unstage(segment));
    for (const [position, item] of this.superseded) {
      if (position > oldestPosition) break;
      this.superseded.delete(position);
      due.push(item);
    }
    return {
      removeBlobs: due.flatMap((item) => item.blobs),
      removeEntries: due.flatMap((item) => item.entries),
      records: due.map(({ key }) => ({ key })),
    };
  }

  /** A segment's records are all removed in one write. */
  private notice({ key, value }: RecordChange): void {
    const isStaged = key[2] === "segment";
    const number = Number(key[3]);
    if (!value) return void (isStaged ? this.unstage(number) : this.superseded.delete(number));
    const [garbage] = readSections<Garbage>(unseal(Buffer.from(value), "a list of unused blobs"));
    if (isStaged) this.addStaged(number, { ...garbage, key });
    else this.superseded.set(number, { ...garbage, key });
  }

  private addStaged(segment: number, item: Listed): void {
    this.staged.set(segment, [...(this.staged.get(segment) ?? []), item]);
  }

  private unstage(segment: number): Listed[] {
    const staged = this.staged.get(segment) ?? [];
    this.staged.delete(segment);
    this.discarded.delete(segment);
    return staged;
  }
}
