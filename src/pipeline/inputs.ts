// The documents that a caller gives to a pipeline.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { toUtf8 } from "../formats/encoding.ts";
import { checkDocumentSize } from "../formats/limits.ts";
import { parseDocument } from "../formats/parse.ts";
import { readSource } from "../formats/read-source.ts";
import { xmlEncoding } from "../formats/xml/declaration.ts";
import { withBaseUri } from "../model/nodes/build.ts";
import type { InputDocument } from "../host/pipeline-requests.ts";
import { CoppiceError } from "../model/errors.ts";
import type { XNode } from "../model/nodes/node.ts";

const TAG_END = 0x3e;

/** The file is not well-formed, but would be if more were written to it. */
export class EndsEarly extends CoppiceError {}

/** `baseUri` is for a document that is in no file. */
export function readInput(input: InputDocument, baseUri: string): XNode {
  if (!("file" in input)) return withBaseUri(parseDocument(input.content, "xml"), baseUri);
  const { file } = input;
  checkDocumentSize(statSync(file).size);
  const bytes = readSource(file);
  try {
    return withBaseUri(parseDocument(bytes, "xml", { uri: file }), pathToFileURL(file).href);
  } catch (error) {
    if (!(error instanceof CoppiceError) || !endsEarly(bytes)) throw error;
    throw new EndsEarly(error.code, bytes.length === 0 ? "The file is empty" : error.message, {
      location: error.location,
    });
  }
}

/** A cut inside a name or a character looks like another mistake, so only what precedes the last ">" is judged. */
function endsEarly(bytes: Uint8Array): boolean {
  try {
    const text = Buffer.from(toUtf8(bytes, xmlEncoding(bytes, {})));
    const end = text.lastIndexOf(TAG_END) + 1;
    if (end === 0) return bytes.length < 4 || /^\s*(<|$)/.test(text.toString());
    parseDocument(text.subarray(0, end), "xml", { encoding: "UTF-8" });
    return false;
  } catch (error) {
    return !bytes.includes(TAG_END) || (error as CoppiceError).code === "XDMP-DOCUNEOF";
  }
}
