import { ChunkBuilder } from "../../index/columns/chunk-builder.ts";
import { Chunk, type ChunkSummary, type Column } from "../../index/columns/chunk.ts";
import { describeIndex, type IndexDefinition } from "../../index/columns/definition.ts";
import { valueTypeOf, type ColumnValue, type ValueType } from "../../index/columns/values.ts";
import { implicitTimezone } from "../../model/atomic/date-time.ts";
import { unseal } from "../../store/seal.ts";
import { readSections } from "../sections.ts";
import { readChunk } from "./column-writer.ts";
import { CachedPart, type PartCache } from "./part-cache.ts";

/** What a value takes in memory once it is parsed, roughly. */
const VALUE_BYTES = 48;

type SealedParts = (number: number) => Buffer | undefined;

/** Reads a column's chunks as they are needed. */
export class StoredColumn implements Column {
  readonly type: ValueType;
  /** As stored. */
  readonly summaries: readonly ChunkSummary<string>[];
  readonly chunks: readonly ChunkSummary[];
  readonly min: ColumnValue | undefined;
  readonly max: ColumnValue | undefined;
  readonly leftOut: boolean;
  private readonly part: SealedParts;
  private readonly index: IndexDefinition;
  private readonly cache: PartCache;
  private readonly cached: CachedPart<Chunk>[];

  constructor(index: IndexDefinition, partCount: number, part: SealedParts, cache: PartCache) {
    this.index = index;
    this.type = valueTypeOf(index);
    this.part = part;
    this.cache = cache;
    this.summaries = partCount === 0 ? [] : readSections<ChunkSummary<string>[]>(this.read(partCount - 1))[0];
    this.cached = this.summaries.map(() => new CachedPart());
    this.chunks = this.summaries.map((summary, number) => ({ ...summary, ...this.extremesOf(number) }));
    const extremes = this.chunks
      .flatMap(({ min, max }) => [min ?? [], max ?? []].flat())
      .sort(this.type.compare);
    this.min = extremes.at(0);
    this.max = extremes.at(-1);
    this.leftOut = this.chunks.some((chunk) => chunk.leftOut);
  }

  chunk(number: number): Chunk {
    const cached = this.cached[number];
    if (cached.value !== undefined) {
      cached.used = true;
      return cached.value;
    }
    const part = this.read(number);
    const stored = new Chunk(readChunk(part), this.type);
    const chunk = this.isInOrder(number) ? stored : this.reordered(stored);
    return this.cache.keep(
      cached,
      chunk,
      part.length + 8 * chunk.codes.length + VALUE_BYTES * chunk.valueCount,
    );
  }

  /** As it is stored. It keeps its checksum, so damage stays detectable in a copy. */
  sealedChunk(number: number): Buffer {
    return this.part(number) ?? this.read(number);
  }

  /** Gives its memory back to the cache. */
  release(): void {
    for (const cached of this.cached) this.cache.drop(cached);
  }

  private read(number: number): Buffer {
    return unseal(this.part(number), `part ${number} of a column of the ${describeIndex(this.index)}`);
  }

  private extremesOf(number: number): Pick<ChunkSummary, "min" | "max"> {
    const { min, max } = this.summaries[number];
    if (min === undefined || max === undefined) return {};
    if (this.isInOrder(number)) return { min: this.type.parse(min), max: this.type.parse(max) };
    const chunk = this.chunk(number);
    return { min: chunk.value(0), max: chunk.value(chunk.valueCount - 1) };
  }

  /** Dates without a timezone take the machine's, so their place among the others can differ here. */
  private isInOrder(number: number): boolean {
    return (this.summaries[number].timezone ?? implicitTimezone()) === implicitTimezone();
  }

  private reordered(chunk: Chunk): Chunk {
    const builder = new ChunkBuilder(this.index, (_, arrays) => (chunk = new Chunk(arrays, this.type)));
    builder.copy(chunk, (document) => document);
    builder.finish();
    return chunk;
  }
}
