import { CoppiceError } from "../model/errors.ts";
import { isUtf8Label } from "./encoding.ts";

export function encodeText(
  text: string,
  encoding: string = "UTF-8",
  byteOrderMark: boolean = /^utf-?16$/i.test(encoding),
): Buffer {
  const marked = byteOrderMark ? `\ufeff${text}` : text;
  if (isUtf8Label(encoding)) return Buffer.from(marked);
  if (/^utf-?16le$/i.test(encoding)) return Buffer.from(marked, "utf16le");
  if (/^utf-?16(be)?$/i.test(encoding)) return Buffer.from(marked, "utf16le").swap16();
  if (/^(iso-8859-1|latin-?1)$/i.test(encoding) && !/[\u0100-\uffff]/.test(text))
    return Buffer.from(text, "latin1");
  if (/^(us-)?ascii$/i.test(encoding) && !/[\u0080-\uffff]/.test(text)) return Buffer.from(text);
  throw new CoppiceError("XDMP-ENCODING", `The text cannot be written in the encoding ${encoding}`);
}
