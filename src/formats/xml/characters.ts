import { byteSet } from "../ascii.ts";

/** The ASCII bytes of names. Others are taken on trust until the whole name is checked. */
export const NAME_BYTE = byteSet(/[\w.:-]/);

/** The ASCII bytes that XML allows, other than carriage return and the given ones. */
export function plainBytesExcept(special: string): Uint8Array {
  const plain = byteSet(/[\t\n -\x7f]/);
  for (const character of special) plain[character.charCodeAt(0)] = 0;
  return plain;
}

export function isXmlCharacter(codePoint: number): boolean {
  if (codePoint < 0x20) return codePoint === 0x09 || codePoint === 0x0a || codePoint === 0x0d;
  if (codePoint < 0x10000) return codePoint < 0xd800 || (codePoint > 0xdfff && codePoint < 0xfffe);
  return codePoint <= 0x10ffff;
}
