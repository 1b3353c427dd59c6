// V8 calls into C++ to join or flatten a string. Short ASCII text is quicker to put together as bytes.
import type { Atomic } from "./item.ts";
import { decodeAscii } from "./nodes/bytes.ts";

const MAX_JOINED = 96;
/** More values than this are copied into one flat text. */
const MAX_LINKED = 4;
const threeDigits = new Array<string | undefined>(1000);
const scratch = Buffer.allocUnsafeSlow(MAX_JOINED);

export function joinTexts(values: readonly Atomic[], separator: string): string {
  const short = values.length > 2 ? joinShort(values, separator) : undefined;
  return short ?? (values.length <= MAX_LINKED ? linked(values, separator) : values.join(separator));
}

/** For a number that it has not lately written, V8 also calls into C++. */
export function integerText(value: Atomic): string {
  if (typeof value !== "number" || value < 0 || value >= 1e9) return String(value);
  if (value < 1000) return `${value}`;
  const rest = value % 1000;
  return integerText((value - rest) / 1000) + (threeDigits[rest] ??= String(rest).padStart(3, "0"));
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
    if (typeof value === "object") return undefined;
    if (index > 0) length = writeText(separator, length);
    length = writeText(typeof value === "string" ? value : integerText(value), length);
  }
  return length <= MAX_JOINED ? decodeAscii(scratch, length) : undefined;
}

/** Returns the new length, which is beyond the limit if the text does not fit or is not ASCII. */
function writeText(text: string, start: number): number {
  const { length } = text;
  if (start + length > MAX_JOINED) return MAX_JOINED + 1;
  const bytes = scratch;
  let bits = 0;
  for (let at = 0; at < length; at++) bits |= bytes[start + at] = text.charCodeAt(at);
  return bits < 0x80 ? start + length : MAX_JOINED + 1;
}
