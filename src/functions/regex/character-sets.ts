// Sets of characters, each written as the inside of a JavaScript character class.
import { COLON } from "../../formats/ascii.ts";
import {
  characterClassOf,
  NAME_RANGES,
  NAME_START_RANGES,
  type Ranges,
} from "../../model/character-ranges.ts";
import { unicodeBlock } from "./unicode-blocks.ts";

const LAST_CODE_POINT = 0x10ffff;
const SPACES: Ranges = [0x9, 0xa, 0xd, 0xd, 0x20, 0x20];
const withColon = (ranges: Ranges): Ranges => [...ranges, COLON, COLON].sort((a, b) => a - b);
const CATEGORY = /^(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?|C[cfon]?)$/;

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
      return members(withColon(NAME_START_RANGES), negated);
    case "c":
      return members(withColon(NAME_RANGES), negated);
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
  return characterClassOf(negated ? complement(ranges) : ranges);
}

function complement(ranges: Ranges): Ranges {
  return [0, ...ranges.map((bound, index) => (index % 2 === 0 ? bound - 1 : bound + 1)), LAST_CODE_POINT];
}
