import { encodeText } from "../formats/encode-text.ts";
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
  return textToBytes(serializeToText(nodes, parameters), parameters.encoding, parameters.byteOrderMark);
}

export function textToBytes(text: string, encoding?: string, byteOrderMark?: boolean): Buffer {
  return withSerializationCode(() => encodeText(text, encoding, byteOrderMark));
}

function withSerializationCode<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof CoppiceError ? new CoppiceError("XD0020", cause.message, { cause }) : cause;
  }
}
