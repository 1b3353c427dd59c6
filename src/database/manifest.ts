import { emptyBitmap, members, setBit, type Bitmap } from "../index/bitmap.ts";
import { unseal } from "../store/seal.ts";
import type { StoreReader } from "../store/store.ts";
import { fromGaps, readSections, sealSections, toGaps, type Section } from "./sections.ts";
import type { StandInfo } from "./stand/layout.ts";

/** Names a state of the store: the log's entries from a checkpoint up to a position. */
export interface SnapshotRef {
  readonly checkpoint: number;
  readonly position: number;
}

export const EMPTY_SNAPSHOT: SnapshotRef = { checkpoint: 1, position: 0 };

export interface StandState extends StandInfo {
  readonly deleted: Bitmap | undefined;
  readonly deletedCount: number;
}

/** The stands of each database, oldest documents first. It is never changed in place. */
export type Manifest = ReadonlyMap<string, readonly StandState[]>;

export const EMPTY_MANIFEST: Manifest = new Map([
  ["Documents", []],
  ["Modules", []],
]);

export interface Deletion {
  readonly stand: number;
  /** Ascending, and not yet deleted. */
  readonly documents: Int32Array;
}

/** A log entry is a list of these. */
export interface Change {
  readonly database: string;
  readonly add?: StandInfo;
  /** The stand that `add` goes before. With none, it goes last. */
  readonly before?: number;
  readonly remove: readonly number[];
  /** They apply after `add`. */
  readonly deletions: readonly Deletion[];
}

export function applyChange(manifest: Manifest, change: Change): Manifest {
  const stands = [...(manifest.get(change.database) ?? [])];
  if (change.add) {
    const place = stands.findIndex((stand) => stand.id === change.before);
    stands.splice(place < 0 ? stands.length : place, 0, {
      ...change.add,
      deleted: undefined,
      deletedCount: 0,
    });
  }
  for (const deletion of change.deletions) {
    const index = stands.findIndex((stand) => stand.id === deletion.stand);
    stands[index] = withDeleted(stands[index], deletion.documents);
  }
  const kept = stands.filter((stand) => !change.remove.includes(stand.id));
  return new Map(manifest).set(change.database, kept);
}

function withDeleted(stand: StandState, documents: Int32Array): StandState {
  const deleted = stand.deleted?.slice() ?? emptyBitmap(stand.documentCount);
  for (const document of documents) setBit(deleted, document);
  return { ...stand, deleted, deletedCount: stand.deletedCount + documents.length };
}

/** The changes that build the manifest from nothing. */
export function checkpointOf(manifest: Manifest): Change[] {
  return [...manifest].flatMap(([database, stands]) =>
    stands.map(({ id, partCount, documentCount, bytes, sharesBlocks, deleted }) => ({
      database,
      add: { id, partCount, documentCount, bytes, sharesBlocks },
      remove: [],
      deletions: deleted ? [{ stand: id, documents: members(deleted) }] : [],
    })),
  );
}

/** In an entry's header, a deletion is its stand's id; its documents are the next section. */
type StoredChange = Omit<Change, "deletions"> & { readonly deletions: readonly number[] };

export function sealEntry(changes: readonly Change[]): Buffer {
  return sealSections(
    changes.map((change): StoredChange => ({
      ...change,
      deletions: change.deletions.map(({ stand }) => stand),
    })),
    changes.flatMap((change) => change.deletions.map(({ documents }) => toGaps(documents))),
  );
}

function readEntry(store: StoreReader, position: number): Change[] {
  const entry = unseal(store.readEntry(position), `entry ${position} of the commit log`);
  const [changes, ...gaps] = readSections<StoredChange[], Section[]>(entry);
  let next = 0;
  return changes.map((change) => ({
    ...change,
    deletions: change.deletions.map((stand) => ({ stand, documents: fromGaps(gaps[next++]) })),
  }));
}

export interface ManifestAt {
  readonly position: number;
  readonly manifest: Manifest;
}

/** Replays the log, from `known` if that lies on the way. */
export function readManifest(store: StoreReader, target: SnapshotRef, known?: ManifestAt): Manifest {
  const onTheWay = known && known.position >= target.checkpoint && known.position <= target.position;
  let { position, manifest } = onTheWay
    ? known
    : { position: target.checkpoint - 1, manifest: EMPTY_MANIFEST };
  while (position < target.position) manifest = readEntry(store, ++position).reduce(applyChange, manifest);
  return manifest;
}
