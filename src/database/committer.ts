import { EventEmitter, once } from "node:events";
import type { IndexDefinition } from "../index/columns/definition.ts";
import type { RecordChange, Store } from "../store/store.ts";
import { CommitLog, type Append, type Pin } from "./commit/commit-log.ts";
import { History } from "./commit/history.ts";
import { Locks, type Claim, type Lock } from "./commit/locks.ts";
import {
  cheapestRun,
  chooseMerge,
  isWorthReclaiming,
  MERGE_GROWTH,
  RECLAIM_BYTES,
  weightOf,
} from "./commit/merge-policy.ts";
import { RunningBuild } from "./commit/running-build.ts";
import { RunningMerge } from "./commit/running-merge.ts";
import {
  databaseNames,
  emptiedDatabases,
  requireDatabase,
  type Configuration,
} from "./config/configuration.ts";
import { indexesOf } from "./config/indexes.ts";
import { hasStand, standsOf, type Deletion, type SnapshotRef, type StandState } from "./manifest.ts";
import { blobsOf, hasColumn, segmentBlobs, standBlobs, type StandShape } from "./stand/layout.ts";
import { type DatabaseStatus, databaseStatuses } from "./status.ts";
import type { PreparedUpdate } from "./update-builder.ts";

export type { Pin, RunningBuild, RunningMerge };

export interface Commit {
  readonly update?: PreparedUpdate;
  /** Called once if the commit is accepted, in commit order. */
  readonly records?: () => readonly RecordChange[];
  /** Its own locks do not stop it. */
  readonly party?: string;
}

// How much a merge could grow its largest input tells how far merging has fallen behind.
const GROWTH_WHEN_BEHIND = 2 * MERGE_GROWTH;
const GROWTH_THAT_SLOWS_WRITERS = 8 * MERGE_GROWTH;
/** A merge starts beside others only if it is this many times smaller than each. */
const SIDE_MERGE_RATIO = 256;

/** Decides which updates commit, and in what order. There is one to a store, in the process that owns it. */
export class Committer {
  private readonly store: Store;
  private readonly log: CommitLog;
  private readonly history = new History();
  private readonly locks = new Locks();
  private readonly merges = new Set<RunningMerge>();
  private build: RunningBuild | undefined;
  private bytesAdded = 0;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(store: Store) {
    this.store = store;
    this.log = new CommitLog(store);
  }

  databases(): string[] {
    return databaseNames(this.configuration);
  }

  /** The latest durable one. */
  get configuration(): Configuration {
    return this.log.durableManifest.configuration;
  }

  /** Calls the listener after each change of the configuration. */
  onConfigured(listener: () => void): void {
    this.events.on("configured", listener);
  }

  /** The latest durable snapshot. Keep it pinned until the update made on it has committed. */
  pin(): Pin {
    // After another process has taken over, the snapshot would be stale, and its blobs may be gone.
    this.store.checkClaim();
    return this.log.pin();
  }

  /** True once the commit is durable. False if it conflicts, and then nothing is written. */
  async commit({ update, records, party }: Commit): Promise<boolean> {
    if (update) {
      while (this.isMerging && this.couldGrow(GROWTH_THAT_SLOWS_WRITERS)) await once(this.events, "merged");
      while (this.dropsUnwrittenMerge(update)) await this.log.flushed();
      if (this.history.conflictsWith(update) || this.locks.blocks(update, party)) return false;
      if (this.isOutdated(update)) return false;
    }
    const written = this.log.append({ records: records?.(), ...(update && this.accept(update)) });
    // Both go into the same write.
    await (update?.configuration ? this.configure(update.configuration) : written);
    this.history.forgetUpTo(this.log.oldestPosition);
    return true;
  }

  /** The latest durable snapshot. It lasts as long as any pin that was taken before. */
  get latest(): SnapshotRef {
    return this.log.durable;
  }

  /** Nothing unless the position lies between the oldest snapshot in use and the latest. */
  pinAt(position: number): Pin | undefined {
    return this.log.pinAt(position);
  }

  /** The documents that each commit wrote, after a pinned position and up to `latest`. */
  writtenSince(database: string, position: number): Float64Array[] {
    return this.history.writtenBetween(database, position, this.latest.position);
  }

  lock(claim: Claim, party: string): Lock {
    return this.locks.request(claim, party);
  }

  /** Resolves when every commit accepted so far is durable. */
  flushed(): Promise<void> {
    return this.log.flushed();
  }

  /** A merge for an evaluator to run, if one is due. It takes none of the stands `excluded`. */
  startMerge(excluded?: ReadonlySet<number>): RunningMerge | undefined {
    if (this.store.broken.aborted) return undefined;
    for (const [database, stands] of this.log.durableManifest.stands) {
      const current = new Set(standsOf(this.log.manifest, database).map((stand) => stand.id));
      for (const id of excluded ?? []) current.delete(id);
      const inputs = chooseMerge(
        stands,
        (stand) =>
          this.isBusy(stand) || !current.has(stand.id) || this.missingIndex(database, stand) !== undefined,
      );
      if (!inputs || [...this.merges].some((other) => other.weight < SIDE_MERGE_RATIO * weightOf(inputs)))
        continue;
      const merge: RunningMerge = new RunningMerge(this.log, this.history, database, inputs, () => {
        this.merges.delete(merge);
        this.events.emit("merged");
      });
      this.merges.add(merge);
      return merge;
    }
    return undefined;
  }

  /** The build of a column for an evaluator to run, if one is due. One runs at a time. */
  startBuild(excluded?: ReadonlySet<number>): RunningBuild | undefined {
    const { manifest, durableManifest } = this.log;
    // The job reads the durable snapshot, which must have its index and its stand.
    if (this.build || this.store.broken.aborted || manifest.configuration !== durableManifest.configuration)
      return undefined;
    for (const [database, stands] of manifest.stands) {
      for (const stand of stands) {
        const index = this.missingIndex(database, stand);
        if (!index || this.isBusy(stand) || excluded?.has(stand.id)) continue;
        if (!hasStand(durableManifest, database, stand.id)) continue;
        const job = { database, stands: [stand.id], index: index.id } as const;
        return (this.build = new RunningBuild(this.log, job, () => (this.build = undefined)));
      }
    }
    return undefined;
  }

  statuses(): DatabaseStatus[] {
    return databaseStatuses(
      this.log.durableManifest,
      Array.from(this.merges, ({ job }) => job),
    );
  }

  get isMerging(): boolean {
    return this.merges.size > 0;
  }

  get isBuilding(): boolean {
    return this.build !== undefined;
  }

  /**
   * If so, a host should merge before it stops, or short commands would leave ever more stands.
   * One that has taken much space likewise frees that of deleted documents.
   */
  get mergesAreBehind(): boolean {
    const stands = [...this.log.manifest.stands.values()].flat();
    return (
      this.couldGrow(GROWTH_WHEN_BEHIND) ||
      (this.bytesAdded >= RECLAIM_BYTES && stands.some(isWorthReclaiming))
    );
  }

  /** Finishes its writes and deletes unused blobs. The store stays open. */
  async close(): Promise<void> {
    if (this.store.broken.aborted) return;
    await this.log.flushed();
    if (!this.log.garbage.isEmpty) await this.log.append({});
  }

  /** An index added since its snapshot must have its say on the new values, and no configuration may be lost. */
  private isOutdated({ database, stand, configuration }: PreparedUpdate): boolean {
    if (configuration && configuration.version !== this.log.manifest.configuration.version) return true;
    return stand !== undefined && this.missingIndex(database, stand.shape) !== undefined;
  }

  /** To drop a merged stand, its header must be read from the store. */
  private dropsUnwrittenMerge({ configuration }: PreparedUpdate): boolean {
    if (!configuration) return false;
    const { manifest, durableManifest } = this.log;
    return emptiedDatabases(manifest.configuration, configuration).some((database) =>
      standsOf(manifest, database).some(
        ({ id, sharesBlocks }) => sharesBlocks && !hasStand(durableManifest, database, id),
      ),
    );
  }

  private async configure(changed: Configuration): Promise<void> {
    const { manifest, nextPosition } = this.log;
    const emptied = emptiedDatabases(manifest.configuration, changed);
    for (const database of emptied) this.history.recordEmptying(nextPosition, database);
    const dropped = emptied.flatMap((database) => standsOf(manifest, database));
    await this.log.configure(
      changed,
      dropped.flatMap((stand) => standBlobs(this.store, stand)),
    );
    this.events.emit("configured");
  }

  private accept(update: PreparedUpdate): Append {
    const { database, stand } = update;
    this.history.recordUpdate(this.log.nextPosition, update);
    const deletions = update.deletions.map((deletion) => this.history.follow(deletion));
    const emptied = this.standsEmptiedBy(database, deletions);
    this.bytesAdded += stand?.shape.bytes ?? 0;
    const remove = emptied.map(({ id }) => id);
    const add = stand && { ...stand.shape, id: this.log.newSegment() };
    return {
      change: {
        database,
        add,
        remove,
        deletions: deletions.filter((deletion) => !remove.includes(deletion.stand)),
      },
      blobs: add && blobsOf(add.id, stand.parts),
      unused: emptied.flatMap(({ id, partCount }) => segmentBlobs(id, partCount)),
    };
  }

  /** These need no merge to go away, so a document that is rewritten often leaves no trail of stands. */
  private standsEmptiedBy(database: string, deletions: readonly Deletion[]): StandState[] {
    return standsOf(this.log.manifest, database).filter(
      (stand) =>
        deletions.some(
          (deletion) =>
            deletion.stand === stand.id &&
            deletion.documents.length + stand.deletedCount === stand.documentCount,
        ) &&
        !stand.sharesBlocks &&
        !this.isBusy(stand),
    );
  }

  private missingIndex(database: string, stand: StandShape): IndexDefinition | undefined {
    const indexes = indexesOf(requireDatabase(this.log.manifest.configuration, database));
    return indexes.find((index) => !hasColumn(stand, index));
  }

  private isBusy(stand: StandState): boolean {
    if (this.build?.job.stands[0] === stand.id) return true;
    for (const merge of this.merges) if (merge.job.stands.includes(stand.id)) return true;
    return false;
  }

  private couldGrow(growth: number): boolean {
    return [...this.log.manifest.stands.values()].some((stands) => cheapestRun(stands, growth) !== undefined);
  }
}
