// A call into Node's buffer code costs about as much as a loop over this many bytes, and most values are shorter.
const SHORT_COPY = 48;
const SHORT_TEXT = 20;

/** For each length, a list to gather that many character codes in. */
const CODE_LISTS = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => Array.from({ length }, () => 0));

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY) to.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), at);
  else for (let index = start; index < end; index++) to[at++] = from[index];
}

export function decodeUtf8(bytes: Buffer, start: number, end: number): string {
  if (end - start > SHORT_TEXT) return bytes.toString(undefined, start, end);
  const codes = CODE_LISTS[end - start];
  let bits = 0;
  for (let index = 0; index < codes.length; index++) bits |= codes[index] = bytes[start + index];
  if (bits >= 0x80) return bytes.toString(undefined, start, end);
  return codes.length === 1 ? String.fromCharCode(bits) : String.fromCharCode.apply(null, codes);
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
