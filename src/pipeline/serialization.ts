import { isUtf8Label } from "../formats/encoding.ts";
import { parseParameter, type SerializationParameters } from "../formats/serialize/parameters.ts";
import { serialize } from "../formats/serialize/serialize.ts";
import { CoppiceError } from "../model/errors.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { Value } from "./model.ts";

export const SERIALIZATION_OPTIONS = [
  "byte-order-mark",
  "cdata-section-elements",
  "doctype-public",
  "doctype-system",
  "encoding",
  "escape-uri-attributes",
  "include-content-type",
  "indent",
  "media-type",
  "method",
  "normalization-form",
  "omit-xml-declaration",
  "standalone",
  "undeclare-prefixes",
  "version",
];

export function serializationFrom(valueOf: (option: string) => Value | undefined): SerializationParameters {
  const parameters: SerializationParameters = { escapeUriAttributes: false };
  for (const name of SERIALIZATION_OPTIONS) {
    const value = valueOf(name);
    if (value === undefined) continue;
    Object.assign(
      parameters,
      withSerializationCode(() => parseParameter(name, value.text, (prefix) => value.namespaces.get(prefix))),
    );
  }
  return parameters;
}

export function serializeToText(nodes: readonly XNode[], parameters: SerializationParameters): string {
  return withSerializationCode(() => serialize(nodes, parameters));
}

export function serializeToBytes(nodes: readonly XNode[], parameters: SerializationParameters): Buffer {
  return encodeText(serializeToText(nodes, parameters), parameters.encoding, parameters.byteOrderMark);
}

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
  throw new CoppiceError("XD0020", `The text cannot be written in the encoding ${encoding}`);
}

function withSerializationCode<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof CoppiceError ? new CoppiceError("XD0020", cause.message, { cause }) : cause;
  }
}
