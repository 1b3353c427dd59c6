import { closeSync, openSync, readSync, statSync } from "node:fs";
import { checkDocumentSize } from "../../../formats/limits.ts";
import { mediaTypeOf, parameterOf } from "../../../formats/media-types.ts";
import { type Part, readParts } from "../../../formats/multipart-reader.ts";
import { readSource } from "../../../formats/read-source.ts";
import { CoppiceError } from "../../../model/errors.ts";

const CHUNK_BYTES = 1024 * 1024;

/** A request's body. The server leaves a large one in a file, which each run of the operation reads anew. */
export interface Body {
  /** Empty if the request has no Content-Type. */
  readonly type: string;
  readonly data: Uint8Array | { readonly file: string };
}

export interface Entity {
  readonly type: string;
  readonly bytes: Uint8Array;
}

export function wholeBody({ type, data }: Body): Entity {
  if (!("file" in data)) return { type, bytes: data };
  checkDocumentSize(statSync(data.file).size);
  return { type, bytes: readSource(data.file) };
}

export function isMultipart({ type }: Pick<Body, "type">): boolean {
  return mediaTypeOf(type).startsWith("multipart/");
}

export function partsOf({ type, data }: Body): Iterable<Part> {
  const boundary = parameterOf(type, "boundary");
  if (boundary) return readParts("file" in data ? chunksOf(data.file) : [data], boundary);
  throw new CoppiceError("XDMP-MULTIPART", "The Content-Type of a multipart body must name its boundary");
}

export function entityOf({ headers, bytes }: Part): Entity {
  return { type: headers.get("content-type") ?? "", bytes };
}

function* chunksOf(file: string): Generator<Uint8Array> {
  const descriptor = openSync(file, "r");
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
