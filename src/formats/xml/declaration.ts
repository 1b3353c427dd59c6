import { isXmlSpace } from "../../model/characters.ts";
import { CoppiceError } from "../../model/errors.ts";
import { GREATER_THAN, LESS_THAN, QUESTION_MARK } from "../ascii.ts";
import {
  asBuffer,
  encodingOfByteOrderMark,
  isUtf8Label,
  type ParseOptions,
  toUtf8,
  UTF8,
} from "../encoding.ts";
import type { Scanner } from "./scanner.ts";

/** An encoding is looked for in this much of the start of a document. */
export const HEAD_BYTES = 1024;

const SPACE = "[ \\t\\r\\n]";
const pseudoAttribute = (name: string, value: string): string =>
  `(?:${SPACE}+${name}${SPACE}*=${SPACE}*(?:"(?:${value})"|'(?:${value})'))`;
const VERSION = pseudoAttribute("version", "1\\.\\d+");
const ENCODING = pseudoAttribute("encoding", "[A-Za-z][\\w.-]*");
const STANDALONE = pseudoAttribute("standalone", "yes|no");
const XML_DECLARATION = new RegExp(`^<\\?xml${VERSION}${ENCODING}?${STANDALONE}?${SPACE}*\\?>$`);
const TEXT_DECLARATION = new RegExp(`^<\\?xml${VERSION}?${ENCODING}${SPACE}*\\?>$`);

/** The encoding of an XML document that starts with these bytes. */
export function xmlEncoding(head: Uint8Array, options: ParseOptions): string {
  const marked = encodingOfByteOrderMark(head);
  if (options.encoding !== undefined) return marked ?? options.encoding;
  const evident = marked ?? unmarkedUtf16(head);
  const declared = declaredEncoding(
    evident === undefined ? head : toUtf8(head.subarray(0, HEAD_BYTES), evident),
  );
  if (declared === undefined) return evident ?? UTF8;
  const family = encodingFamily(declared);
  if (evident === undefined ? family !== "UTF-16" : family === encodingFamily(evident))
    return evident ?? family;
  const message = `The document declares ${declared}, but is saved as ${evident ?? "8-bit text"}; correct the declaration, or name the encoding`;
  throw new CoppiceError("XDMP-ENCODING", message, { location: { uri: options.uri, line: 1, column: 1 } });
}

/** Reads the XML declaration, if there is one, and returns whether it says that the document stands alone. */
export function readXmlDeclaration(scanner: Scanner): boolean {
  return readDeclaration(scanner, XML_DECLARATION).includes("yes");
}

/** Reads the declaration that a fragment may start with. */
export function readTextDeclaration(scanner: Scanner): void {
  readDeclaration(scanner, TEXT_DECLARATION);
}

function readDeclaration(scanner: Scanner, grammar: RegExp): string {
  if (!scanner.lookingAt("<?xml") || !isXmlSpace(scanner.bytes[5])) return "";
  const text = firstTag(scanner.bytes);
  if (text.length > scanner.end || !grammar.test(text)) {
    throw scanner.error(
      "XDMP-DOCXMLDECL",
      'The XML declaration should look like <?xml version="1.0" encoding="UTF-8"?>',
    );
  }
  scanner.position = text.length;
  return text;
}

function firstTag(bytes: Uint8Array): string {
  return asBuffer(bytes).toString("latin1", 0, bytes.indexOf(GREATER_THAN) + 1);
}

function declaredEncoding(head: Uint8Array): string | undefined {
  if (head.length < 2 || head[1] !== QUESTION_MARK) return undefined;
  return /^<\?xml\s[^]*?encoding\s*=\s*["']([A-Za-z][\w.-]*)["']/.exec(firstTag(head))?.[1];
}

function unmarkedUtf16(head: Uint8Array): string | undefined {
  if (head.length < 2) return undefined;
  if (head[0] === LESS_THAN && head[1] === 0) return "UTF-16LE";
  return head[0] === 0 && head[1] === LESS_THAN ? "UTF-16BE" : undefined;
}

function encodingFamily(encoding: string): string {
  if (isUtf8Label(encoding)) return UTF8;
  return /^(utf-?16|(iso-10646-)?ucs-2|unicode)/i.test(encoding) ? "UTF-16" : encoding;
}
