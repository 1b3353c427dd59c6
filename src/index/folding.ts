// Text is indexed as words of folded letters. Folding must give one result for any two strings that
// the Unicode root collation calls equal, or an index would change an answer.

/** Ends a word. */
export const SEPARATOR = -1;
/** Neither ends a word nor adds to it. */
export const IGNORED = 0;

const IDEOGRAPH = /[\u3400-\u9fff\u{20000}-\u{3ffff}]/u;
const INVISIBLE = /[\p{M}\p{Cf}\p{Cc}\p{Lm}]/u;
// Later versions of Unicode add most of their characters past U+FFFF, so those fold alike in all of them.
const BETWEEN_WORDS = /[\p{P}\p{S}\p{Z}\u{10000}-\u{10ffff}]/u;
const WHITE_SPACE = /[\t-\r\x85]/;
const NUMERAL = /\p{N}/u;

/** For each ASCII code: its folded letter, SEPARATOR or IGNORED. */
export const ASCII_FOLDS = Int32Array.from({ length: 0x80 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  if (/[a-z0-9]/.test(character)) return character.charCodeAt(0);
  return /[\t-\r -~]/.test(character) ? SEPARATOR : IGNORED;
});

const folds = new Map<number, readonly number[]>();
let rootCollator: Intl.Collator | undefined;

/** The folded letters and separators that a character stands for. */
export function foldsOf(codePoint: number): readonly number[] {
  let folded = folds.get(codePoint);
  if (folded === undefined) {
    const plain = String.fromCodePoint(codePoint).normalize("NFKD").replace(/\p{M}/gu, "");
    folded = Array.from(plain.toUpperCase().toLowerCase()).flatMap(foldPlain);
    folds.set(codePoint, folded);
  }
  return folded;
}

function foldPlain(character: string): number[] {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x80) return ASCII_FOLDS[code] === IGNORED ? [] : [ASCII_FOLDS[code]];
  const digit = NUMERAL.test(character) ? equalDigit(character) : undefined;
  if (digit !== undefined) return [digit.charCodeAt(0)];
  if (IDEOGRAPH.test(character)) return [SEPARATOR, code, SEPARATOR];
  if (WHITE_SPACE.test(character)) return [SEPARATOR];
  if (INVISIBLE.test(character)) return [];
  return BETWEEN_WORDS.test(character) ? [SEPARATOR] : [code];
}

/** The collation does not tell the digits of one script from those of another. */
function equalDigit(numeral: string): string | undefined {
  const collator = (rootCollator ??= new Intl.Collator("en", { sensitivity: "base" }));
  return Array.from("0123456789").find((digit) => collator.compare(digit, numeral) === 0);
}
