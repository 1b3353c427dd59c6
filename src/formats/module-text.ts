import { isUtf8 } from "node:buffer";
import { asBuffer, decodeText } from "./encoding.ts";

const DECLARATION = /\bxquery\s+(?:version\s*["'][^"']*["']\s*)?encoding\s*["']([\w.-]+)["']/;

/** Bytes that are not UTF-8 are in the encoding that an XQuery module declares, or else an error. */
export function decodeModule(bytes: Uint8Array, uri: string): string {
  const encoding = isUtf8(bytes) ? undefined : DECLARATION.exec(asBuffer(bytes).toString("latin1"))?.[1];
  return decodeText(bytes, { uri, encoding });
}
