import { copyBytes, encodeUtf8 } from "../../model/nodes/bytes.ts";

/** By byte. */
export interface Escapes {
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

/** A growing buffer of UTF-8. */
export class Sink {
  private buffer: Buffer;
  length = 0;

  constructor(expectedBytes: number) {
    this.buffer = Buffer.allocUnsafe(expectedBytes);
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
    for (let at = this.copyPlain(bytes, start, end, escapes); at < end; at = this.copyPlain(bytes, at + 1, end, escapes)) {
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
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (isEscaped[byte] !== 0) break;
      buffer[at + shift] = byte;
    }
    this.length = at + shift;
    return at;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.length + count, this.buffer.length * 2));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
