import { decodeUtf8, grown } from "../../model/nodes/bytes.ts";
import { stirHigh } from "../terms.ts";
import { isOrdered, type ColumnValue, type ValueType } from "./values.ts";

/**
 * Numbers the distinct spellings of an index's values, so that each is parsed and sorted once
 * however often it occurs. Give a spelling to `append`, in one piece or several, then call `intern`.
 */
export class Dictionary {
  size = 0;
  /** By id, as far as `parse` has come. Undefined for a spelling that is no value. */
  readonly values: (ColumnValue | undefined)[] = [];
  /** The spelling with id i is bytes[offsets[i]..offsets[i + 1]]. */
  bytes = Buffer.allocUnsafe(256);
  offsets: Int32Array = new Int32Array(16);
  private readonly type: ValueType;
  private hashes: Int32Array = new Int32Array(16);
  /** Open addressing; each slot is an id plus one. */
  private slots = new Int32Array(32);
  private end = 0;
  // Bytes are copied, hashed and compared four at a time.
  private words = wordsOf(this.bytes);
  private source: Uint8Array = this.bytes;
  private sourceWords = this.words;
  private readonly sorted: number[] = [];
  private sortedCount = 0;
  private invalidCount = 0;

  constructor(type: ValueType) {
    this.type = type;
  }

  append(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    if (source !== this.source) this.sourceWords = wordsOf((this.source = source));
    const { sourceWords, words, bytes } = this;
    let at = this.end;
    for (; start + 4 <= end; start += 4, at += 4) words.setInt32(at, sourceWords.getInt32(start, true), true);
    while (start < end) bytes[at++] = source[start++];
    this.end = at;
  }

  appendByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.end++] = byte;
  }

  /** The id of what was appended since the last call. */
  intern(): number {
    const { slots, hashes } = this;
    const start = this.offsets[this.size];
    const hash = this.hashFrom(start);
    const mask = slots.length - 1;
    for (let slot = slotOf(hash, mask); slots[slot] !== 0; slot = (slot + 1) & mask) {
      const id = slots[slot] - 1;
      if (hashes[id] !== hash || !this.isSpelled(id, start)) continue;
      this.end = start;
      return id;
    }
    return this.add(hash);
  }

  text(id: number): string {
    return decodeUtf8(this.bytes, this.offsets[id], this.offsets[id + 1]);
  }

  /** Lets go of the last document, so that keeping the dictionary does not keep that. */
  forgetSource(): void {
    this.source = this.bytes;
    this.sourceWords = this.words;
  }

  /** Parses the spellings that are new. Returns whether any, new or old, is invalid. */
  parse(): boolean {
    const { values } = this;
    while (values.length < this.size) {
      const value = this.type.parse(this.text(values.length));
      if (value === undefined) this.invalidCount++;
      else if (isOrdered(value)) this.sorted.push(values.length);
      values.push(value);
    }
    return this.invalidCount > 0;
  }

  /** The ids of the values that have an order, ascending. Those sorted before cost one comparison each. */
  inOrder(): readonly number[] {
    this.parse();
    const { sorted } = this;
    const values = this.values as ColumnValue[];
    const { compare } = this.type;
    if (sorted.length > this.sortedCount) sorted.sort((a, b) => compare(values[a], values[b]));
    this.sortedCount = sorted.length;
    return sorted;
  }

  private reserve(length: number): void {
    if (this.end + length <= this.bytes.length) return;
    this.bytes = Buffer.concat([this.bytes], 2 * (this.end + length));
    this.words = wordsOf(this.bytes);
  }

  private hashFrom(start: number): number {
    const { words, bytes, end } = this;
    let hash = 0;
    for (; start + 4 <= end; start += 4) hash = stirHigh(hash, words.getInt32(start, true));
    while (start < end) hash = stirHigh(hash, bytes[start++]);
    return Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
  }

  private isSpelled(id: number, start: number): boolean {
    const { words, bytes, end } = this;
    let at = this.offsets[id];
    if (this.offsets[id + 1] - at !== end - start) return false;
    for (; start + 4 <= end; start += 4, at += 4) {
      if (words.getInt32(start, true) !== words.getInt32(at, true)) return false;
    }
    while (start < end && bytes[start] === bytes[at++]) start++;
    return start === end;
  }

  private add(hash: number): number {
    const id = this.size++;
    if (id + 1 === this.offsets.length) this.grow(id);
    this.offsets[id + 1] = this.end;
    this.hashes[id] = hash;
    this.place(id);
    return id;
  }

  private grow(count: number): void {
    const capacity = 4 * this.offsets.length;
    this.offsets = grown(this.offsets, capacity);
    this.hashes = grown(this.hashes, capacity);
    this.slots = new Int32Array(2 * capacity);
    for (let id = 0; id < count; id++) this.place(id);
  }

  private place(id: number): void {
    const mask = this.slots.length - 1;
    let slot = slotOf(this.hashes[id], mask);
    while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
    this.slots[slot] = id + 1;
  }
}

function wordsOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function slotOf(hash: number, mask: number): number {
  return (hash ^ (hash >>> 15)) & mask;
}
