import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../hosts.ts";
import { type LocalCopy, openLocalCopy } from "../lmdb-store.ts";
import type { BlobKey, StoreWrite } from "../store.ts";

const NAME = /^cache-(\d+)-/;

/** The caches of this process. In a container, a process that was killed may have had the same id. */
const inUse = new Set<string>();

process.on("exit", () => inUse.forEach(remove));

/** A host's private copy of the records and the log, and of the blobs that it last wrote or fetched. */
export class Cache {
  readonly copy: LocalCopy;
  private readonly capacity: number;
  /** The oldest first. */
  private readonly blobs = new Map<string, { readonly key: BlobKey; readonly size: number }>();
  private size = 0;

  constructor(parent: string, capacity: number) {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    removeAbandoned(parent);
    const folder = mkdtempSync(join(parent, `cache-${process.pid}-`));
    inUse.add(folder);
    this.copy = openLocalCopy(folder);
    this.capacity = capacity;
  }

  apply(writes: readonly StoreWrite[]): void {
    this.copy.writeAtOnce(writes.map((write) => this.withinCapacity(write)));
  }

  async close(): Promise<void> {
    await this.copy.close();
    remove(this.copy.folder);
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

function removeAbandoned(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = Number(NAME.exec(name)?.[1]);
    const folder = join(parent, name);
    if (pid && !inUse.has(folder) && (pid === process.pid || !isAlive(pid))) remove(folder);
  }
}

function remove(folder: string): void {
  inUse.delete(folder);
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // On Windows an evaluator may still have it open. A later host removes it.
  }
}
