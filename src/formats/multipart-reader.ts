import { CoppiceError } from "../model/errors.ts";
import { CARRIAGE_RETURN, LINE_FEED } from "./ascii.ts";

export interface Part {
  /** By name in lower case. The values are read as UTF-8, as clients send URIs in them. */
  readonly headers: ReadonlyMap<string, string>;
  readonly bytes: Buffer;
}

const HYPHEN = 0x2d;
const MAX_HEAD_BYTES = 64 * 1024;

/** The parts of a multipart body, whose lines end in CRLF or LF. Only one part is held at a time. */
export function* readParts(chunks: Iterable<Uint8Array>, boundary: string): Generator<Part> {
  const sections = sectionsOf(chunks, Buffer.from(`\n--${boundary}`));
  // The preamble.
  sections.next();
  for (const { bytes, isClosed } of sections) {
    if (bytes[0] === HYPHEN) return;
    if (isClosed) yield partOf(bytes);
  }
  throw malformed(`The multipart body ends before its last boundary, --${boundary}--`);
}

interface Section {
  readonly bytes: Buffer;
  /** A delimiter follows it. */
  readonly isClosed: boolean;
}

/** What stands between delimiters. */
function* sectionsOf(chunks: Iterable<Uint8Array>, delimiter: Buffer): Generator<Section> {
  let passed: Buffer[] = [];
  // The first delimiter need not follow a line.
  let rest = Buffer.of(LINE_FEED);
  const section = (last: Buffer, isClosed: boolean): Section => {
    const bytes = passed.length === 0 ? last : Buffer.concat([...passed, last]);
    passed = [];
    return { bytes, isClosed };
  };
  for (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (let at; (at = indexOfDelimiter(rest, delimiter)) >= 0; rest = rest.subarray(at + delimiter.length))
      yield section(rest.subarray(0, at), true);
    // A delimiter may have begun in what is kept.
    const searched = Math.max(0, rest.length - delimiter.length - 1);
    passed.push(rest.subarray(0, searched));
    rest = rest.subarray(searched);
  }
  yield section(rest, false);
}

/** A line that merely starts with the boundary is content. */
function indexOfDelimiter(bytes: Buffer, delimiter: Buffer): number {
  for (let at = bytes.indexOf(delimiter); at >= 0; at = bytes.indexOf(delimiter, at + 1)) {
    const end = at + delimiter.length;
    if (/^(--|[\r\n \t].)$/s.test(bytes.toString("latin1", end, end + 2))) return at;
  }
  return -1;
}

/** The section starts with the rest of its delimiter's line. */
function partOf(section: Buffer): Part {
  let start = section.indexOf(LINE_FEED) + 1;
  const headStart = start;
  while (
    start > 0 &&
    start < section.length &&
    section[start] !== LINE_FEED &&
    section[start] !== CARRIAGE_RETURN
  ) {
    start = section.indexOf(LINE_FEED, start) + 1;
    if (start > MAX_HEAD_BYTES) throw malformed(`The headers of a part are over ${MAX_HEAD_BYTES} bytes`);
  }
  if (start === 0) throw malformed("A part has no empty line after its headers");
  const headers = headersOf(section.toString("utf8", headStart, start));
  const contentStart = section.indexOf(LINE_FEED, start) + 1 || section.length;
  const usesCr = section[headStart - 2] === CARRIAGE_RETURN && section.at(-1) === CARRIAGE_RETURN;
  const bytes = section.subarray(contentStart, usesCr ? -1 : undefined);
  const isEncoded = headers.get("content-transfer-encoding")?.toLowerCase() === "base64";
  return { headers, bytes: isEncoded ? Buffer.from(bytes.toString("latin1"), "base64") : bytes };
}

function headersOf(head: string): Map<string, string> {
  const headers = new Map<string, string>();
  for (const line of head.replace(/\r?\n[ \t]/g, " ").split("\n")) {
    const colon = line.indexOf(":");
    if (colon > 0) headers.set(line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim());
  }
  return headers;
}

/**
 * The parameters of a part's Content-Disposition, by name in lower case. MarkLogic's clients leave slashes
 * unquoted and backslashes unescaped, and encode `filename*` as a form's field.
 */
export function dispositionOf({ headers }: Part): Map<string, string> {
  const parameters = new Map<string, string>();
  const pattern = /;\s*([\w-]+)(\*?)\s*=\s*(?:"(.*?)"\s*(?=;|$)|([^;]*))/gs;
  for (const [, name, star, quoted, bare] of (headers.get("content-disposition") ?? "").matchAll(pattern)) {
    const key = name.toLowerCase();
    const value = (quoted as string | undefined)?.replaceAll('\\"', '"') ?? bare.trim();
    if (star) parameters.set(key, decodeExtended(value));
    else if (!parameters.has(key)) parameters.set(key, value);
  }
  return parameters;
}

function decodeExtended(value: string): string {
  try {
    return decodeURIComponent(value.replace(/^utf-8'[^']*'/i, "").replaceAll("+", " "));
  } catch {
    throw malformed(`The Content-Disposition of a part has ${value}, which is not encoded UTF-8`);
  }
}

function malformed(message: string): CoppiceError {
  return new CoppiceError("XDMP-MULTIPART", message);
}
