// A call into Node's buffer code costs about as much as a loop over this many bytes, and most values are shorter.
const SHORT_COPY = 28;
const SHORT_TEXT = 16;
const TINY_TEXT = 8;
const SLOT_BITS = 15;

/** Three entries for each slot: the two halves of a spelling, and its string. */
let recentTexts: (number | string)[] | undefined;

/** For each length, a list to gather that many character codes in. */
const CODE_LISTS = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => Array.from({ length }, () => 0));

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY) to.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), at);
  else for (let index = start; index < end; index++) to[at++] = from[index];
}

export function copyColumn(from: Int32Array, start: number, end: number, to: Int32Array, at: number): void {
  if (end - start > SHORT_COPY) to.set(from.subarray(start, end), at);
  else for (let index = start; index < end; index++) to[at++] = from[index];
}

export function decodeUtf8(bytes: Buffer, start: number, end: number): string {
  return end - start > TINY_TEXT ? decodeAfresh(bytes, start, end) : decodeTiny(bytes, start, end);
}

/** For bytes that are known to be ASCII. Read as UTF-8 they would take twice as long. */
export function decodeAscii(bytes: Buffer, length: number): string {
  return length > SHORT_TEXT ? bytes.toString("latin1", 0, length) : decodeUtf8(bytes, 0, length);
}

/** Codes, names and small numbers repeat. Reusing their strings saves making them, and hashing them again. */
function decodeTiny(bytes: Buffer, start: number, end: number): string {
  // Seven bits for each character and a leading 1 spell ASCII text exactly.
  let head = 1;
  let tail = 1;
  let bits = 0;
  const middle = (start + end) >> 1;
  for (let at = start; at < middle; at++) {
    head = (head << 7) | bytes[at];
    bits |= bytes[at];
  }
  for (let at = middle; at < end; at++) {
    tail = (tail << 7) | bytes[at];
    bits |= bytes[at];
  }
  if (bits >= 0x80) return decodeAfresh(bytes, start, end);
  const slot = Math.imul(Math.imul(head, 0x2c1b3c6d) + tail, 0x9e3779b1) >>> (32 - SLOT_BITS);
  const recent = (recentTexts ??= new Array<number | string>(3 << SLOT_BITS).fill(0));
  const at = 3 * slot;
  if (recent[at] === head && recent[at + 1] === tail) return recent[at + 2] as string;
  recent[at] = head;
  recent[at + 1] = tail;
  return (recent[at + 2] = decodeAfresh(bytes, start, end));
}

function decodeAfresh(bytes: Buffer, start: number, end: number): string {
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
