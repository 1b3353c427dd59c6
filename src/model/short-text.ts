// V8 calls into C++ to join or flatten a string. Short ASCII text is quicker to put together as bytes.
import type { Atomic } from "./item.ts";
import { decodeAscii } from "./nodes/bytes.ts";

const MAX_JOINED = 96;
/** More values than this are copied into one flat text. */
const MAX_LINKED = 4;
const ZERO = 0x30;
/** With room for one more integer. */
const scratch = Buffer.allocUnsafeSlow(MAX_JOINED + 16);

export function joinTexts(values: readonly Atomic[], separator: string): string {
  const short = values.length > 2 ? joinShort(values, separator) : undefined;
  return short ?? (values.length <= MAX_LINKED ? linked(values, separator) : values.join(separator));
}

export function concatenateTexts(values: readonly (string | number | bigint)[]): string {
  return joinShort(values, "") ?? linked(values, "");
}

/** Unlike a join, it does not copy a long text, which may be growing in a loop. */
function linked(values: readonly Atomic[], separator: string): string {
  let text = "";
  for (let index = 0; index < values.length; index++)
    text += (index > 0 ? separator : "") + String(values[index]);
  return text;
}

function joinShort(values: readonly Atomic[], separator: string): string | undefined {
  let length = 0;
  for (let index = 0; index < values.length && length <= MAX_JOINED; index++) {
    const value = values[index];
    if (index > 0) length = writeText(separator, length);
    if (typeof value === "string") length = writeText(value, length);
    else if (typeof value === "number" && value >= 0 && value < 2 ** 31)
      length = writeInteger(value | 0, length);
    else return undefined;
  }
  return length <= MAX_JOINED ? decodeAscii(scratch, length) : undefined;
}

/** Returns the new length, which is beyond the limit if the text does not fit or is not ASCII. */
function writeText(text: string, start: number): number {
  const { length } = text;
  if (start + length > MAX_JOINED) return MAX_JOINED + 1;
  let bits = 0;
  for (let at = 0; at < length; at++) bits |= scratch[start + at] = text.charCodeAt(at);
  return bits < 0x80 ? start + length : MAX_JOINED + 1;
}

function writeInteger(value: number, start: number): number {
  let end = start + 1;
  for (let rest = value; rest >= 10; rest = (rest / 10) | 0) end++;
  for (let at = end - 1, rest = value; at >= start; at--, rest = (rest / 10) | 0)
    scratch[at] = ZERO + (rest % 10);
  return end;
}
