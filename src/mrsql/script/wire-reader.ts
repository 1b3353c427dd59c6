// This function's text is run inside the sandbox. It can use nothing from outside itself.
import type { ExactJson } from "../exact-json.ts";

/** Gives the value of the cell between two offsets of the chunk, or for JSON and arrays its JSON. */
type ConvertCell = (column: number, start: number, end: number) => unknown;

export type CellReader = "text" | "number" | "boolean" | "json" | "other";

/** Each reader takes the next cell of the row. */
type RowBuilder = (read: Record<CellReader, (column: number) => unknown>) => unknown;

/** Copies the chunk into an array of its length. */
type FillChunk = (target: Uint8Array) => void;

/** Makes a function that maps a chunk of PostgreSQL's rows. It reads common cells, and leaves the rest to `convert`. */
export function createWireReader(
  json: ExactJson,
  fill: FillChunk,
  convert: ConvertCell,
  buildRow: RowBuilder,
  mapRow: (row: unknown) => void,
): (length: number) => void {
  /** The message's type, its length and its number of cells. */
  const ROW_HEADER = 7;
  const [MINUS, POINT, ZERO, LETTER_T] = [45, 46, 48, 116];
  /** Any decimal of this many digits survives in a double, and dividing gives the nearest one. */
  const SAFE_LENGTH = 15;
  const POWERS_OF_TEN = Array.from({ length: SAFE_LENGTH }, (_, power) => Number(`1e${power}`));
  // Recent strings are kept by hash, beside their bytes as 32-bit words. Rows that repeat one then share it.
  const SLOT_BITS = 12;
  const SLOT_WORDS = 8;
  const recent = new Array<unknown>(2 ** SLOT_BITS).fill("");
  const recentWords = new Int32Array(2 ** SLOT_BITS * SLOT_WORDS);
  const recentLengths = new Uint8Array(2 ** SLOT_BITS);
  let view = new DataView(new ArrayBuffer(0));
  let end = 0;

  /** Moves `end` past the next cell. Returns where that starts, or -1 for NULL. */
  function next(): number {
    const start = end + 4;
    const length = view.getInt32(end);
    end = start + Math.max(length, 0);
    return length < 0 ? -1 : start;
  }

  /** Words are read backwards from a cell's end. The last may reach into its length, which comes before it. */
  function text(column: number): unknown {
    const start = next();
    if (start < 0) return null;
    if (end - start > SLOT_WORDS * 4) return convert(column, start, end);
    let hash = 0;
    for (let at = end; at > start; at -= 4)
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at - 4), 0x9e3779b1);
    const slot = hash >>> (32 - SLOT_BITS);
    let difference = recentLengths[slot] ^ (end - start);
    for (let at = end, index = slot * SLOT_WORDS; at > start; at -= 4, index++) {
      const word = view.getInt32(at - 4);
      difference |= recentWords[index] ^ word;
      recentWords[index] = word;
    }
    if (difference === 0) return recent[slot];
    recentLengths[slot] = end - start;
    return (recent[slot] = convert(column, start, end));
  }

  function number(column: number): unknown {
    const start = next();
    if (start < 0) return null;
    if (end - start > SAFE_LENGTH) return convert(column, start, end);
    const cell = view;
    const stop = end;
    const isNegative = cell.getUint8(start) === MINUS;
    let digits = 0;
    let point = stop - 1;
    for (let at = isNegative ? start + 1 : start; at < stop; at++) {
      const digit = cell.getUint8(at) - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (digit === POINT - ZERO) point = at;
      else return convert(column, start, stop);
    }
    const magnitude = digits / POWERS_OF_TEN[stop - 1 - point];
    return isNegative ? -magnitude : magnitude;
  }

  function other(column: number): unknown {
    const start = next();
    return start < 0 ? null : convert(column, start, end);
  }

  const read: Parameters<RowBuilder>[0] = {
    text,
    number,
    other,
    boolean() {
      const start = next();
      return start < 0 ? null : view.getUint8(start) === LETTER_T;
    },
    json: (column) => json.parse((other(column) as string | null) ?? "null"),
  };

  return (length) => {
    if (view.byteLength < length) view = new DataView(new ArrayBuffer(length * 2));
    fill(new Uint8Array(view.buffer, 0, length));
    for (end = 0; end < length;) {
      end += ROW_HEADER;
      mapRow(buildRow(read));
    }
  };
}
