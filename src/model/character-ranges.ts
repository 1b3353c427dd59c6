/** The first and last code point of each range. */
export type Ranges = readonly number[];

/** From XML 1.0 fifth edition, without the colon. */
export const NAME_START_RANGES: Ranges = [
  0x41, 0x5a, 0x5f, 0x5f, 0x61, 0x7a, 0xc0, 0xd6, 0xd8, 0xf6, 0xf8, 0x2ff, 0x370, 0x37d, 0x37f, 0x1fff,
  0x200c, 0x200d, 0x2070, 0x218f, 0x2c00, 0x2fef, 0x3001, 0xd7ff, 0xf900, 0xfdcf, 0xfdf0, 0xfffd, 0x10000,
  0xeffff,
];
export const NAME_RANGES: Ranges = [
  ...NAME_START_RANGES,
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
];

export function escapeCodePoint(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

/** The inside of a character class, for a regular expression with the `u` flag. */
export function characterClassOf(ranges: Ranges): string {
  let text = "";
  for (let index = 0; index < ranges.length; index += 2) {
    const [first, last] = [ranges[index], ranges[index + 1]];
    if (first <= last) text += `${escapeCodePoint(first)}-${escapeCodePoint(last)}`;
  }
  return text;
}
