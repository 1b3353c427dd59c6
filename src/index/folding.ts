// Text is indexed as words of folded letters. Any two strings that the Unicode root collation calls
// equal must fold alike, or hold an irregular character. Otherwise an index would change an answer.

/** Ends a word. */
export const SEPARATOR = -1;
/** Neither ends a word nor adds to it. */
export const IGNORED = 0;

const IDEOGRAPH = /[\u3400-\u9fff\u{20000}-\u{3ffff}]/u;
const INVISIBLE = /[\p{M}\p{Cf}\p{Cc}\p{Lm}]/u;
// Later versions of Unicode add most of their characters past U+FFFF, so those fold alike in all of them.
const BETWEEN_WORDS = /[\p{P}\p{S}\p{Z}\u{10000}-\u{10ffff}]/u;
const NEXT_LINE = "\x85";
const NUMERAL = /\p{N}/u;
/** Rare variant letters and numerals, which the collation equates in ways that no normalization does. */
const IRREGULAR_RANGES = [
  [0x2a3, 0x2ab],
  [0x363, 0x36f],
  [0x870, 0x8ad],
  [0xd4e, 0xd4e],
  [0x180a, 0x180a],
  [0x1ab0, 0x1aff],
  [0x1bc0, 0x1bff],
  [0x1c80, 0x1c8f],
  [0x1cd0, 0x1cff],
  [0x1dc0, 0x1dff],
  [0x24eb, 0x24ff],
  [0x2776, 0x2793],
  [0x2de0, 0x2dff],
  [0x2e80, 0x2eff],
  [0x3248, 0x324f],
  [0xa640, 0xa69f],
  [0xa8e0, 0xa8ff],
  [0xfe73, 0xfe73],
  [0x10ec0, 0x10eff],
  [0x16ff0, 0x16fff],
  [0x1f150, 0x1f18f],
];

/** For each ASCII code: its folded letter, SEPARATOR or IGNORED. */
export const ASCII_FOLDS = Int32Array.from({ length: 0x80 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  if (/[a-z0-9]/.test(character)) return character.charCodeAt(0);
  return /[\t-\r -~]/.test(character) ? SEPARATOR : IGNORED;
});

interface Folded {
  /** UTF-8, in which every character past ASCII is a folded letter. */
  readonly bytes: Buffer;
  readonly length: number;
  readonly irregular: boolean;
}

/** By code point, in pages of 256. */
const foldedCharacters: (Folded[] | undefined)[] = [];
/** No character folds to more bytes than this. */
const MAX_FOLDED_BYTES = 64;
const scratch = Buffer.allocUnsafeSlow(2 ** 16);

/** Folds the characters past ASCII in some UTF-8 text. The result is valid until the next call. */
export function foldText(text: Uint8Array, start: number, end: number): Folded {
  let bytes = scratch;
  let length = 0;
  let irregular = false;
  for (let at = start; at < end;) {
    if (length + MAX_FOLDED_BYTES > bytes.length) bytes = Buffer.concat([bytes], 2 * bytes.length);
    if (text[at] < 0x80) {
      bytes[length++] = text[at++];
      continue;
    }
    const folded = foldedAt(text, at);
    at += sequenceLength(text[at]);
    for (let index = 0; index < folded.length; index++) bytes[length++] = folded.bytes[index];
    irregular ||= folded.irregular;
  }
  return { bytes, length, irregular };
}

/** The length of the UTF-8 sequence that starts with this byte past ASCII. */
export function sequenceLength(lead: number): number {
  return Math.clz32(~(lead << 24));
}

/** What the character past ASCII at this place folds to. */
export function foldedAt(text: Uint8Array, at: number): Folded {
  const size = sequenceLength(text[at]);
  let codePoint = text[at] & (0x7f >> size);
  for (let index = 1; index < size; index++) codePoint = (codePoint << 6) | (text[at + index] & 0x3f);
  const page = (foldedCharacters[codePoint >> 8] ??= new Array<Folded>(256));
  return (page[codePoint & 0xff] ??= foldCharacter(codePoint));
}

/** A quick test that rules most text out: whether these folded letters may follow each other in it. */
export function mayHaveLetters(text: Uint8Array, start: number, end: number, letters: Uint8Array): boolean {
  for (let at = start; at < end; at++) {
    if (text[at] >= 0x80) {
      if (text[at] >= 0xc0 && holds(foldedAt(text, at), letters[0])) return true;
    } else if (ASCII_FOLDS[text[at]] === letters[0] && mayGoOn(text, at, end, letters)) {
      return true;
    }
  }
  return false;
}

function holds({ bytes, length }: Folded, letter: number): boolean {
  for (let index = 0; index < length; index++) if (bytes[index] === letter) return true;
  return false;
}

function mayGoOn(text: Uint8Array, start: number, end: number, letters: Uint8Array): boolean {
  for (let index = 1; index < letters.length; index++) {
    if (start + index === end) return false;
    const letter = text[start + index] < 0x80 ? ASCII_FOLDS[text[start + index]] : IGNORED;
    if (letter !== letters[index]) return letter === IGNORED;
  }
  return true;
}

function foldCharacter(codePoint: number): Folded {
  const plain = String.fromCodePoint(codePoint).normalize("NFKD").replace(/\p{M}/gu, "");
  const bytes = Buffer.from(
    plain
      .toUpperCase()
      .toLowerCase()
      .replace(/\P{ASCII}/gu, foldPlain),
  );
  const irregular = IRREGULAR_RANGES.some(([first, last]) => codePoint >= first && codePoint <= last);
  return { bytes, length: bytes.length, irregular };
}

function foldPlain(character: string): string {
  const digit = NUMERAL.test(character) ? equalDigit(character) : undefined;
  if (digit !== undefined) return digit;
  if (IDEOGRAPH.test(character)) return ` ${character} `;
  if (INVISIBLE.test(character)) return character === NEXT_LINE ? " " : "";
  return BETWEEN_WORDS.test(character) ? " " : character;
}

let rootCollator: Intl.Collator | undefined;

/** The collation does not tell the digits of one script from those of another. */
function equalDigit(numeral: string): string | undefined {
  const collator = (rootCollator ??= new Intl.Collator("en", { sensitivity: "base" }));
  return Array.from("0123456789").find((digit) => collator.compare(digit, numeral) === 0);
}
