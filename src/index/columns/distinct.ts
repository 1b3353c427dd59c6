import { hasBit, type Bitmap } from "../bitmap.ts";
import type { Chunk, Column } from "./chunk.ts";
import { touches } from "./nodes.ts";
import { codesIn, overlaps, type Interval } from "./range.ts";
import type { ColumnValue, ValueType } from "./values.ts";

export interface DistinctValue {
  readonly value: ColumnValue;
  /** How many documents have it, and how many times it occurs. */
  readonly documents: number;
  readonly entries: number;
}

export interface ValueOrder {
  readonly interval?: Interval;
  readonly descending?: boolean;
}

/** Walks values in order. It can give a value more than once, and with counts of 0. */
interface Cursor {
  /** Undefined at the end. */
  value: ColumnValue | undefined;
  documents: number;
  entries: number;
  advance(): void;
}

/** The distinct values of some documents of each column. A chunk is read only once its first value is due. */
export function* mergeValues(
  columns: readonly { readonly column: Column; readonly within: Bitmap | undefined }[],
  { interval = {}, descending = false }: ValueOrder,
): Generator<DistinctValue> {
  const cursors = columns.flatMap(({ column, within }) =>
    column.chunks.flatMap((summary, index) => {
      const { min, max } = summary;
      if (min === undefined || max === undefined || !overlaps(interval, min, max, column.type)) return [];
      return touches(summary, within) ? new ChunkCursor(column, index, within, interval, descending) : [];
    }),
  );
  if (cursors.length === 0) return;
  const { compare } = columns[0].column.type;
  const cursor = merged(cursors, descending ? (a, b) => compare(b, a) : compare);
  while (cursor.value !== undefined) {
    let value: ColumnValue = cursor.value;
    let documents = 0;
    let entries = 0;
    do {
      if (entries === 0) value = cursor.value;
      documents += cursor.documents;
      entries += cursor.entries;
      cursor.advance();
    } while ((cursor as Cursor).value !== undefined && compare(cursor.value, value) === 0);
    if (entries > 0) yield { value, documents, entries };
  }
}

function merged(cursors: readonly Cursor[], compare: ValueType["compare"]): Cursor {
  if (cursors.length === 1) return cursors[0];
  const half = cursors.length >> 1;
  return new PairCursor(
    merged(cursors.slice(0, half), compare),
    merged(cursors.slice(half), compare),
    compare,
  );
}

/** Equal values join as they rise through the pairs, so the upper ones have little to do. */
class PairCursor implements Cursor {
  value: ColumnValue | undefined = undefined;
  documents = 0;
  entries = 0;
  private readonly left: Cursor;
  private readonly right: Cursor;
  private readonly compare: ValueType["compare"];
  /** Negative if the value is the left one's, positive if the right one's, 0 if both have it. */
  private order = 0;

  constructor(left: Cursor, right: Cursor, compare: ValueType["compare"]) {
    this.left = left;
    this.right = right;
    this.compare = compare;
    this.settle();
  }

  advance(): void {
    if (this.order <= 0) this.left.advance();
    if (this.order >= 0) this.right.advance();
    this.settle();
  }

  private settle(): void {
    const { left, right } = this;
    const order =
      left.value === undefined ? 1 : right.value === undefined ? -1 : this.compare(left.value, right.value);
    this.order = order;
    this.value = order < 0 || (order === 0 && left.entries > 0) ? left.value : right.value;
    this.documents = (order <= 0 ? left.documents : 0) + (order >= 0 ? right.documents : 0);
    this.entries = (order <= 0 ? left.entries : 0) + (order >= 0 ? right.entries : 0);
  }
}

/** It starts on the chunk's extreme, which is known without reading it, with counts of 0. */
class ChunkCursor implements Cursor {
  value: ColumnValue | undefined;
  documents = 0;
  entries = 0;
  private readonly read: () => DistinctValue[];
  /** The last is next. */
  private rest: DistinctValue[] | undefined = undefined;

  constructor(
    column: Column,
    index: number,
    within: Bitmap | undefined,
    interval: Interval,
    descending: boolean,
  ) {
    const { first, min, max } = column.chunks[index];
    this.value = descending ? max : min;
    this.read = () => {
      const values = countValues(column.chunk(index), first, within, interval, column.type);
      return descending ? values : values.reverse();
    };
  }

  advance(): void {
    const next = (this.rest ??= this.read()).pop();
    this.value = next?.value;
    this.documents = next?.documents ?? 0;
    this.entries = next?.entries ?? 0;
  }
}

function countValues(
  chunk: Chunk,
  first: number,
  within: Bitmap | undefined,
  interval: Interval,
  { compare }: ValueType,
): DistinctValue[] {
  const [start, end] = codesIn(chunk, interval);
  // The spellings of one value are counted together, under the first of their codes.
  const groups = new Int32Array(chunk.valueCount + 1).fill(-1);
  for (let code = start; code < end; code++) {
    const isRepeat = code > start && compare(chunk.value(code - 1), chunk.value(code)) === 0;
    groups[code] = isRepeat ? groups[code - 1] : code;
  }

  const [spellings, lastSeen, documents, entries] = Array.from({ length: 4 }, () => new Int32Array(end));
  for (let entry = 0; entry < chunk.codes.length; entry++) {
    const group = groups[chunk.codes[entry]];
    const document = first + chunk.documents[entry];
    if (group < 0 || (within && !hasBit(within, document))) continue;
    if (entries[group]++ === 0) spellings[group] = chunk.codes[entry];
    else if (lastSeen[group] === document) continue;
    lastSeen[group] = document;
    documents[group]++;
  }

  const values: DistinctValue[] = [];
  for (let code = start; code < end; code++) {
    if (entries[code] === 0) continue;
    values.push({ value: chunk.value(spellings[code]), documents: documents[code], entries: entries[code] });
  }
  return values;
}
