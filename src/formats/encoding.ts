import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as EncodingLibrary from "@exodus/bytes/encoding.js";
import { CoppiceError, type Location } from "../model/errors.ts";
import { codePointAt, encodedLength, INVALID, locate } from "./utf8.ts";

export interface ParseOptions {
  /** Names the input in errors. */
  readonly uri?: string;
  /** Overrides what an XML document declares, but not a byte order mark. */
  readonly encoding?: string;
  /** Gives the text of an external general entity. Without it, a reference to one is an error. */
  readonly readEntity?: (systemId: string) => string | undefined;
  /** Supplies the end tags that XML lacks, and drops those that end nothing. */
  readonly repair?: boolean;
}

export const UTF8 = "UTF-8";

/**
 * Turns successive chunks into UTF-8, without the byte order mark. What cannot be decoded becomes a
 * byte that is invalid in UTF-8 too, so that whoever reads the result reports it with line and column.
 */
export type Transcoder = (chunk: Uint8Array, isLast: boolean) => Uint8Array;

const NEVER_IN_UTF8 = Uint8Array.of(0xff);

// The Encoding Standard reads all of these as windows-1252, which they are not.
const LATIN1_LABEL = /^(iso[-_]?8859-?1(:1987)?|latin-?1|l1|iso-ir-100|(ibm|cp)819|csisolatin1)$/i;
const ASCII_LABEL = /^((us-)?ascii|ansi_x3\.4-1968)$/i;

export function encodingOfByteOrderMark(bytes: Uint8Array): string | undefined {
  if (bytes.length < 2 || bytes[0] < 0xef) return undefined;
  if (bytes[0] === 0xef) return bytes[1] === 0xbb && bytes[2] === 0xbf ? UTF8 : undefined;
  if (bytes[0] === 0xfe) return bytes[1] === 0xff ? "UTF-16BE" : undefined;
  if (bytes[0] !== 0xff || bytes[1] !== 0xfe) return undefined;
  return bytes[2] === 0 && bytes[3] === 0 ? "UTF-32LE" : "UTF-16LE";
}

/** The encoding of text or JSON that starts with these bytes. */
export function textEncoding(head: Uint8Array, options: ParseOptions): string {
  return encodingOfByteOrderMark(head) ?? options.encoding ?? UTF8;
}

export function isUtf8Label(encoding: string): boolean {
  return encoding === UTF8 || /^utf-?8$/i.test(encoding);
}

export function createTranscoder(encoding: string): Transcoder {
  if (isUtf8Label(encoding)) return utf8Transcoder();
  if (LATIN1_LABEL.test(encoding)) return (chunk) => Buffer.from(asBuffer(chunk).toString("latin1"));
  if (ASCII_LABEL.test(encoding))
    return (chunk) => chunk.map((byte) => (byte < 0x80 ? byte : NEVER_IN_UTF8[0]));
  return libraryTranscoder(encoding);
}

/** Transcodes a whole input; see `Transcoder`. */
export function toUtf8(bytes: Uint8Array, encoding: string): Uint8Array {
  return encoding === UTF8 ? withoutUtf8Mark(bytes) : createTranscoder(encoding)(bytes, true);
}

/** The input as UTF-8 that is known to be valid. */
export function validUtf8(input: Uint8Array, options: ParseOptions): Buffer {
  const encoding = textEncoding(input, options);
  const bytes = asBuffer(toUtf8(input, encoding));
  if (isUtf8(bytes)) return bytes;
  let at = 0;
  while (codePointAt(bytes, at) !== INVALID) at += encodedLength(codePointAt(bytes, at));
  throw invalidBytes(encoding, locate(bytes, at, { uri: options.uri, line: 1, column: 1 }));
}

export function decodeText(bytes: Uint8Array, options: ParseOptions = {}): string {
  return validUtf8(bytes, options).toString();
}

export function invalidBytes(encoding: string, location: Location): CoppiceError {
  const message = `Convert the input, or name its encoding: there are bytes that are not valid ${encoding}`;
  return new CoppiceError("XDMP-DOCUTF8SEQ", message, { location });
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function withoutUtf8Mark(bytes: Uint8Array): Uint8Array {
  return encodingOfByteOrderMark(bytes) === UTF8 ? bytes.subarray(3) : bytes;
}

function utf8Transcoder(): Transcoder {
  let isFirst = true;
  return (chunk) => {
    const bytes = isFirst ? withoutUtf8Mark(chunk) : chunk;
    isFirst = false;
    return bytes;
  };
}

function libraryTranscoder(encoding: string): Transcoder {
  // Loaded on use, because few inputs need it. Node's own decoder misreads windows-1252.
  const library = createRequire(import.meta.url)("@exodus/bytes/encoding.js") as typeof EncodingLibrary;
  const name = library.normalizeEncoding(encoding);
  if (name === null || name === "replacement") {
    throw new CoppiceError("XDMP-ENCODING", `The encoding ${JSON.stringify(encoding)} is not supported`);
  }
  // The strict decoder tells whether there is a fault, and the lenient one where.
  const strict = new library.TextDecoder(name, { fatal: true });
  const lenient = new library.TextDecoder(name);
  return (chunk, isLast) => {
    const text = lenient.decode(chunk, { stream: !isLast });
    try {
      return Buffer.from(strict.decode(chunk, { stream: !isLast }));
    } catch {
      return Buffer.concat([Buffer.from(text.slice(0, text.indexOf("\ufffd"))), NEVER_IN_UTF8]);
    }
  };
}
