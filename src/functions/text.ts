// XQuery counts code points, and JavaScript counts UTF-16 units. They differ only where there are surrogates.
import { lastAtMost } from "../index/sorted.ts";
import { decodeAscii } from "../model/nodes/bytes.ts";

const SURROGATE = /[\uD800-\uDFFF]/;
const PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;
/** Up to this length a loop is quicker than a regular expression. */
const SHORT_TEXT = 12;
const MAX_ARGUMENTS = 8192;
const scratch = Buffer.alloc(SHORT_TEXT);

/** Matches a character that XML 1.0 forbids. */
export const NON_XML_CHARACTER = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

/** A loop over the characters of a long text asks about it again and again. */
const LONG_TEXT = 256;
let lastLong: { text: string; pairs: readonly number[] } = { text: "", pairs: [] };

function hasSurrogates(text: string): boolean {
  if (text.length > LONG_TEXT) return pairsIn(text).length > 0;
  if (text.length > SHORT_TEXT) return SURROGATE.test(text);
  for (let index = 0; index < text.length; index++)
    if ((text.charCodeAt(index) & 0xf800) === 0xd800) return true;
  return false;
}

/** The position of each character that takes two units, counted in characters. */
function pairsIn(text: string): readonly number[] {
  if (lastLong.text === text) return lastLong.pairs;
  const pairs = SURROGATE.test(text)
    ? Array.from(text.matchAll(PAIR), ({ index }, before) => index - before)
    : [];
  if (text.length > LONG_TEXT) lastLong = { text, pairs };
  return pairs;
}

export function codePointLength(text: string): number {
  return hasSurrogates(text) ? text.length - pairsIn(text).length : text.length;
}

export function sliceCodePoints(text: string, start: number, end: number): string {
  if (!hasSurrogates(text)) return text.slice(start, end);
  const pairs = pairsIn(text);
  return text.slice(start + lastAtMost(pairs, start - 1) + 1, end + lastAtMost(pairs, end - 1) + 1);
}

export function codePointsOf(text: string): number[] {
  const codes: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const code = text.codePointAt(index) ?? 0;
    if (code > 0xffff) index++;
    codes.push(code);
  }
  return codes;
}

export function textOfCodePoints(codes: readonly number[]): string {
  if (codes.length === 1) return String.fromCodePoint(codes[0]);
  if (codes.length <= MAX_ARGUMENTS) {
    return codes.every((code) => code <= 0xffff)
      ? String.fromCharCode(...codes)
      : String.fromCodePoint(...codes);
  }
  const middle = codes.length >> 1;
  return textOfCodePoints(codes.slice(0, middle)) + textOfCodePoints(codes.slice(middle));
}

/** The parts of the text between runs of white space. */
export function tokensOf(text: string): string[] {
  return text.match(/[^ \t\r\n]+/g) ?? [];
}

/** Each byte of the text's UTF-8 as % and two upper-case hex digits. */
export function percentEncode(text: string): string {
  return Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
}

/** V8 leaves JavaScript for `toUpperCase`, which costs more than converting a short word here. */
export function upperCase(text: string): string {
  if (text.length > SHORT_TEXT) return text.toUpperCase();
  let changes = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 0x80) return text.toUpperCase();
    const change = code >= 0x61 && code <= 0x7a ? 0x20 : 0;
    scratch[index] = code - change;
    changes |= change;
  }
  return changes === 0 ? text : decodeAscii(scratch, text.length);
}
