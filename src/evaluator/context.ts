import { EMPTY_SNAPSHOT, type SnapshotRef } from "../database/manifest.ts";
import { DatabaseReader } from "../database/reader.ts";
import { OWNER, type Principal, principalOf } from "../database/security/principal.ts";
import type { Snapshot } from "../database/snapshot.ts";
import type { Transaction } from "../database/transaction.ts";
import { compileIndexPath } from "../functions/index-paths.ts";
import { builtins } from "../functions/index.ts";
import type { EvaluatorRequest } from "../host/requests.ts";
import type { PathCompiler } from "../index/columns/extract.ts";
import type { StoreReader } from "../store/store.ts";
import type { Series } from "../xquery/series.ts";
import { host } from "./host-calls.ts";

export interface RequestContext {
  readonly folder: string;
  /** If not, the snapshot is empty, and the folder is created if the request writes. */
  readonly folderExists: boolean;
  readonly reader: DatabaseReader;
  readonly database: string;
  readonly pinned: SnapshotRef;
  /** The request's user. */
  readonly principal: Principal;
  /** How many more tasks the request may spawn before it asks whether the queue has room. */
  readonly room: { spawns: number };
  /** Takes the request's update, to make one stand of it and others. */
  readonly keepUpdate?: (statement: Transaction) => void;
  /** For a task in a batch: those of its user. */
  readonly series?: Series;
  /** The request's database, or another, as the host has pinned it. */
  snapshot(database?: string): Snapshot;
}

const NO_STORE: StoreReader = {
  readBlob: () => undefined,
  readEntry: () => undefined,
  readRecord: () => undefined,
  readRecords: () => [],
  close: () => Promise.resolve(),
};

const compilePath: PathCompiler = (path) => compileIndexPath(path, builtins);

/** The folder changes only when a host has had to open its store afresh. */
let opened: { readonly folder: string; readonly reader: DatabaseReader } | undefined;

export async function createContext({
  folder,
  database,
  user,
  snapshot,
  spawnRoom = 0,
}: EvaluatorRequest): Promise<RequestContext> {
  const reader = snapshot ? await readerOf(folder) : new DatabaseReader(NO_STORE, compilePath);
  const pinned = snapshot ?? EMPTY_SNAPSHOT;
  return {
    folder,
    folderExists: snapshot !== undefined,
    reader,
    database,
    pinned,
    principal: user === undefined ? OWNER : principalOf(reader.manifest(pinned).configuration, user),
    room: { spawns: spawnRoom },
    snapshot: (name = database) => reader.snapshot(pinned, name),
  };
}

async function readerOf(folder: string): Promise<DatabaseReader> {
  if (opened?.folder === folder) return opened.reader;
  const { openStoreReader } = await import("../store/lmdb-store.ts");
  await opened?.reader.store.close();
  opened = undefined;
  const local = openStoreReader(folder);
  const readLocal = local.readBlob.bind(local);
  local.readBlob = (key) => readLocal(key) ?? host.fetchBlob(key);
  opened = { folder, reader: new DatabaseReader(local, compilePath) };
  return opened.reader;
}
