import { firstWhere } from "../sorted.ts";
import type { Chunk, Column } from "./chunk.ts";
import { documentOf, nodeKey } from "./nodes.ts";

/** Reads the texts of a column's values as the documents spell them, each once in a chunk. */
export class Spellings {
  private readonly column: Column;
  private index = -1;
  private chunk!: Chunk;
  private seen = new Uint8Array(0);

  constructor(column: Column) {
    this.column = column;
  }

  /** The keys from `start` to `end` must be of valid entries of one document, and come after those given before. */
  fresh(keys: Float64Array, start: number, end: number): string[] {
    const first = this.reach(documentOf(keys[start]));
    const { chunk, seen } = this;
    const { codes, documents, rows } = chunk;
    const keyAt = (entry: number): number => nodeKey(first + documents[entry], rows[entry]);
    const texts: string[] = [];
    for (
      let at = start, entry = firstWhere(codes.length, (each) => keyAt(each) >= keys[start]);
      at < end;
      at++
    ) {
      while (keyAt(entry) < keys[at]) entry++;
      if (seen[codes[entry]] === 0) texts.push(chunk.text(codes[entry]));
      seen[codes[entry]] = 1;
    }
    return texts;
  }

  /** Moves to the chunk of a document, and returns that chunk's first document. */
  private reach(document: number): number {
    const { chunks } = this.column;
    if (this.index < 0 || document >= chunks[this.index].end) {
      this.index = firstWhere(chunks.length, (each) => chunks[each].end > document);
      this.chunk = this.column.chunk(this.index);
      this.seen = new Uint8Array(this.chunk.valueCount);
    }
    return chunks[this.index].first;
  }
}
