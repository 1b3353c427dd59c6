import { EventEmitter, once } from "node:events";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { type Hosts, inTurn, type Leases } from "../store/hosts.ts";
import type { RecordChange, Store } from "../store/store.ts";
import { CommitLog, type Append } from "./commit/commit-log.ts";
import { Emptying } from "./commit/emptying.ts";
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
import type { Pin } from "./commit/pins.ts";
import { RunningBuild } from "./commit/running-build.ts";
import { RunningMerge } from "./commit/running-merge.ts";
import type { SegmentLease, Staging } from "./commit/staged-segment.ts";
import { requireDatabase, type Configuration } from "./config/configuration.ts";
import { indexesOf } from "./config/indexes.ts";
import { hasStand, standsOf, type Deletion, type SnapshotRef, type StandState } from "./manifest.ts";
import { blobsOf, hasColumn, segmentBlobs, type StandShape } from "./stand/layout.ts";
import { type DatabaseStatus, databaseStatuses } from "./status.ts";
import type { PreparedUpdate } from "./update-builder.ts";

export type { Pin, RunningBuild, RunningMerge };

export interface Commit {
  readonly update?: PreparedUpdate;
  /** Called once if the commit is accepted, in commit order. */
  readonly records?: () => readonly RecordChange[];
  /** Its own locks do not stop it. */
  readonly party?: string;
  /** Stops it until it is accepted. */
  readonly signal?: AbortSignal;
}

// How much a merge could grow its largest input tells how far merging has fallen behind.
const GROWTH_WHEN_BEHIND = 2 * MERGE_GROWTH;
const GROWTH_THAT_SLOWS_WRITERS = 8 * MERGE_GROWTH;
/** A merge starts beside others only if it is this many times smaller than each. */
const SIDE_MERGE_RATIO = 256;

/** Decides which updates commit, and in what order. Each host has one, which decides in that host's turns. */
export class Committer {
  readonly hosts: Hosts;
  private readonly store: Store;
  private readonly log: CommitLog;
  private readonly history: History;
  private readonly locks: Locks;
  private readonly segments: Leases<SegmentLease>;
  private readonly merges = new Set<RunningMerge>();
  private build: RunningBuild | undefined;
  private bytesAdded = 0;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(store: Store) {
    this.store = store;
    this.hosts = store.hosts;
    this.log = new CommitLog(store);
    this.history = new History(store.hosts);
    this.locks = new Locks(store.hosts);
    this.segments = store.hosts.leases<SegmentLease>("segment", (now, before) => {
      if (now) this.log.passSegment(now.segment);
      else if (before) this.log.garbage.discard(before.segment);
    });
    this.discardUnleased();
    this.followOthers();
  }

  /** The latest durable one. */
  get configuration(): Configuration {
    return this.log.durableManifest.configuration;
  }

  /** Calls the listener after each change of the configuration. */
  onConfigured(listener: () => void): void {
    this.events.on("configured", listener);
  }

  /** Calls the listener when `startMerge` or `startBuild` may have more to give than they had. */
  onWorkDue(listener: () => void): void {
    this.events.on("due", listener);
  }

  /** The latest durable snapshot. Keep it pinned until the update made on it has committed. */
  pin(): Pin {
    // After another process has taken over, the snapshot would be stale, and its blobs may be gone.
    this.store.checkClaim();
    return this.log.pin();
  }

  /** True once the commit is durable. False if it conflicts, and then nothing is written. */
  async commit(commit: Commit): Promise<boolean> {
    const { update } = commit;
    while (update && this.isMerging && this.couldGrow(GROWTH_THAT_SLOWS_WRITERS))
      await once(this.events, "merged");
    const emptying = update?.configuration && new Emptying(this.log, update.configuration);
    return this.store.withParts(update?.stand?.parts ?? [], () =>
      inTurn(this.hosts, () => this.decide(commit, emptying)),
    );
  }

  /** The latest durable snapshot. It lasts as long as any pin that was taken before. */
  get latest(): SnapshotRef {
    return this.log.durable;
  }

  /** The position of the oldest snapshot that this host has pinned, or else of the latest. */
  get oldestUsed(): number {
    return this.log.pins.oldestUsed;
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

  /** The parties whose locks this one waits for. */
  blockers(party: string): string[] {
    return this.locks.blockers(party);
  }

  /** Resolves when every commit accepted so far is durable. */
  flushed(): Promise<void> {
    return this.log.flushed();
  }

  /** A merge for an evaluator to run, if one is due. It takes none of the stands `excluded`, and purges those `doomed`. */
  startMerge(excluded?: ReadonlySet<number>, doomed?: ReadonlySet<number>): RunningMerge | undefined {
    const isDoomed = ({ id }: StandState): boolean => doomed?.has(id) === true;
    if (this.store.broken.aborted) return undefined;
    for (const [database, stands] of this.log.durableManifest.stands) {
      const current = new Set(standsOf(this.log.manifest, database).map((stand) => stand.id));
      for (const id of excluded ?? []) current.delete(id);
      const inputs = chooseMerge(
        stands,
        (stand) =>
          this.isBusy(stand) || !current.has(stand.id) || this.missingIndex(database, stand) !== undefined,
        isDoomed,
      );
      if (!inputs || [...this.merges].some((other) => other.weight < SIDE_MERGE_RATIO * weightOf(inputs)))
        continue;
      if (!this.hosts.hasTurn) return void this.hosts.onTurn(this.announceWork);
      const staging = this.staging(() => {
        this.merges.delete(merge);
        this.events.emit("merged");
      });
      const merge: RunningMerge = new RunningMerge(
        staging,
        this.history,
        database,
        inputs,
        inputs.some(isDoomed),
      );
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
        if (!this.hosts.hasTurn) return void this.hosts.onTurn(this.announceWork);
        const job = { database, stands: [stand.id], index: index.id } as const;
        return (this.build = new RunningBuild(
          this.staging(() => (this.build = undefined)),
          job,
        ));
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

  get isMergeDue(): boolean {
    return [...this.log.manifest.stands.values()].some((stands) => chooseMerge(stands, () => false));
  }

  get isBuildDue(): boolean {
    return [...this.log.manifest.stands].some(([database, stands]) =>
      stands.some((stand) => this.missingIndex(database, stand)),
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

  /** Finishes its writes and deletes unused blobs. */
  async collectGarbage(): Promise<void> {
    if (this.store.broken.aborted) return;
    await this.log.flushed();
    if (!this.log.garbage.isEmpty) await this.log.append({});
  }

  private readonly announceWork = (): void => void this.events.emit("due");

  private staging(onEnd: () => void): Staging {
    return { log: this.log, leases: this.segments, onEnd };
  }

  /** What hosts that have gone were staging. */
  private discardUnleased(): void {
    const leased = new Set(Array.from(this.segments.others.values(), ({ segment }) => segment));
    for (const segment of this.log.garbage.stagedSegments)
      if (!leased.has(segment)) this.log.garbage.discard(segment);
  }

  private followOthers(): void {
    let { version } = this.configuration;
    this.onConfigured(() => (version = this.configuration.version));
    this.hosts.onWrite(() => {
      this.history.forgetUpTo(this.log.pins.oldestUsed);
      // The listeners must find the rest of the write heard too.
      if (this.configuration.version !== version) queueMicrotask(() => this.events.emit("configured"));
    });
    this.hosts.onLeave(() => queueMicrotask(this.announceWork));
  }

  /** Call it in a turn. */
  private async decide(commit: Commit, emptying: Emptying | undefined): Promise<boolean> {
    const { update, records, party, signal } = commit;
    signal?.throwIfAborted();
    if (
      update &&
      (this.history.conflictsWith(update) || this.locks.blocks(update, party) || this.isOutdated(update))
    )
      return false;
    if (emptying && !emptying.isReady) {
      await emptying.readHeaders();
      return inTurn(this.hosts, () => this.decide(commit, emptying));
    }
    const written = this.log.append({ records: records?.(), ...(update && this.accept(update)) });
    // Both go into the same write.
    await (emptying ? this.configure(emptying) : written);
    this.history.forgetUpTo(this.log.pins.oldestUsed);
    return true;
  }

  /** An index added since its snapshot must have its say on the new values, and no configuration may be lost. */
  private isOutdated({ database, stand, configuration }: PreparedUpdate): boolean {
    if (configuration && configuration.version !== this.log.manifest.configuration.version) return true;
    return stand !== undefined && this.missingIndex(database, stand.shape) !== undefined;
  }

  private async configure(emptying: Emptying): Promise<void> {
    for (const database of emptying.databases) this.history.recordEmptying(this.log.nextPosition, database);
    await this.log.configure(emptying.changed, emptying.blobs);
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
    for (const { stands } of this.segments.others.values()) if (stands.includes(stand.id)) return true;
    return false;
  }

  private couldGrow(growth: number): boolean {
    return [...this.log.manifest.stands.values()].some((stands) => cheapestRun(stands, growth) !== undefined);
  }
}
