// The text of an attribute or text node, read from its bytes. The usual cases make no string.
import { equalsPlainly, type RootCollation } from "../../model/collations/root.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { castText, textToDouble } from "../../model/cast.ts";
import { decodeUtf8 } from "../../model/nodes/bytes.ts";
import type { NodeTable } from "../../model/nodes/table.ts";

/** Up to this many digits always make a safe integer. */
const SAFE_DIGITS = 15;

export function leafToInteger(table: NodeTable, row: number): Integer {
  const number = shortNumber(table, row, false);
  return Number.isNaN(number) ? (castText(table.value(row), "xs:integer") as Integer) : number + 0;
}

export function leafToDouble(table: NodeTable, row: number): number {
  const number = shortNumber(table, row, true);
  return Number.isNaN(number) ? textToDouble(table.value(row)) : number;
}

/** NaN unless it looks like -12.5. Dividing two exact doubles rounds correctly. */
function shortNumber({ bytes, offsets }: NodeTable, row: number, allowsPoint: boolean): number {
  const end = offsets[row + 1];
  const isNegative = bytes[offsets[row]] === 0x2d;
  const start = offsets[row] + Number(isNegative);
  if (start >= end || end - start > SAFE_DIGITS) return NaN;
  let digits = 0;
  let scale = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 0x30;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (allowsPoint && bytes[at] === 0x2e && scale === 0 && at + 1 < end) scale = 1;
    else return NaN;
  }
  const size = scale === 0 ? digits : digits / scale;
  return isNegative ? -size : size;
}

export function leafEquals(table: NodeTable, row: number, text: string): boolean {
  if (!leafStartsWith(table, row, text)) return false;
  return table.offsets[row + 1] - table.offsets[row] === text.length || table.value(row) === text;
}

/** From the end, where codes that share a prefix differ. */
export function leafHasBytes({ bytes, offsets }: NodeTable, row: number, wanted: Uint8Array): boolean {
  const start = offsets[row];
  let at = wanted.length;
  if (offsets[row + 1] - start !== at) return false;
  while (at > 0 && bytes[start + at - 1] === wanted[at - 1]) at--;
  return at === 0;
}

export function leafEqualsInRoot(table: NodeTable, row: number, text: string, root: RootCollation): boolean {
  const { bytes, offsets } = table;
  return equalsPlainly(bytes, offsets[row], offsets[row + 1], text) ?? root.equals(table.value(row), text);
}

export function leafStartsWith(table: NodeTable, row: number, prefix: string): boolean {
  const { bytes, offsets } = table;
  const start = offsets[row];
  if (offsets[row + 1] - start < prefix.length) return false;
  for (let index = 0; index < prefix.length; index++) {
    const unit = prefix.charCodeAt(index);
    if (unit >= 0x80) return table.value(row).startsWith(prefix);
    if (unit !== bytes[start + index]) return false;
  }
  return true;
}

/** The code points from `from` up to `to`, counted from 0. */
export function leafSlice(table: NodeTable, row: number, from: number, to: number): string {
  const { bytes, offsets } = table;
  const start = offsets[row];
  const end = Math.min(start + to, offsets[row + 1]);
  let bits = 0;
  for (let at = start; at < end; at++) bits |= bytes[at];
  if (bits >= 0x80) return Array.from(table.value(row)).slice(from, to).join("");
  return decodeUtf8(bytes, Math.min(start + from, end), end);
}
