import { resolve } from "node:path";
import { CoppiceError } from "../../model/errors.ts";
import { NO_TIME_LIMIT } from "../../pool/limits.ts";
import { PARTS_AT_ONCE } from "../../pool/pool.ts";
import type { Session } from "../session.ts";
import { BATCH_BYTES, BATCH_DOCUMENTS, type Files, type Piece, unpackedName } from "./batch.ts";
import { type LoadOptions, type LoadSettings, settingsOf } from "./options.ts";
import { containerKind, type SizedPiece, sizedFiles, type UnpackOptions } from "./pieces.ts";
import {
  addFailure,
  addReport,
  emptyReport,
  failureOf,
  type LoadFailure,
  type LoadReport,
} from "./report.ts";
import { walk } from "./walk.ts";

/** The first batches are smaller, so that a small load also uses every core. */
const FIRST_BATCH_SHARE = 1 / 8;
const BATCH_GROWTH = 1.5;

interface Batch {
  readonly pieces: readonly Piece[];
  readonly files: number;
}

/** Loads files and folders, a batch in each commit. A file that fails is reported, and stops no other. */
export async function load(
  session: Session,
  paths: readonly string[],
  options: LoadOptions,
): Promise<LoadReport> {
  const settings = await settingsOf(options);
  const report = emptyReport();
  const onFailure = (failure: LoadFailure): void => addFailure(report, failure);
  const files = findFiles(session, paths, settings.uriFolder, onFailure);
  const batches = inBatches(piecesOf(files, { ...settings, onFailure }));
  let filesRead = 0;

  const work = async (): Promise<void> => {
    // Leaving this loop by an error ends the batches for the other workers too.
    for await (const batch of batches) {
      await session.open({ create: true });
      await commit(batch.pieces, { session, database: options.database, settings, report });
      options.onProgress?.(report, (filesRead += batch.files));
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: PARTS_AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return report;
}

/** The files that `load` reads. */
export function findFiles(
  session: Session,
  paths: readonly string[],
  uriFolder: string = "/",
  onFailure: (failure: LoadFailure) => void = () => {},
): AsyncGenerator<Files> {
  if (!Array.isArray(paths) || !paths.every((path) => typeof path === "string" && path !== "")) {
    throw new CoppiceError("XDMP-ARG", "What to load must be paths of files or folders, none of them empty");
  }
  return walk(
    paths.map((path) => resolve(path)),
    { uriFolder, dataFolder: session.folderPath, onFailure },
  );
}

async function* piecesOf(
  found: AsyncIterable<Files>,
  options: UnpackOptions,
): AsyncGenerator<Iterable<SizedPiece>> {
  for await (const files of found) {
    const plain: string[] = [];
    const containers: string[] = [];
    for (const name of files.names) (containerKind(name, options) ? containers : plain).push(name);
    yield sizedFiles({ ...files, names: plain });
    for (const name of containers) {
      const { unpack } = await import("./unpack.ts");
      for await (const piece of unpack(files.folder + name, files.uriFolder + unpackedName(name), options))
        yield [piece];
    }
  }
}

async function* inBatches(runs: AsyncIterable<Iterable<SizedPiece>>): AsyncGenerator<Batch> {
  const emptyBatch = (): { pieces: Piece[]; files: number; bytes: number; documents: number } => ({
    pieces: [],
    files: 0,
    bytes: 0,
    documents: 0,
  });
  let batch = emptyBatch();
  let share = FIRST_BATCH_SHARE;
  for await (const run of runs) {
    for (const { piece, bytes, documents, files } of run) {
      batch.pieces.push(piece);
      batch.files += files;
      batch.bytes += bytes;
      batch.documents += documents;
      if (batch.bytes < BATCH_BYTES * share && batch.documents < BATCH_DOCUMENTS * share) continue;
      yield batch;
      batch = emptyBatch();
      share = Math.min(1, share * BATCH_GROWTH);
    }
  }
  if (batch.pieces.length > 0) yield batch;
}

interface Destination {
  readonly session: Session;
  readonly database: string | undefined;
  readonly settings: LoadSettings;
  readonly report: LoadReport;
}

/** Stores a batch, and adds what became of it to the report. */
export async function commit(pieces: readonly Piece[], destination: Destination): Promise<void> {
  const { session, database, report } = destination;
  const { metadata, policy, encoding } = destination.settings;
  try {
    while (pieces.length > 0) {
      const result = await session.submit(
        "load",
        { pieces, metadata, policy, encoding },
        { database, limits: NO_TIME_LIMIT },
      );
      addReport(report, result.report);
      pieces = result.rest;
    }
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code !== "XDMP-MEMORY") throw error;
    // One huge document must not take its batch down with it.
    const single = pieces.flatMap(singleFiles);
    if (single.length === 1) return addFailure(report, failureOf(error, fileOf(single[0])));
    await commit(single.slice(0, single.length >> 1), destination);
    await commit(single.slice(single.length >> 1), destination);
  }
}

function singleFiles(piece: Piece): Piece[] {
  return piece.kind === "files" ? piece.names.map((name) => ({ ...piece, names: [name] })) : [piece];
}

function fileOf(piece: Piece): string {
  return piece.kind === "files" ? piece.folder + piece.names[0] : piece.file;
}
