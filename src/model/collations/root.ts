import type { MatchPlace } from "../collation.ts";
import { ROOT_OPTIONS } from "./options.ts";
import { Representatives } from "./representatives.ts";
import { findCodepoints, RANKED_CHARACTERS } from "./simple.ts";
import { UnicodeCollation } from "./unicode.ts";

/** The plain characters in the root order. The other ASCII ones are controls, which the collation ignores. */
const PLAIN_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

/** A letter has one weight in both cases. Zero marks a character that is not plain. */
const WEIGHTS = Uint8Array.from(
  { length: 128 },
  (_, code) => PLAIN_ORDER.indexOf(String.fromCharCode(code).toLowerCase()) + 1,
);

/** Two plain strings are equal in the root collation only if they are identical. */
function isPlainText(text: string): boolean {
  return !/[^\t-\r -~]/.test(text);
}

function weightOf(code: number): number {
  return code < 128 ? WEIGHTS[code] : 0;
}

/** Whether UTF-8 equals the text in the root collation. Undefined if plain characters do not decide that. */
export function equalsPlainly(
  bytes: Uint8Array,
  start: number,
  end: number,
  text: string,
): boolean | undefined {
  for (let at = 0; start + at < end || at < text.length; at++) {
    const left = start + at < end ? bytes[start + at] : undefined;
    const right = at < text.length ? text.charCodeAt(at) : undefined;
    if ((left !== undefined && weightOf(left) === 0) || (right !== undefined && weightOf(right) === 0))
      return undefined;
    if (left !== right) return false;
  }
  return true;
}

/** The Unicode root collation. It leaves to Intl only what plain ASCII does not decide. */
export class RootCollation extends UnicodeCollation {
  constructor(uri: string) {
    super(uri, ROOT_OPTIONS);
  }

  override compare(a: string, b: string): number {
    const length = Math.min(a.length, b.length);
    let caseOrder = 0;
    for (let at = 0; at < length; at++) {
      const left = a.charCodeAt(at);
      const right = b.charCodeAt(at);
      const leftWeight = weightOf(left);
      const rightWeight = weightOf(right);
      if (leftWeight === 0 || rightWeight === 0) return super.compare(a, b);
      if (leftWeight !== rightWeight) return leftWeight - rightWeight;
      // Lower case comes first, and has the higher code.
      if (caseOrder === 0) caseOrder = right - left;
    }
    if (a.length === b.length) return caseOrder;
    const next = (a.length > length ? a : b).charCodeAt(length);
    return weightOf(next) === 0 ? super.compare(a, b) : a.length - b.length;
  }

  rank(text: string): number | undefined {
    let rank = 0;
    for (let at = 0; at < RANKED_CHARACTERS; at++) {
      const weight = at < text.length ? weightOf(text.charCodeAt(at)) : 0;
      if (weight === 0 && at < text.length) return undefined;
      rank = rank * 128 + weight;
    }
    return rank;
  }

  override newKeyMaker(): (text: string) => string {
    const representatives = new Representatives(this, isPlainText);
    return (text) => representatives.of(text);
  }

  override find(text: string, part: string, where: MatchPlace): [number, number] | undefined {
    return isPlainText(text) && isPlainText(part)
      ? findCodepoints(text, part, where)
      : super.find(text, part, where);
  }
}
