import { emptyBitmap, members, setBit, type Bitmap } from "../index/bitmap.ts";
import { unseal } from "../store/seal.ts";
import type { BlobKey, StoreReader } from "../store/store.ts";
import {
  emptiedDatabases,
  FIRST_CONFIGURATION,
  requireDatabase,
  type Configuration,
  withFirstDatabases,
} from "./config/configuration.ts";
import { indexesOf } from "./config/indexes.ts";
import { fromGaps, readSections, sealSections, toGaps, type Section } from "./sections.ts";
import { columnBlobs, type ColumnInfo, type StandInfo } from "./stand/layout.ts";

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

export function hasStand(manifest: Manifest, database: string, id: number): boolean {
  return standsOf(manifest, database).some((stand) => stand.id === id);
}

export interface Deletion {
  readonly stand: number;
  /** Ascending, and not yet deleted. */
  readonly documents: Int32Array;
}

/** A log entry is a list of these. */
export type Change = StandChange | { readonly configuration: Configuration };

interface StandChange {
  readonly database: string;
  readonly add?: StandInfo;
  /** The stand that `add` goes before. With none, it goes last. */
  readonly before?: number;
  /** A column for a stand that lacked it. */
  readonly built?: { readonly stand: number; readonly column: ColumnInfo };
  readonly remove: readonly number[];
  /** They apply after `add`. */
  readonly deletions: readonly Deletion[];
}

export function applyChange(manifest: Manifest, change: Change): Manifest {
  return withoutDroppedColumns(applyAsGiven(manifest, change));
}

/** The blobs of the columns that the change leaves unused: those of removed stands and of dropped indexes. */
export function freedColumns(before: Manifest, change: Change, after: Manifest): BlobKey[] {
  const databases = "database" in change ? [change.database] : [...before.stands.keys()];
  return databases.flatMap((database) => {
    const kept = new Set(standsOf(after, database).flatMap((stand) => stand.columns));
    const known: Pick<StandInfo, "id" | "columns">[] = [...standsOf(before, database)];
    if ("database" in change && change.add) known.push(change.add);
    if ("database" in change && change.built)
      known.push({ id: change.built.stand, columns: [change.built.column] });
    return known.flatMap(({ id, columns }) =>
      columns.flatMap((column) => (kept.has(column) ? [] : columnBlobs(id, column))),
    );
  });
}

/** Also those that an update, a merge or a build made for an index that was dropped while it ran. */
function withoutDroppedColumns({ configuration, stands }: Manifest): Manifest {
  const pruned = new Map(stands);
  for (const [database, states] of stands) {
    const indexes = indexesOf(requireDatabase(configuration, database));
    const isInUse = (column: ColumnInfo): boolean => indexes.some(({ id }) => id === column.index);
    pruned.set(
      database,
      states.map((state) =>
        state.columns.every(isInUse) ? state : { ...state, columns: state.columns.filter(isInUse) },
      ),
    );
  }
  return { configuration, stands: pruned };
}

function reconfigured(manifest: Manifest, configuration: Configuration): Manifest {
  const emptied = emptiedDatabases(manifest.configuration, configuration);
  return { configuration, stands: new Map([...manifest.stands].filter(([name]) => !emptied.includes(name))) };
}

function applyAsGiven(manifest: Manifest, change: Change): Manifest {
  if ("configuration" in change) return reconfigured(manifest, withFirstDatabases(change.configuration));
  const stands = [...standsOf(manifest, change.database)];
  if (change.add) {
    const place = stands.findIndex((stand) => stand.id === change.before);
    stands.splice(place < 0 ? stands.length : place, 0, {
      ...change.add,
      deleted: undefined,
      deletedCount: 0,
    });
  }
  if (change.built) {
    const index = stands.findIndex((stand) => stand.id === change.built?.stand);
    stands[index] = { ...stands[index], columns: [...stands[index].columns, change.built.column] };
  }
  for (const deletion of change.deletions) {
    const index = stands.findIndex((stand) => stand.id === deletion.stand);
    stands[index] = withDeleted(stands[index], deletion.documents);
  }
  const kept = stands.filter((stand) => !change.remove.includes(stand.id));
  return { ...manifest, stands: new Map(manifest.stands).set(change.database, kept) };
}

export function withDeleted(stand: StandState, documents: Int32Array): StandState {
  const deleted = stand.deleted?.slice() ?? emptyBitmap(stand.documentCount);
  for (const document of documents) setBit(deleted, document);
  return { ...stand, deleted, deletedCount: stand.deletedCount + documents.length };
}

/** The changes that build the manifest from nothing. */
export function checkpointOf(manifest: Manifest): Change[] {
  const additions = [...manifest.stands].flatMap(([database, stands]) =>
    stands.map(({ id, partCount, documentCount, bytes, sharesBlocks, bornDeleted, columns, deleted }) => ({
      database,
      add: { id, partCount, documentCount, bytes, sharesBlocks, bornDeleted, columns },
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
