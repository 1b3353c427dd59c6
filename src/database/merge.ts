import { hasBit, type Bitmap } from "../index/bitmap.ts";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { MergedPostings } from "../index/merged-postings.ts";
import type { BlobKey } from "../store/store.ts";
import type { SnapshotRef } from "./manifest.ts";
import { PartStager } from "./part-stager.ts";
import type { DatabaseReader } from "./reader.ts";
import { ColumnWriter } from "./stand/column-writer.ts";
import { borrowedBlobs, hasColumn, segmentBlobs, type ColumnInfo, type StandShape } from "./stand/layout.ts";
import { StandWriter } from "./stand/stand-writer.ts";
import type { Stand } from "./stand/stand.ts";

export interface MergeJob {
  readonly database: string;
  readonly snapshot: SnapshotRef;
  /** The ids of neighbouring stands, in order. */
  readonly stands: readonly number[];
  /** It keeps no deleted document, even in a block that is nearly all live. */
  readonly purges: boolean;
}

export interface MergeResult {
  /** Absent if no document is left. */
  readonly shape?: StandShape;
  /** The last parts of the new stand: those not staged. */
  readonly parts: readonly Uint8Array[];
  /** For each input, the new number of each of its documents, or -1. */
  readonly numbers: readonly Int32Array[];
  /** The inputs' blobs that the new stand does not share, other than their columns. */
  readonly unused: readonly BlobKey[];
}

/** A full block is kept where it is if this share of its documents is live. */
const MIN_LIVE_SHARE = 0.75;

/** Folds stands into one, in bounded memory: it reads a part at a time, and gives finished ones to `stage`. */
export function runMerge(
  reader: DatabaseReader,
  job: MergeJob,
  stage: (parts: Uint8Array[]) => void,
): MergeResult {
  const snapshot = reader.snapshot(job.snapshot, job.database);
  const states = snapshot.states.filter(({ id }) => job.stands.includes(id));
  const stager = new PartStager(stage);
  const writer = new StandWriter(stager.add);
  const minLiveShare = job.purges ? 1 : MIN_LIVE_SHARE;
  const inputs = states.map((state) => {
    const stand = reader.passOver(state);
    return {
      stand,
      deleted: state.deleted,
      numbers: copyDocuments(stand, state.deleted, writer, minLiveShare),
    };
  });
  const shape =
    writer.documentCount === 0
      ? undefined
      : {
          ...writer.finish(new MergedPostings(inputs, writer.documentCount)),
          bornDeleted: states.reduce(
            (count, state) => count - state.documentCount + state.deletedCount,
            writer.documentCount,
          ),
          columns: snapshot.indexes
            .filter((index) => states.every((state) => hasColumn(state, index)))
            .map((index) => mergeColumns(index, inputs, stager)),
        };

  const shared = new Set(borrowedBlobs(writer.blocks).map(String));
  const unused = states
    .flatMap((state, index) => [
      ...segmentBlobs(state.id, state.partCount),
      ...borrowedBlobs(inputs[index].stand.header.blocks),
    ])
    .filter((key) => !shared.has(String(key)));
  return { shape, parts: stager.parts, numbers: inputs.map((input) => input.numbers), unused };
}

/** Returns the new number of each document. */
function copyDocuments(
  stand: Stand,
  deleted: Bitmap | undefined,
  writer: StandWriter,
  minLiveShare: number,
): Int32Array {
  const numbers = new Int32Array(stand.documentCount).fill(-1);
  stand.header.blocks.forEach((info, index) => {
    const first = stand.blockStarts[index];
    const live: number[] = [];
    for (let offset = 0; offset < info.documentCount; offset++) {
      if (!deleted || !hasBit(deleted, first + offset)) live.push(offset);
    }

    if (info.full && live.length >= minLiveShare * info.documentCount) {
      for (let offset = 0; offset < info.documentCount; offset++)
        numbers[first + offset] = writer.documentCount + offset;
      writer.borrow({ segment: stand.id, ...info });
    } else if (live.length > 0) {
      const block = stand.block(index);
      const { uris, metadata } = stand.catalog(index);
      for (const offset of live) {
        numbers[first + offset] = writer.documentCount;
        writer.add(uris[offset], metadata[offset], block, block.roots[offset]);
      }
    }
  });
  return numbers;
}

/** A full chunk whose documents stay together is copied as it is. The others are filled up and written anew. */
function mergeColumns(
  index: IndexDefinition,
  inputs: readonly { stand: Stand; numbers: Int32Array }[],
  stager: PartStager,
): ColumnInfo {
  const firstPart = stager.count;
  const writer = new ColumnWriter(index, stager.add);
  for (const { stand, numbers } of inputs) {
    const column = stand.column(index);
    column.summaries.forEach((summary, chunk) => {
      const { first, end, full } = summary;
      const moved = numbers.subarray(first, end);
      if (full && !moved.includes(-1)) {
        writer.keep({ ...summary, first: moved[0], end: moved[0] + moved.length }, column.sealedChunk(chunk));
      } else if (moved.some((number) => number >= 0)) {
        writer.builder.copy(column.chunk(chunk), (document) => moved[document]);
      }
    });
  }
  return { ...writer.finish(), firstPart };
}
