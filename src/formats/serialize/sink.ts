import { copyBytes, encodeUtf8 } from "../../model/nodes/bytes.ts";

/** For each byte, the bytes to write in its place, if any. */
export type Escapes = readonly (Uint8Array | undefined)[];

export function escapesOf(replacements: Readonly<Record<string, string>>): Escapes {
  return Array.from({ length: 256 }, (_, byte) => {
    const replacement: string | undefined = replacements[String.fromCharCode(byte)];
    return replacement === undefined ? undefined : Buffer.from(replacement);
  });
}

/** A growing buffer of UTF-8. */
export class Sink {
  private buffer = Buffer.allocUnsafe(256);
  length = 0;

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
    let { buffer, length } = this;
    for (let at = start; at < end; at++) {
      const escape = escapes[bytes[at]];
      if (escape === undefined) {
        buffer[length++] = bytes[at];
      } else {
        this.length = length;
        this.bytes(escape);
        this.reserve(end - at);
        ({ buffer, length } = this);
      }
    }
    this.length = length;
  }

  toBuffer(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  toString(): string {
    return this.buffer.toString(undefined, 0, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.length + count, this.buffer.length * 2));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
