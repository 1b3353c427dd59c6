import { type LocalCopy, openLocalCopy } from "../lmdb-store.ts";
import { makeScratch, removeScratch } from "../scratch.ts";
import type { BlobKey, StoreWrite } from "../store.ts";

/** A host's private copy of the records and the log, and of the blobs that it last wrote or fetched. */
export class Cache {
  readonly copy: LocalCopy;
  private readonly capacity: number;
  /** The oldest first. */
  private readonly blobs = new Map<string, { readonly key: BlobKey; readonly size: number }>();
  private size = 0;

  constructor(parent: string, capacity: number) {
    this.copy = openLocalCopy(makeScratch(parent, "cache"));
    this.capacity = capacity;
  }

  apply(writes: readonly StoreWrite[]): void {
    this.copy.writeAtOnce(writes.map((write) => this.withinCapacity(write)));
  }

  async close(): Promise<void> {
    await this.copy.close();
    removeScratch(this.copy.folder);
  }

  private withinCapacity(write: StoreWrite): StoreWrite {
    const removeBlobs = (write.removeBlobs ?? []).filter((key) => this.forget(key));
    const added = (write.blobs ?? []).filter(({ key }) => !this.blobs.has(key.join()));
    for (const { key, bytes } of added) {
      this.blobs.set(key.join(), { key, size: bytes.length });
      this.size += bytes.length;
    }
    for (const { key } of this.blobs.values()) {
      if (this.size <= this.capacity) break;
      this.forget(key);
      removeBlobs.push(key);
    }
    return { ...write, removeBlobs, blobs: added.filter(({ key }) => this.blobs.has(key.join())) };
  }

  private forget(key: BlobKey): boolean {
    this.size -= this.blobs.get(key.join())?.size ?? 0;
    return this.blobs.delete(key.join());
  }
}
