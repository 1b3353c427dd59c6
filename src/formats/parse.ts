import { CoppiceError } from "../model/errors.ts";
import { TreeBuilder } from "../model/nodes/builder.ts";
import { BINARY, DOCUMENT } from "../model/nodes/kinds.ts";
import { XNode } from "../model/nodes/node.ts";
import type { Source } from "./cursor.ts";
import { type ParseOptions, textEncoding, toUtf8, UTF8, validUtf8 } from "./encoding.ts";
import { JsonParser } from "./json/parser.ts";
import type { Format } from "./mimetypes.ts";
import { xmlEncoding } from "./xml/declaration.ts";
import { XmlParser } from "./xml/parser.ts";

export type { ParseOptions };

const NO_OPTIONS: ParseOptions = {};
const TYPICAL_BYTES_PER_ROW = 24;

// A parse never waits and calls nothing back, so one parser of each kind serves the process.
let xmlParser: XmlParser | undefined;
let jsonParser: JsonParser | undefined;

/** Appends a document node, and returns its row. A failure leaves the builder as it was. */
export function parseInto(
  builder: TreeBuilder,
  input: Uint8Array | string,
  format: Format,
  options: ParseOptions = NO_OPTIONS,
): number {
  builder.reserve(likelyRows(input, format), 0);
  const root = builder.open(DOCUMENT);
  try {
    if (typeof input !== "string") addContent(builder, input, format, options);
    else
      addContent(builder, encodeString(input), format, {
        uri: options.uri,
        repair: options.repair,
        encoding: UTF8,
      });
  } catch (error) {
    builder.truncate(root);
    throw error;
  }
  return builder.close();
}

/** A document node in a table of its own. */
export function parseDocument(input: Uint8Array | string, format: Format, options?: ParseOptions): XNode {
  const builder = new TreeBuilder(likelyRows(input, format), input.length);
  return new XNode(builder.table, parseInto(builder, input, format, options));
}

/** A document node whose children are any mix of text, elements, comments and processing instructions. */
export function parseXmlFragment(text: string, options: ParseOptions = NO_OPTIONS): XNode {
  const builder = new TreeBuilder();
  builder.open(DOCUMENT);
  (xmlParser ??= new XmlParser()).parseFragment(builder, encodeString(text), sourceOf(options, UTF8));
  return new XNode(builder.table, builder.close());
}

function likelyRows({ length }: Uint8Array | string, format: Format): number {
  return format === "text" || format === "binary" ? 2 : 8 + Math.ceil(length / TYPICAL_BYTES_PER_ROW);
}

function addContent(builder: TreeBuilder, input: Uint8Array, format: Format, options: ParseOptions): void {
  if (format === "xml") {
    const encoding = xmlEncoding(input, options);
    (xmlParser ??= new XmlParser()).parse(builder, toUtf8(input, encoding), sourceOf(options, encoding));
  } else if (format === "json") {
    const encoding = textEncoding(input, options);
    (jsonParser ??= new JsonParser()).parse(builder, toUtf8(input, encoding), sourceOf(options, encoding));
  } else if (format === "text") {
    const bytes = validUtf8(input, options);
    builder.textBytes(bytes, 0, bytes.length);
  } else {
    builder.add(BINARY);
    builder.appendBytes(input, 0, input.length);
  }
}

function sourceOf({ uri, readEntity, repair }: ParseOptions, encoding: string): Source {
  return { start: { uri, line: 1, column: 1 }, encoding, readEntity, repair };
}

function encodeString(text: string): Buffer {
  // Buffer.from would turn it into U+FFFD.
  const half = /\p{Surrogate}/u.exec(text);
  if (half === null) return Buffer.from(text);
  throw new CoppiceError("XDMP-DOCUTF8SEQ", `The text has half of a surrogate pair at offset ${half.index}`);
}
