import { hasBit, type Bitmap } from "../../index/bitmap.ts";
import { ChunkBuilder } from "../../index/columns/chunk-builder.ts";
import { Chunk, type ChunkSummary, type Column } from "../../index/columns/chunk.ts";
import { describeIndex } from "../../index/columns/definition.ts";
import { stirHigh, stirLow, uriTerm } from "../../index/terms.ts";
import type { Snapshot } from "../snapshot.ts";
import { addDocuments } from "../stand/build-column.ts";
import { hasColumn } from "../stand/layout.ts";
import type { Stand } from "../stand/stand.ts";

/** Finds the entries of each of the stand's columns again, and compares them with those stored. */
export function checkColumns(snapshot: Snapshot, stand: Stand, deleted: Bitmap | undefined): string[] {
  const built = snapshot.indexes.filter((index) => hasColumn(stand, index));
  return built.flatMap((index) => {
    const column = stand.column(index);
    let difference = 0;
    const builder = new ChunkBuilder(index, ({ first }, arrays) => {
      difference = (difference + digest(new Chunk(arrays, column.type), first, deleted)) | 0;
    });
    addDocuments(builder, stand, snapshot.extractor(index), { deleted });
    builder.finish();
    const isSound = column.chunks.every((summary, number) => {
      const chunk = column.chunk(number);
      difference = (difference - digest(chunk, summary.first, deleted)) | 0;
      return isAsSummarized(chunk, summary, column);
    });
    return isSound && difference === 0 ? [] : `the ${describeIndex(index)} does not match its documents`;
  });
}

/** A sum over live entries, so that columns compare however they are cut into chunks. */
function digest(chunk: Chunk, first: number, deleted: Bitmap | undefined): number {
  const texts = Array.from({ length: chunk.valueCount }, (_, code) => uriTerm(chunk.text(code)) | 0);
  let sum = 0;
  chunk.codes.forEach((code: number, entry: number) => {
    const document = first + chunk.documents[entry];
    if (deleted && hasBit(deleted, document)) return;
    sum = (sum + stirHigh(stirLow(stirHigh(texts.at(code) ?? 0, document), chunk.rows[entry]), document)) | 0;
  });
  return sum;
}

/** A collation's order can change with the version of Node. */
function isAsSummarized(chunk: Chunk, { min, max, leftOut }: ChunkSummary, { type }: Column): boolean {
  const last = chunk.valueCount - 1;
  for (let code = 0; code < last; code++) {
    if (type.compare(chunk.value(code), chunk.value(code + 1)) > 0) return false;
  }
  if (leftOut !== chunk.hasLeftOut) return false;
  if (min === undefined || max === undefined) return last < 0;
  return type.compare(min, chunk.value(0)) === 0 && type.compare(max, chunk.value(last)) === 0;
}
