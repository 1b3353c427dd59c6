import type { BlobKey } from "../../store/store.ts";
import { type Configuration, emptiedDatabases } from "../config/configuration.ts";
import { standsOf, type Manifest, type StandState } from "../manifest.ts";
import { standBlobs } from "../stand/layout.ts";
import type { CommitLog } from "./commit-log.ts";

/** The blobs that a new configuration frees by clearing or deleting databases. A merged stand's header lists its own. */
export class Emptying {
  readonly changed: Configuration;
  private readonly log: CommitLog;
  private readonly merged = new Map<number, BlobKey[]>();

  constructor(log: CommitLog, changed: Configuration) {
    this.log = log;
    this.changed = changed;
  }

  get databases(): string[] {
    return emptiedDatabases(this.log.manifest.configuration, this.changed);
  }

  /** Not if a merge has been published since `readHeaders`. */
  get isReady(): boolean {
    return this.unread(this.log.manifest).length === 0;
  }

  get blobs(): BlobKey[] {
    const { manifest, store } = this.log;
    return this.standsIn(manifest).flatMap((stand) => this.merged.get(stand.id) ?? standBlobs(store, stand));
  }

  async readHeaders(): Promise<void> {
    const { log } = this;
    await log.flushed();
    const pin = log.pin();
    try {
      for (const stand of this.unread(log.durableManifest)) {
        const header = await log.store.fetchBlob([stand.id, stand.partCount - 1]);
        this.merged.set(stand.id, standBlobs({ readBlob: () => header }, stand));
      }
    } finally {
      pin.release();
    }
  }

  private unread(manifest: Manifest): StandState[] {
    return this.standsIn(manifest).filter(({ id, sharesBlocks }) => sharesBlocks && !this.merged.has(id));
  }

  private standsIn(manifest: Manifest): StandState[] {
    return this.databases.flatMap((database) => standsOf(manifest, database));
  }
}
