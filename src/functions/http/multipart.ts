import { formatOfContentType, parameterOf } from "../../formats/media-types.ts";
import { readParts } from "../../formats/multipart-reader.ts";
import { multipartEnd, partHead } from "../../formats/multipart.ts";
import { parseDocument } from "../../formats/parse.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { type Header, withoutHeaders } from "../../http/messages.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { JsonArray, membersOf } from "../../model/marklogic-values.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { contentKind, type XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { CONTENT_OPTIONS, readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { readKnownOptions } from "../xdmp/options.ts";
import { isXml } from "../xdmp/quote.ts";
import { headersIn, headersOutline, objectWithHeaders, partsOf } from "./headers.ts";

/** The `javascript` of a row: XQuery gets elements, and JavaScript objects. */
export type Form = false | "only";

export const multipartFunctions = [
  decoder(false),
  decoder("only"),
  builtin({
    signature:
      "xdmp:multipart-encode($boundary as xs:string, $manifest as item(), $parts as node()*) as binary()",
    effects: ["non-deterministic"],
    doc: "Writes nodes as a multipart body. $manifest has a part element, or an object in an array, with the headers of each.",
    run: (_, boundary: string, manifest: Item, parts: readonly XNode[]) => {
      const described = manifest instanceof JsonArray ? membersOf(manifest) : partsOf(manifest, "part");
      if (described.length !== parts.length)
        throw new CoppiceError(
          "XDMP-ARG",
          `The manifest has ${described.length} parts, for ${parts.length} nodes`,
        );
      return parseDocument(encode(boundary, described.map(headersIn), parts), "binary").children()[0];
    },
  }),
];

function decoder(form: Form): Builtin {
  return builtin({
    signature:
      "xdmp:multipart-decode($boundary as xs:string, $data as node(), $options as item()?) as item()*",
    optional: 1,
    javascript: form,
    effects: ["non-deterministic"],
    doc: "Returns a manifest with the headers of each part, and then each part as a document. Options such as format apply to all.",
    run: (context, boundary: string, data: XNode, options?: Item) => {
      const given = readKnownOptions(options, CONTENT_OPTIONS);
      return decodeMultipart(context, nodeBytes(data), boundary, given, form);
    },
  });
}

export function decodeMultipart(
  context: CallContext,
  bytes: Uint8Array,
  boundary: string,
  options: ReadonlyMap<string, string>,
  form: Form,
): Sequence {
  const parts = [...readParts([bytes], boundary)];
  const documents = parts.map((part, index) => {
    const type = part.headers.get("content-type") ?? "text/plain";
    const format = formatOfContentType(type, configuredMimetypes(context));
    return readContent(
      { bytes: part.bytes, uri: `part ${index + 1}`, format, encoding: parameterOf(type, "charset") },
      options,
    );
  });
  const heads = parts.map(({ headers }) =>
    Array.from(headers, ([name, value]): Header => [capitalized(name), value]),
  );
  const manifest = form
    ? JsonArray.of(heads.map((headers) => objectWithHeaders(headers)))
    : elementOf(["manifest", heads.map((headers) => ["part", [headersOutline(headers)]])], "");
  return [manifest, ...documents];
}

function capitalized(name: string): string {
  return name.replace(/\b(id|uri)\b|\b[a-z]/g, (letters) => letters.toUpperCase());
}

function encode(boundary: string, heads: readonly Header[][], parts: readonly XNode[]): Buffer {
  if (!/^[ -~]{1,70}$/.test(boundary))
    throw new CoppiceError("XDMP-ARG", "A boundary is 1 to 70 characters of ASCII");
  const framing = { boundary, newline: "\r\n" } as const;
  const pieces = parts.flatMap((node, index) => {
    const bytes = nodeBytes(node);
    if (bytes.includes(`--${boundary}`))
      throw new CoppiceError("XDMP-ARG", `Part ${index + 1} holds the boundary`);
    const given = withoutHeaders(heads[index], "content-length");
    const isTyped = withoutHeaders(given, "content-type").length < given.length;
    const headers = { ...(!isTyped && { "Content-Type": typeOf(node) }), ...Object.fromEntries(given) };
    return [Buffer.from(partHead(framing, { ...headers, "Content-Length": String(bytes.length) })), bytes];
  });
  return Buffer.concat([...pieces, Buffer.from(multipartEnd(framing))]).subarray(framing.newline.length);
}

function typeOf(node: XNode): string {
  const kind = contentKind(node);
  if (kind >= BINARY) return kind === BINARY ? "application/octet-stream" : "application/json";
  return isXml(node) ? "application/xml" : "text/plain";
}
