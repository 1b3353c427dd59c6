const CHARACTER_NAMES: ReadonlyMap<number, string> = new Map([
  [0x00, "null character"],
  [0x0b, "vertical tab"],
  [0x0c, "form feed"],
  [0x1b, "escape character"],
  [0xa0, "no-break space"],
  [0xad, "soft hyphen"],
  [0x37e, "Greek question mark"],
  [0x2002, "en space"],
  [0x2003, "em space"],
  [0x2009, "thin space"],
  [0x200b, "zero-width space"],
  [0x200c, "zero-width non-joiner"],
  [0x200d, "zero-width joiner"],
  [0x200e, "left-to-right mark"],
  [0x200f, "right-to-left mark"],
  [0x2013, "en dash"],
  [0x2014, "em dash"],
  [0x2018, "curly left single quote"],
  [0x2019, "curly right single quote"],
  [0x201c, "curly left double quote"],
  [0x201d, "curly right double quote"],
  [0x2026, "ellipsis"],
  [0x2028, "line separator"],
  [0x2029, "paragraph separator"],
  [0x202a, "left-to-right embedding"],
  [0x202b, "right-to-left embedding"],
  [0x202c, "pop directional formatting"],
  [0x202d, "left-to-right override"],
  [0x202e, "right-to-left override"],
  [0x202f, "narrow no-break space"],
  [0x2060, "word joiner"],
  [0x2212, "minus sign"],
  [0x3000, "ideographic space"],
  [0xfeff, "byte order mark"],
  [0xfffd, "replacement character"],
]);

const INVISIBLE = /[\p{C}\p{Z}]/u;

/** Names a character so that a reader can find it even if it is invisible or looks like another. */
export function describeCharacter(code: number): string {
  const character = String.fromCodePoint(code);
  if (code > 0x20 && code < 0x7f) return character === '"' ? `'"'` : `"${character}"`;
  const name =
    CHARACTER_NAMES.get(code) ?? (INVISIBLE.test(character) ? "invisible character" : `"${character}"`);
  return `${name} (U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
}

/** XML allows some invisible characters in names. Returns a remark about the first, or "". */
export function remarkOnInvisible(name: string): string {
  const code = INVISIBLE.exec(name)?.[0].codePointAt(0);
  return code === undefined ? "" : ` The name contains a ${describeCharacter(code)}.`;
}

/** Names the first character of a value that JSON would not escape, and that a reader cannot see. */
export function noteOnInvisible(text: string): string {
  const code = /(?![\0-\x7e])[\p{C}\p{Z}]/u.exec(text)?.[0].codePointAt(0);
  return code === undefined ? "" : ` [with ${describeCharacter(code)}]`;
}

/** White space is the same four characters in XML and in JSON. */
export function isXmlSpace(code: number): boolean {
  return code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d);
}
