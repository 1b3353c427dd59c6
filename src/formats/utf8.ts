import type { Location } from "../model/errors.ts";
import { CARRIAGE_RETURN, FIRST_NON_ASCII, LINE_FEED } from "./ascii.ts";

export const INVALID = -1;

/** The code point whose encoding starts at `at`, or INVALID. */
export function codePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < FIRST_NON_ASCII) return lead;
  if (lead < 0xc2 || lead > 0xf4) return INVALID;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let codePoint = lead & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    const byte = bytes[at + index];
    if (!isContinuation(byte)) return INVALID;
    codePoint = (codePoint << 6) | (byte & 0x3f);
  }
  const isScalar = codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0x10ffff);
  return isScalar && encodedLength(codePoint) === length ? codePoint : INVALID;
}

export function encodedLength(codePoint: number): number {
  return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
}

/** The place of `bytes[at]`, given that of `bytes[0]`. Columns count characters. */
export function locate(bytes: Uint8Array, at: number, start: Location): Location {
  let { line } = start;
  let lineStart = 0;
  for (let index = 0; index < at; index++) {
    const byte = bytes[index];
    if (byte > CARRIAGE_RETURN) continue;
    if (byte === LINE_FEED || (byte === CARRIAGE_RETURN && bytes[index + 1] !== LINE_FEED)) {
      line++;
      lineStart = index + 1;
    }
  }
  const column = (lineStart === 0 ? start.column : 1) + countCharacters(bytes, lineStart, at);
  return { uri: start.uri, line, column };
}

function countCharacters(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (!isContinuation(bytes[at])) count++;
  return count;
}

function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}
