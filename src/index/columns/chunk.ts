import { decodeUtf8 } from "../../model/nodes/bytes.ts";
import { firstWhere } from "../sorted.ts";
import type { ColumnValue, ValueType } from "./values.ts";

/** The entries of a run of documents, in document order. Each is a node and the code of its value. */
export interface ChunkArrays {
  /** Counted from the chunk's first document. */
  readonly documents: Int32Array;
  /** Counted from the document's own row. */
  readonly rows: Int32Array;
  /** A value's place in the order of the chunk's values. One past the last marks a value that was left out. */
  readonly codes: Uint8Array | Uint16Array | Int32Array;
  /** The value with code c is spelled texts[offsets[c]..offsets[c + 1]]. Two spellings can be of equal values. */
  readonly offsets: Int32Array;
  readonly texts: Buffer;
}

/** What is known of a chunk without reading it. */
export interface ChunkSummary<Value = ColumnValue> {
  /** It holds every entry of the documents from `first` up to, but not including, `end`. */
  readonly first: number;
  readonly end: number;
  /** Absent if every value was left out. */
  readonly min?: Value;
  readonly max?: Value;
  /** Whether a node has a value that is invalid, or NaN. */
  readonly leftOut: boolean;
  /** False if it was closed with room to spare. */
  readonly full: boolean;
  /** If only some of its dates have a timezone: the one that was taken for the others, to order them. */
  readonly timezone?: number;
}

/** One stand's entries in one index. */
export interface Column {
  readonly type: ValueType;
  /** In document order. */
  readonly chunks: readonly ChunkSummary[];
  /** Over all chunks. */
  readonly min: ColumnValue | undefined;
  readonly max: ColumnValue | undefined;
  readonly leftOut: boolean;
  chunk(index: number): Chunk;
}

/** Values are parsed as they are asked for, so a search of the chunk parses only a few. */
export class Chunk implements ChunkArrays {
  readonly documents: Int32Array;
  readonly rows: Int32Array;
  readonly codes: ChunkArrays["codes"];
  readonly offsets: Int32Array;
  readonly texts: Buffer;
  readonly valueCount: number;
  readonly hasLeftOut: boolean;
  private readonly type: ValueType;
  private readonly values: (ColumnValue | undefined)[];

  constructor(arrays: ChunkArrays, type: ValueType) {
    this.documents = arrays.documents;
    this.rows = arrays.rows;
    this.codes = arrays.codes;
    this.offsets = arrays.offsets;
    this.texts = arrays.texts;
    this.valueCount = arrays.offsets.length - 1;
    this.hasLeftOut = arrays.codes.includes(this.valueCount);
    this.type = type;
    this.values = new Array<undefined>(this.valueCount).fill(undefined);
  }

  text(code: number): string {
    return decodeUtf8(this.texts, this.offsets[code], this.offsets[code + 1]);
  }

  value(code: number): ColumnValue {
    return (this.values[code] ??= this.type.parse(this.text(code)) as ColumnValue);
  }

  /** The first code from `start` on whose value is not this one. */
  endOfEqual(value: ColumnValue, start: number): number {
    let code = start;
    while (code < this.valueCount && this.type.compare(this.value(code), value) === 0) code++;
    return code;
  }

  /** How many of its values are below `bound`, with those equal to it if `orEqual`. */
  countBelow(bound: ColumnValue, orEqual: boolean): number {
    return firstWhere(this.valueCount, (code) => {
      const order = this.type.compare(this.value(code), bound);
      return orEqual ? order > 0 : order >= 0;
    });
  }
}
