export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const EXCLAMATION_MARK = 0x21;
export const QUOTE = 0x22;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const COMMA = 0x2c;
export const SLASH = 0x2f;
export const COLON = 0x3a;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const QUESTION_MARK = 0x3f;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const FIRST_NON_ASCII = 0x80;

/** A table with 1 for each ASCII byte that the pattern matches. */
export function byteSet(pattern: RegExp): Uint8Array {
  const set = new Uint8Array(256);
  for (let byte = 0; byte < FIRST_NON_ASCII; byte++)
    set[byte] = pattern.test(String.fromCharCode(byte)) ? 1 : 0;
  return set;
}
