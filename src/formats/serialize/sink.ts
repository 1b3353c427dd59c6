import { copyBytes, encodeUtf8 } from "../../model/nodes/bytes.ts";

/** By byte. */
interface Escapes {
  readonly isEscaped: Uint8Array;
  readonly replacements: readonly Uint8Array[];
}

export function escapesOf(texts: Readonly<Record<string, string>>): Escapes {
  const isEscaped = new Uint8Array(256);
  const replacements: Uint8Array[] = [];
  for (const [character, text] of Object.entries(texts)) {
    isEscaped[character.charCodeAt(0)] = 1;
    replacements[character.charCodeAt(0)] = Buffer.from(text);
  }
  return { isEscaped, replacements };
}

const LONG_RUN = 16;

function wordsOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Takes a piece of the output, which ends between two characters, and may keep it. */
export type Drain = (piece: Buffer) => void;

const PIECE_BYTES = 2 ** 20;

/** A growing buffer of UTF-8. With a drain it holds only what has not gone there yet. */
export class Sink {
  private buffer: Buffer;
  length = 0;
  private words: DataView | undefined = undefined;
  private source: { readonly bytes: Uint8Array; readonly words: DataView } | undefined = undefined;
  private readonly drain: Drain | undefined;

  constructor(expectedBytes: number, drain?: Drain) {
    this.drain = drain;
    this.buffer = Buffer.allocUnsafe(drain ? Math.min(expectedBytes, PIECE_BYTES) : expectedBytes);
  }

  byte(byte: number): void {
    this.reserve(1);
    this.buffer[this.length++] = byte;
  }

  bytes(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    copyBytes(bytes, 0, bytes.length, this.buffer, this.length);
    this.length += bytes.length;
  }

  text(text: string): void {
    this.reserve(text.length * 3);
    this.length = encodeUtf8(text, this.buffer, this.length);
  }

  escaped(bytes: Uint8Array, start: number, end: number, escapes: Escapes): void {
    this.reserve(end - start);
    for (
      let at = this.copyPlain(bytes, start, end, escapes);
      at < end;
      at = this.copyPlain(bytes, at + 1, end, escapes)
    ) {
      this.bytes(escapes.replacements[bytes[at]]);
      this.reserve(end - at);
    }
  }

  toBuffer(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  toString(): string {
    return this.buffer.toString(undefined, 0, this.length);
  }

  /** Copies bytes up to the first that must be escaped, and returns its place. There must be room. */
  private copyPlain(bytes: Uint8Array, start: number, end: number, { isEscaped }: Escapes): number {
    const { buffer } = this;
    const shift = this.length - start;
    let at = end - start >= LONG_RUN ? this.copyPlainWords(bytes, start, end, isEscaped) : start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (isEscaped[byte] !== 0) break;
      buffer[at + shift] = byte;
    }
    this.length = at + shift;
    return at;
  }

  /** The same four bytes at a time, as far as that goes. */
  private copyPlainWords(bytes: Uint8Array, start: number, end: number, isEscaped: Uint8Array): number {
    if (this.source?.bytes !== bytes) this.source = { bytes, words: wordsOf(bytes) };
    const from = this.source.words;
    const to = (this.words ??= wordsOf(this.buffer));
    const shift = this.length - start;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = from.getInt32(at, true);
      if (
        isEscaped[word & 255] |
        isEscaped[(word >> 8) & 255] |
        isEscaped[(word >> 16) & 255] |
        isEscaped[word >>> 24]
      )
        break;
      to.setInt32(at + shift, word, true);
    }
    return at;
  }

  private reserve(count: number): void {
    if (this.length + count > this.buffer.length) this.makeRoom(count);
  }

  private makeRoom(count: number): void {
    let size = this.buffer.length * 2;
    if (this.drain && size > PIECE_BYTES) {
      this.drain(this.toBuffer());
      this.length = 0;
      size = PIECE_BYTES;
    }
    const larger = Buffer.allocUnsafe(Math.max(this.length + count, size));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
    this.words = undefined;
  }
}
