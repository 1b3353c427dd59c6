import { unseal } from "../../store/seal.ts";
import type { BlobKey, RecordChange, RecordKey, StoreReader } from "../../store/store.ts";
import { readSections, sealSections } from "../sections.ts";

const GARBAGE: RecordKey = ["database", "garbage"];

export interface Garbage {
  readonly blobs: readonly BlobKey[];
  /** Positions in the commit log. */
  readonly entries: readonly number[];
}

interface Listed extends Garbage {
  readonly key: RecordKey;
  /** Snapshots before this position still need it. */
  readonly position: number;
}

/** What waits to be deleted. Each item is also a record, so a crash leaves no blob behind for good. */
export class GarbageList {
  /** In order of position. */
  private readonly items: Listed[];
  /** The blobs of merges that have not finished, by segment. */
  private readonly staged = new Map<number, Listed[]>();

  constructor(store: StoreReader) {
    this.items = store.readRecords(GARBAGE).map(({ key, value }) => {
      const [garbage] = readSections<Garbage>(unseal(value, "a list of unused blobs"));
      return { ...garbage, key, position: 0 };
    });
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** Returns the record to write with the entry at `position`. */
  add(position: number, garbage: Garbage): RecordChange {
    const key = [...GARBAGE, "entry", position];
    this.items.push({ ...garbage, key, position });
    return { key, value: sealSections(garbage) };
  }

  /** Returns the record to write with these blobs: they are garbage unless their segment is kept. */
  stage(segment: number, blobs: readonly BlobKey[]): RecordChange {
    const staged = this.staged.get(segment) ?? [];
    const garbage = { blobs, entries: [] };
    const key = [...GARBAGE, "segment", segment, staged.length];
    this.staged.set(segment, [...staged, { ...garbage, key, position: 0 }]);
    return { key, value: sealSections(garbage) };
  }

  /** Returns the records to write with the change that publishes the segment. */
  keep(segment: number): RecordChange[] {
    return this.unstage(segment).map(({ key }) => ({ key }));
  }

  discard(segment: number): void {
    this.items.unshift(...this.unstage(segment));
  }

  /** Takes out all that no snapshot from `oldestPosition` on needs, as changes to the store. */
  collect(oldestPosition: number): {
    removeBlobs: BlobKey[];
    removeEntries: number[];
    records: RecordChange[];
  } {
    const kept = this.items.findIndex((item) => item.position > oldestPosition);
    const due = this.items.splice(0, kept < 0 ? this.items.length : kept);
    return {
      removeBlobs: due.flatMap((item) => item.blobs),
      removeEntries: due.flatMap((item) => item.entries),
      records: due.map(({ key }) => ({ key })),
    };
  }

  private unstage(segment: number): Listed[] {
    const staged = this.staged.get(segment) ?? [];
    this.staged.delete(segment);
    return staged;
  }
}
