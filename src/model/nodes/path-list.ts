import { TreeBuilder } from "./builder.ts";
import { isJsonContainer, KIND_MASK } from "./kinds.ts";
import { PlainPath } from "./plain-path.ts";
import { decodedSize, type NodeTable } from "./table.ts";

const BUCKET_BITS = 5;
/** Copies are worth having only while they are about as small as a line of the processor's cache. */
const MAX_COPY_BYTES = 96;

/** Undefined for a table with JSON in it, where one node can be reached from several. */
export function listPath(
  table: NodeTable,
  steps: readonly number[],
  takesCopies: boolean,
): PathList | undefined {
  const { tags, parents, rowCount } = table;
  const [top] = steps;
  const tops: number[] = [];
  for (let row = 0; row < rowCount; row++) {
    if (tags[row] === top && parents[row] !== 0) tops.push(row);
    else if (isJsonContainer(tags[row] & KIND_MASK)) return undefined;
  }
  tops.sort((a, b) => table.parent(a) - table.parent(b));
  const rest = new PlainPath(steps.slice(1));
  const origins: number[] = [];
  const rows: number[] = [];
  for (const top of tops) {
    if (steps.length === 1) rows.push(top);
    else for (let row = rest.first(table, top); row >= 0; row = rest.next(table, top, row)) rows.push(row);
    while (origins.length < rows.length) origins.push(table.parent(top));
  }
  return new PathList(origins, new Int32Array(rows), takesCopies ? table : undefined);
}

/** All that a path selects in a table, in the order of the origins. Following the path then reads nothing else. */
export class PathList {
  /** Small nodes copied side by side, so that reading each is no miss of the cache. */
  readonly copies: NodeTable | undefined;
  /** By place. They are rows of `copies`, if there are any. */
  readonly rows: Int32Array;
  readonly bytes: number;
  /** By place, with one more entry, which is no row. */
  private readonly origins: Int32Array;
  /** For each run of rows from the first origin on, the first place whose origin is in it or after it. */
  private readonly buckets: Int32Array;
  private readonly least: number;
  private readonly greatest: number;

  constructor(origins: readonly number[], rows: Int32Array, toCopy: NodeTable | undefined) {
    this.least = origins.at(0) ?? 0;
    this.greatest = origins.at(-1) ?? -1;
    this.origins = new Int32Array(origins.length + 1).fill(-1);
    this.origins.set(origins);
    this.buckets = new Int32Array(this.bucketOf(this.greatest) + 2);
    for (let bucket = 0, place = 0; bucket < this.buckets.length; bucket++) {
      while (place < origins.length && this.bucketOf(origins[place]) < bucket) place++;
      this.buckets[bucket] = place;
    }
    this.rows = rows;
    this.copies = toCopy && replaceByCopies(toCopy, rows);
    const copied = this.copies ? decodedSize(this.copies, 0, this.copies.rowCount) : 0;
    this.bytes = 2 * rows.byteLength + this.buckets.byteLength + copied;
  }

  /** The place of the first node, or -1. */
  first(origin: number): number {
    if (origin < this.least || origin > this.greatest) return -1;
    const { origins, buckets } = this;
    const bucket = this.bucketOf(origin);
    let low = buckets[bucket];
    for (let high = buckets[bucket + 1]; low < high && origins[low] !== origin;) {
      const middle = (low + high) >>> 1;
      if (origins[middle] < origin) low = middle + 1;
      else high = middle;
    }
    return origins[low] === origin ? low : -1;
  }

  next(origin: number, place: number): number {
    return this.origins[place + 1] === origin ? place + 1 : -1;
  }

  private bucketOf(origin: number): number {
    return (origin - this.least) >> BUCKET_BITS;
  }
}

/** Leaves the rows as they are if the nodes are too large. */
function replaceByCopies(table: NodeTable, rows: Int32Array): NodeTable | undefined {
  const size = rows.reduce((sum, row) => sum + decodedSize(table, row, table.end(row)), 0);
  if (size > rows.length * MAX_COPY_BYTES) return undefined;
  const builder = new TreeBuilder();
  rows.forEach((row, place) => {
    rows[place] = builder.table.rowCount;
    builder.copyRows(table, row, table.end(row));
  });
  return builder.table;
}
