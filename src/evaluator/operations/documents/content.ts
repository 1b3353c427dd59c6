// A document's content, from the bytes of a request and into those of a response.
import type { Configuration } from "../../../database/config/configuration.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { formatOfContentType, mediaTypeOf, parameterOf } from "../../../formats/media-types.ts";
import { type Format, mimetypeOf } from "../../../formats/mimetypes.ts";
import { formatOf } from "../../../formats/node-format.ts";
import { parseDocument, parseInto } from "../../../formats/parse.ts";
import { nodeBytes } from "../../../formats/serialize/node.ts";
import type { TreeBuilder } from "../../../model/nodes/builder.ts";
import { XNode } from "../../../model/nodes/node.ts";
import type { ResponseWriter } from "../../results/response.ts";
import type { Entity } from "./body.ts";

export interface Content {
  readonly node: XNode;
  /** A media type. */
  readonly type: string;
  readonly uri?: string;
  readonly isJsonString?: boolean;
}

export interface ParseSettings {
  readonly uri?: string;
  /** For when neither the URI nor the type tells. */
  readonly format?: Format;
  readonly repair?: boolean;
  /** By default the document gets a table of its own. */
  readonly builder?: TreeBuilder;
}

export const TYPES: Readonly<Record<Format, string>> = {
  xml: "application/xml",
  json: "application/json",
  text: "text/plain",
  binary: "application/x-unknown-content-type",
};

const SOURCE_TYPES = /^application\/(xquery|sparql-(query|update))$/;
const XML_DECLARATION = Buffer.from('<?xml version="1.0" encoding="UTF-8"?>\n');
const SLICE_BYTES = 1024 * 1024;

/** The URI's extension decides the format, and else the content type. */
export function parseContent(
  { type, bytes }: Entity,
  { uri, format: fallback = "binary", repair, builder }: ParseSettings,
  { server }: Configuration,
): Content {
  const byUri = mimetypeOf(uri ?? "", server.mimetype);
  const given = mediaTypeOf(type);
  const byType = SOURCE_TYPES.test(given) ? "text" : formatOfContentType(given, server.mimetype);
  const format = byUri.extension.length > 0 ? byUri.format : byType === "binary" ? fallback : byType;
  const options = { uri, encoding: parameterOf(type, "charset"), repair };
  const node = builder
    ? new XNode(builder.table, parseInto(builder, bytes, format, options))
    : parseDocument(bytes, format, options);
  return { node, uri, type: given || TYPES[format] };
}

export function storedContent(
  stored: StoredDocument,
  configuration: Configuration,
  node: XNode = stored.node(),
): Content {
  const { uri } = stored;
  const { name, format } = mimetypeOf(uri, configuration.server.mimetype);
  const actual = formatOf(node);
  // A JSON document that is one string has the nodes of a text document.
  const isJsonString = format === "json" && actual === "text";
  return { node, uri, isJsonString, type: format === actual || isJsonString ? name : TYPES[actual] };
}

/** What is sent for some content. */
export interface Representation {
  readonly type: string;
  readonly format: Format;
  readonly pieces: readonly Uint8Array[];
  readonly length: number;
}

export function represent({ node, type, isJsonString }: Content): Representation {
  const bytes = isJsonString ? Buffer.from(JSON.stringify(node.stringValue())) : nodeBytes(node);
  const format = isJsonString ? "json" : formatOf(node);
  const pieces = format === "xml" ? [XML_DECLARATION, bytes] : [bytes];
  return { type, format, pieces, length: pieces.reduce((sum, { length }) => sum + length, 0) };
}

export function typeWithCharset({ type, format }: Pick<Representation, "type" | "format">): string {
  return format === "binary" || parameterOf(type, "charset") ? type : `${type}; charset=utf-8`;
}

/** In slices, so that the server holds only what its client is taking. */
export function writePieces(response: ResponseWriter, pieces: readonly (string | Uint8Array)[]): void {
  for (const piece of pieces) {
    if (typeof piece === "string") response.write(piece);
    else
      for (let at = 0; at < piece.length; at += SLICE_BYTES)
        response.write(piece.subarray(at, at + SLICE_BYTES));
  }
}
