import { emptyBitmap, members, setBit, type Bitmap } from "../index/bitmap.ts";
import { unseal } from "../store/seal.ts";
import type { StoreReader } from "../store/store.ts";
import { FIRST_CONFIGURATION, type Configuration } from "./config/configuration.ts";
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

/** It is never changed in place. */
export interface Manifest {
  readonly configuration: Configuration;
  /** By database, oldest documents first. */
  readonly stands: ReadonlyMap<string, readonly StandState[]>;
}

export const EMPTY_MANIFEST: Manifest = { configuration: FIRST_CONFIGURATION, stands: new Map() };

export function standsOf(manifest: Manifest, database: string): readonly StandState[] {
  return manifest.stands.get(database) ?? [];
}

export interface Deletion {
  readonly stand: number;
  /** Ascending, and not yet deleted. */
  readonly documents: Int32Array;
}

/** A log entry is a list of these. */
export type Change = StandChange | { readonly configuration: Configuration };

export interface StandChange {
  readonly database: string;
  readonly add?: StandInfo;
  /** The stand that `add` goes before. With none, it goes last. */
  readonly before?: number;
  readonly remove: readonly number[];
  /** They apply after `add`. */
  readonly deletions: readonly Deletion[];
}

export function applyChange(manifest: Manifest, change: Change): Manifest {
  if ("configuration" in change) return { ...manifest, configuration: change.configuration };
  const stands = [...standsOf(manifest, change.database)];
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
  return { ...manifest, stands: new Map(manifest.stands).set(change.database, kept) };
}

function withDeleted(stand: StandState, documents: Int32Array): StandState {
  const deleted = stand.deleted?.slice() ?? emptyBitmap(stand.documentCount);
  for (const document of documents) setBit(deleted, document);
  return { ...stand, deleted, deletedCount: stand.deletedCount + documents.length };
}

/** The changes that build the manifest from nothing. */
export function checkpointOf(manifest: Manifest): Change[] {
  const additions = [...manifest.stands].flatMap(([database, stands]) =>
    stands.map(({ id, partCount, documentCount, bytes, sharesBlocks, deleted }) => ({
      database,
      add: { id, partCount, documentCount, bytes, sharesBlocks },
      remove: [],
      deletions: deleted ? [{ stand: id, documents: members(deleted) }] : [],
    })),
  );
  return [{ configuration: manifest.configuration }, ...additions];
}

/** In an entry's header, a deletion is its stand's id; its documents are the next section. */
type StoredChange =
  Exclude<Change, StandChange> | (Omit<StandChange, "deletions"> & { readonly deletions: readonly number[] });

export function sealEntry(changes: readonly Change[]): Buffer {
  const deletions = changes.flatMap((change) => ("deletions" in change ? change.deletions : []));
  return sealSections(
    changes.map((change): StoredChange =>
      "deletions" in change ? { ...change, deletions: change.deletions.map(({ stand }) => stand) } : change,
    ),
    deletions.map(({ documents }) => toGaps(documents)),
  );
}

function readEntry(store: StoreReader, position: number): Change[] {
  const entry = unseal(store.readEntry(position), `entry ${position} of the commit log`);
  const [changes, ...gaps] = readSections<StoredChange[], Section[]>(entry);
  let next = 0;
  const readDeletion = (stand: number): Deletion => ({ stand, documents: fromGaps(gaps[next++]) });
  return changes.map((change) =>
    "deletions" in change ? { ...change, deletions: change.deletions.map(readDeletion) } : change,
  );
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
