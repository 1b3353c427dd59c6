// c:body and c:multipart, to bytes and back.
import { isXmlType, mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import { readParts } from "../../formats/multipart-reader.ts";
import { CoppiceError } from "../../model/errors.ts";
import { childElements } from "../../model/nodes/children.ts";
import { TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { SerializationParameters } from "../../formats/serialize/parameters.ts";
import { inBase64, isInBase64, wrapData } from "../data.ts";
import { stepName } from "../names.ts";
import { parseResource } from "../resources.ts";
import { textToBytes, serializeToBytes } from "../serialization.ts";
import { elementDocument, isWellFormed, nameOf, plainAttributes } from "../trees.ts";

/** The headers that attributes of c:body stand for. */
const BODY_HEADERS = {
  id: "Content-ID",
  description: "Content-Description",
  disposition: "Content-Disposition",
};

interface Entity {
  readonly headers: readonly (readonly [name: string, value: string])[];
  readonly bytes: Buffer;
}

export function encodeEntity(element: XNode, serialization: SerializationParameters): Entity {
  return nameOf(element).local === "multipart"
    ? encodeMultipart(element, serialization)
    : encodeBody(element, serialization);
}

function encodeBody(body: XNode, serialization: SerializationParameters): Entity {
  const type = body.attributeValue("", "content-type") ?? "application/octet-stream";
  const encoding = body.attributeValue("", "encoding");
  const headers = Object.entries(BODY_HEADERS).flatMap(([attribute, name]) => {
    const value = body.attributeValue("", attribute);
    return value === undefined ? [] : [[name, value] as const];
  });
  if (encoding !== undefined && encoding !== "base64")
    throw new CoppiceError("XC0052", `The encoding ${encoding} is not supported`);
  if (encoding)
    return { headers: [...headers, ["Content-Type", type]], bytes: Buffer.from(textOf(body), "base64") };
  const declared = parameterOf(type, "charset");
  const charset = declared ?? serialization.encoding ?? "utf-8";
  if (isXmlType(type) && !isWellFormed(body))
    throw new CoppiceError("XC0022", "An XML body must hold one element, and no text beside it");
  const bytes = isXmlType(type)
    ? serializeToBytes(
        body.children().filter(({ kind }) => kind !== TEXT),
        { ...serialization, encoding: charset },
      )
    : textToBytes(textOf(body), charset);
  return { headers: [...headers, ["Content-Type", declared ? type : `${type}; charset=${charset}`]], bytes };
}

function textOf(body: XNode): string {
  if (body.children().every(({ kind }) => kind === TEXT)) return body.stringValue();
  throw new CoppiceError("XC0028", "A body that is not XML must hold only text");
}

function encodeMultipart(multipart: XNode, serialization: SerializationParameters): Entity {
  const boundary = multipart.attributeValue("", "boundary") ?? "";
  const type = multipart.attributeValue("", "content-type") ?? "multipart/mixed";
  if (boundary === "" || boundary.startsWith("--"))
    throw new CoppiceError("XC0002", 'A boundary must be given, and cannot start with "--"');
  if (!mediaTypeOf(type).startsWith("multipart/"))
    throw new CoppiceError("XC0020", `${type} is not a multipart type`);
  const parts = childElements(multipart).flatMap((body) => {
    const part = encodeBody(body, serialization);
    const { headers, bytes } = isInBase64(body) ? keptInBase64(part) : part;
    const lines = headers.map(([name, value]) => `${name}: ${value.replace(/[\r\n]/g, " ")}\r\n`);
    return [Buffer.from(`--${boundary}\r\n${lines.join("")}\r\n`), bytes, Buffer.from("\r\n")];
  });
  return {
    headers: [["Content-Type", parameterOf(type, "boundary") ? type : `${type}; boundary="${boundary}"`]],
    bytes: Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]),
  };
}

function keptInBase64({ headers, bytes }: Entity): Entity {
  return {
    headers: [...headers, ["Content-Transfer-Encoding", "base64"]],
    bytes: Buffer.from(inBase64(bytes).trim()),
  };
}

/** A c:body or a c:multipart. */
export function decodeEntity(
  uri: string,
  headers: Headers | ReadonlyMap<string, string>,
  bytes: Buffer,
): XNode {
  const contentType = headers.get("content-type") ?? "application/octet-stream";
  const boundary = parameterOf(contentType, "boundary");
  if (mediaTypeOf(contentType).startsWith("multipart/") && boundary !== undefined) {
    const parts = [...readParts([bytes], boundary)].map((part) =>
      decodeEntity(uri, part.headers, part.bytes),
    );
    return elementDocument(
      { name: stepName("multipart"), attributes: plainAttributes({ "content-type": contentType, boundary }) },
      parts,
      uri,
    );
  }
  const described = Object.entries(BODY_HEADERS).map(
    ([attribute, name]) => [attribute, headers.get(name.toLowerCase()) ?? undefined] as const,
  );
  const attributes = plainAttributes(Object.fromEntries(described));
  const resource = { uri, bytes, contentType };
  if (!isXmlType(contentType)) return wrapData(resource, contentType, stepName("body"), attributes);
  const tag = {
    name: stepName("body"),
    attributes: [...plainAttributes({ "content-type": contentType }), ...attributes],
  };
  return elementDocument(tag, [parseResource(resource, "XC0030")], uri);
}
