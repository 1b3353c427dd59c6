// LZ4's block format, for more data than lz4-napi should take. That needs its input in one piece, and frees its output only
// when the event loop turns, so it would hold a large document three more times.
import { copyBytes } from "../model/nodes/bytes.ts";

const MIN_MATCH = 4;
const MAX_OFFSET = 0xffff;
/** The format allows no match this near the end. */
const PLAIN_END = 12;
/** A length that does not fit in its half of a token goes on in further bytes. */
const MORE = 15;
const MORE_AGAIN = 255;
const HASH_BITS = 14;
/** The search steps further by one for every 2 ** SKIP_BITS bytes without a match. */
const SKIP_BITS = 6;

/** Room enough for that many bytes, however badly they compress. */
export function lz4Bound(size: number): number {
  return size + Math.ceil(size / MORE_AGAIN) + 16;
}

/** Compresses successive arrays into one block: sequences of a token, literal bytes and a match. */
export class Lz4Writer {
  private readonly target: Buffer;
  private length = 0;
  /** The ends of earlier arrays, which become the first literals of the next sequence. */
  private readonly waiting: Uint8Array[] = [];

  constructor(target: Buffer) {
    this.target = target;
  }

  add(bytes: Uint8Array): void {
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lastSeen = new Int32Array(2 ** HASH_BITS);
    const limit = bytes.length - PLAIN_END;
    let written = 0;
    for (let at = 1; at < limit;) {
      const word = words.getInt32(at, true);
      const slot = Math.imul(word, 0x9e3779b1) >>> (32 - HASH_BITS);
      const offset = at - lastSeen[slot];
      lastSeen[slot] = at;
      if (offset > MAX_OFFSET || words.getInt32(at - offset, true) !== word) {
        at += 1 + (Math.min(at - written, MAX_OFFSET) >> SKIP_BITS);
        continue;
      }
      let end = at + MIN_MATCH;
      while (end < limit && bytes[end] === bytes[end - offset]) end++;
      this.writeLiterals(bytes, written, at, end - at - MIN_MATCH);
      this.target[this.length++] = offset;
      this.target[this.length++] = offset >> 8;
      this.writeRestOf(end - at - MIN_MATCH);
      written = at = end;
    }
    this.waiting.push(bytes.subarray(written));
  }

  /** Returns the length of the block. Its last sequence has no match. */
  finish(): number {
    this.writeLiterals(this.target, 0, 0, 0);
    return this.length;
  }

  private writeLiterals(bytes: Uint8Array, start: number, end: number, matchLength: number): void {
    const { waiting } = this;
    let count = end - start;
    for (let index = 0; index < waiting.length; index++) count += waiting[index].length;
    this.target[this.length++] = (Math.min(count, MORE) << 4) | Math.min(matchLength, MORE);
    this.writeRestOf(count);
    if (waiting.length > 0) for (const each of waiting.splice(0)) this.copy(each, 0, each.length);
    this.copy(bytes, start, end);
  }

  private writeRestOf(length: number): void {
    for (let rest = length - MORE; rest >= 0; rest -= MORE_AGAIN)
      this.target[this.length++] = Math.min(rest, MORE_AGAIN);
  }

  private copy(bytes: Uint8Array, start: number, end: number): void {
    copyBytes(bytes, start, end, this.target, this.length);
    this.length += end - start;
  }
}
