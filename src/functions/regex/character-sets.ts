// Sets of characters, each written as the inside of a JavaScript character class.
import { unicodeBlock } from "./unicode-blocks.ts";

/** The first and last code point of each range, in ascending order. */
type Ranges = readonly number[];

const LAST_CODE_POINT = 0x10ffff;
const SPACES: Ranges = [0x9, 0xa, 0xd, 0xd, 0x20, 0x20];
const NAME_STARTS: Ranges = [
  0x3a, 0x3a, 0x41, 0x5a, 0x5f, 0x5f, 0x61, 0x7a, 0xc0, 0xd6, 0xd8, 0xf6, 0xf8, 0x2ff, 0x370, 0x37d, 0x37f,
  0x1fff, 0x200c, 0x200d, 0x2070, 0x218f, 0x2c00, 0x2fef, 0x3001, 0xd7ff, 0xf900, 0xfdcf, 0xfdf0, 0xfffd,
  0x10000, 0xeffff,
];
const NAME_CHARACTERS: Ranges = [
  ...NAME_STARTS,
  0x2d,
  0x2e,
  0x30,
  0x39,
  0xb7,
  0xb7,
  0x300,
  0x36f,
  0x203f,
  0x2040,
].sort((a, b) => a - b);
const CATEGORY = /^(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?|C[cfon]?)$/;

export function escapeCodePoint(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

/** The set that a backslash and this letter stand for, if any. */
export function multiCharacterEscape(letter: string): string | undefined {
  const negated = letter < "a";
  switch (letter.toLowerCase()) {
    case "d":
      return propertyEscape("Nd", negated);
    case "w":
      return negated ? "\\p{P}\\p{Z}\\p{C}" : "\\p{L}\\p{M}\\p{N}\\p{S}";
    case "s":
      return members(SPACES, negated);
    case "i":
      return members(NAME_STARTS, negated);
    case "c":
      return members(NAME_CHARACTERS, negated);
    default:
      return undefined;
  }
}

/** The set for a category such as Lu or a block such as IsGreek, if the name is known. */
export function propertyEscape(name: string, negated: boolean): string | undefined {
  if (CATEGORY.test(name)) return `\\${negated ? "P" : "p"}{${name}}`;
  const block = name.startsWith("Is") ? unicodeBlock(name.slice(2)) : undefined;
  return block && members(block, negated);
}

/** The other cases of the characters in a range. */
export function caseVariants(first: number, last: number): string {
  let variants = "";
  for (let code = first; code <= last; code++) {
    const character = String.fromCodePoint(code);
    for (const variant of [character.toLowerCase(), character.toUpperCase()]) {
      if (variant !== character && variant.length === character.length) variants += variant;
    }
  }
  return variants;
}

function members(ranges: Ranges, negated: boolean): string {
  const bounds = negated ? complement(ranges) : ranges;
  let text = "";
  for (let index = 0; index < bounds.length; index += 2) {
    const [first, last] = [bounds[index], bounds[index + 1]];
    if (first <= last) text += `${escapeCodePoint(first)}-${escapeCodePoint(last)}`;
  }
  return text;
}

function complement(ranges: Ranges): Ranges {
  return [0, ...ranges.map((bound, index) => (index % 2 === 0 ? bound - 1 : bound + 1)), LAST_CODE_POINT];
}
