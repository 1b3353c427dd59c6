import type { Collation, MatchPlace } from "../collation.ts";

const FIRST_SURROGATE = 0xd800;
/** As many as fit in a double. */
export const RANKED_CHARACTERS = 7;

/** JavaScript's `<` compares UTF-16 units, which puts characters beyond U+FFFF before U+E000. */
export function compareCodepoints(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let at = 0; at < length; at++) {
    const left = a.charCodeAt(at);
    const right = b.charCodeAt(at);
    if (left === right) continue;
    if (left < FIRST_SURROGATE || right < FIRST_SURROGATE) return left - right;
    return (a.codePointAt(at) ?? 0) - (b.codePointAt(at) ?? 0);
  }
  return a.length - b.length;
}

export function findCodepoints(text: string, part: string, where: MatchPlace): [number, number] | undefined {
  let start;
  if (where === "first") start = text.indexOf(part);
  else if (where === "start") start = text.startsWith(part) ? 0 : -1;
  else start = text.endsWith(part) ? text.length - part.length : -1;
  return start < 0 ? undefined : [start, start + part.length];
}

function unchanged(text: string): string {
  return text;
}

/** Compares codepoints, after a folding that keeps the length. */
export class SimpleCollation implements Collation {
  readonly uri: string;
  readonly equalsIsIdentity: boolean;
  private readonly fold: (text: string) => string;

  constructor(uri: string, fold: (text: string) => string = unchanged) {
    this.uri = uri;
    this.equalsIsIdentity = fold === unchanged;
    this.fold = fold;
  }

  compare(a: string, b: string): number {
    return compareCodepoints(this.fold(a), this.fold(b));
  }

  rank(text: string): number {
    const folded = this.fold(text);
    let rank = 0;
    // Characters beyond ASCII share a digit, so those after one of them cannot count.
    for (let at = 0, digit = 1; at < RANKED_CHARACTERS; at++) {
      digit = at < folded.length && digit % 128 !== 0 ? Math.min(folded.charCodeAt(at), 128) : 0;
      rank = rank * 129 + digit;
    }
    return rank;
  }

  equals(a: string, b: string): boolean {
    return this.fold(a) === this.fold(b);
  }

  newKeyMaker(): (text: string) => string {
    return this.fold;
  }

  find(text: string, part: string, where: MatchPlace): [number, number] | undefined {
    return findCodepoints(this.fold(text), this.fold(part), where);
  }
}
