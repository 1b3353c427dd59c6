import { isDeepStrictEqual } from "node:util";
import type { PathCompiler } from "../index/columns/extract.ts";
import type { StoreReader } from "../store/store.ts";
import { readManifest, standsOf, type Manifest, type ManifestAt, type SnapshotRef } from "./manifest.ts";
import { Snapshot } from "./snapshot.ts";
import type { StandInfo } from "./stand/layout.ts";
import { PartCache } from "./stand/part-cache.ts";
import { Stand } from "./stand/stand.ts";

const CACHE_BYTES = 192 * 2 ** 20;

/** A process's view of a store: it follows the commit log, and caches what it reads. */
export class DatabaseReader {
  readonly compilePath: PathCompiler;
  readonly store: StoreReader;
  private readonly cache: PartCache;
  private readonly stands = new Map<number, Stand>();
  private latest: ManifestAt | undefined;

  constructor(store: StoreReader, compilePath: PathCompiler, cacheBytes: number = CACHE_BYTES) {
    this.compilePath = compilePath;
    this.store = store;
    this.cache = new PartCache(cacheBytes);
  }

  /** The host must keep `at` pinned while the snapshot is in use. */
  snapshot(at: SnapshotRef, database: string): Snapshot {
    const manifest = this.manifest(at);
    const states = standsOf(manifest, database);
    return new Snapshot(
      database,
      at.position,
      states,
      (info) => this.stand(info),
      manifest.configuration,
      this.compilePath,
    );
  }

  manifest(at: SnapshotRef): Manifest {
    return (this.latest?.position === at.position ? this.latest : this.moveTo(at)).manifest;
  }

  /** A stand to read once from end to end, which would only flush the cache. */
  passOver(info: StandInfo): Stand {
    return new Stand(info, this.store, new PartCache(0), this.compilePath);
  }

  private stand(info: StandInfo): Stand {
    let stand = this.stands.get(info.id);
    if (stand === undefined || !isDeepStrictEqual(stand.columns, info.columns)) {
      stand?.release();
      this.stands.set(info.id, (stand = new Stand(info, this.store, this.cache, this.compilePath)));
    }
    return stand;
  }

  private moveTo(at: SnapshotRef): ManifestAt {
    const manifest = readManifest(this.store, at, this.latest);
    const live = new Set([...manifest.stands.values()].flat().map((stand) => stand.id));
    for (const [id, stand] of this.stands) {
      if (live.has(id)) continue;
      stand.release();
      this.stands.delete(id);
    }
    return (this.latest = { position: at.position, manifest });
  }
}
