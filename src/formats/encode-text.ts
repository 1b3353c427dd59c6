import { CoppiceError } from "../model/errors.ts";

interface OutputEncoding {
  readonly names: RegExp;
  /** The characters that it cannot hold. */
  readonly beyond?: RegExp;
  readonly encode: (text: string) => Buffer;
}

const OUTPUT_ENCODINGS: readonly OutputEncoding[] = [
  { names: /^utf-?8$/i, encode: (text) => Buffer.from(text) },
  { names: /^utf-?16le$/i, encode: (text) => Buffer.from(text, "utf16le") },
  { names: /^utf-?16(be)?$/i, encode: (text) => Buffer.from(text, "utf16le").swap16() },
  {
    names: /^(iso-8859-1|latin-?1)$/i,
    beyond: /[\u0100-\u{10ffff}]/gu,
    encode: (text) => Buffer.from(text, "latin1"),
  },
  { names: /^(us-)?ascii$/i, beyond: /[\u0080-\u{10ffff}]/gu, encode: (text) => Buffer.from(text) },
];

export function outputEncoding(name: string): OutputEncoding | undefined {
  return OUTPUT_ENCODINGS.find(({ names }) => names.test(name));
}

export function encodeText(
  text: string,
  encoding: string = "UTF-8",
  byteOrderMark: boolean = /^utf-?16$/i.test(encoding),
): Buffer {
  const { beyond, encode } = outputEncoding(encoding) ?? {};
  if (encode && !beyond) return encode(byteOrderMark ? `\ufeff${text}` : text);
  if (encode && beyond && text.search(beyond) < 0) return encode(text);
  throw new CoppiceError("XDMP-ENCODING", `The text cannot be written in the encoding ${encoding}`);
}
