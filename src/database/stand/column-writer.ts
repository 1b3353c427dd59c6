import { ChunkBuilder } from "../../index/columns/chunk-builder.ts";
import type { ChunkArrays, ChunkSummary } from "../../index/columns/chunk.ts";
import type { IndexDefinition } from "../../index/columns/definition.ts";
import { fromGaps, narrowed, readSections, sealSections, toGaps, type Section } from "../sections.ts";
import type { ColumnShape } from "./layout.ts";

// A column is a run of parts: its chunks, then their summaries. One with no entries has no parts.

/** Lays out one column. Give entries to `builder`; parts are given out as they are finished. */
export class ColumnWriter {
  readonly builder: ChunkBuilder;
  private readonly index: IndexDefinition;
  private readonly emit: (part: Buffer) => void;
  private readonly summaries: ChunkSummary<string>[] = [];
  private partCount = 0;
  private bytes = 0;

  constructor(index: IndexDefinition, emit: (part: Buffer) => void) {
    this.index = index;
    this.emit = emit;
    this.builder = new ChunkBuilder(index, (summary, arrays) => this.writeChunk(summary, sealChunk(arrays)));
  }

  /** Takes a stored chunk, as it is, as the next. */
  keep(summary: ChunkSummary<string>, part: Buffer): void {
    this.builder.flush();
    this.writeChunk(summary, part);
  }

  finish(): ColumnShape {
    this.builder.finish();
    if (this.summaries.length > 0) this.write(sealSections(this.summaries));
    return { index: this.index.id, partCount: this.partCount, bytes: this.bytes };
  }

  private writeChunk(summary: ChunkSummary<string>, part: Buffer): void {
    this.summaries.push(summary);
    this.write(part);
  }

  private write(part: Buffer): void {
    this.partCount++;
    this.bytes += part.length;
    this.emit(part);
  }
}

/** A row is stored as the step from the one before it in its document. */
function rowSteps(documents: Int32Array, rows: Int32Array): Int32Array {
  const steps = rows.slice();
  for (let entry = 1; entry < rows.length; entry++) {
    if (documents[entry] === documents[entry - 1]) steps[entry] -= rows[entry - 1];
  }
  return steps;
}

function sealChunk({ documents, rows, codes, offsets, texts }: ChunkArrays): Buffer {
  return sealSections(null, [
    toGaps(documents),
    narrowed(rowSteps(documents, rows)),
    narrowed(codes as Int32Array),
    toGaps(offsets),
    texts,
  ]);
}

export function readChunk(part: Buffer): ChunkArrays {
  const [, gaps, steps, codes, lengths, texts] = readSections<
    null,
    [Section, Section, ChunkArrays["codes"], Section, Uint8Array]
  >(part);
  const rows = new Int32Array(steps);
  for (let entry = 1; entry < rows.length; entry++) if (gaps[entry] === 0) rows[entry] += rows[entry - 1];
  return {
    documents: fromGaps(gaps),
    rows,
    codes,
    offsets: fromGaps(lengths),
    texts: Buffer.from(texts.buffer, texts.byteOffset, texts.length),
  };
}
