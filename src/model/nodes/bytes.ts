// A call into Node's buffer code costs about as much as a loop over this many bytes, and most values are shorter.
const SHORT_COPY = 48;
const SHORT_TEXT = 12;

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY) to.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), at);
  else for (let index = start; index < end; index++) to[at++] = from[index];
}

export function decodeUtf8(bytes: Buffer, start: number, end: number): string {
  if (end - start > SHORT_TEXT) return bytes.toString(undefined, start, end);
  let text = "";
  for (let index = start; index < end; index++) {
    const byte = bytes[index];
    if (byte >= 0x80) return bytes.toString(undefined, start, end);
    text += String.fromCharCode(byte);
  }
  return text;
}

/** Writes the text at `at`, where there must be room, and returns its end. */
export function encodeUtf8(text: string, to: Buffer, at: number): number {
  if (text.length > SHORT_COPY) return at + to.write(text, at);
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) return at + to.write(text, at);
    to[at + index] = unit;
  }
  return at + text.length;
}

/** A longer copy of the column. */
export function grown(column: Int32Array, length: number): Int32Array {
  const longer = new Int32Array(length);
  longer.set(column);
  return longer;
}
