import { CoppiceError } from "../model/errors.ts";

/** How deep elements, or JSON objects and arrays, may nest. */
export const MAX_DEPTH = 10_000;

/** The size of one document's source, once unpacked. */
export const MAX_DOCUMENT_BYTES = 512 * 2 ** 20;

/** Entities and attribute defaults may add this many bytes, and so many more for each byte of the document. */
export const EXPANSION_ALLOWANCE = 8_000_000;
export const EXPANSION_RATIO = 10;

export const MAX_ENTITY_DEPTH = 64;

export function checkDocumentSize(bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) throw documentTooLarge();
}

export function documentTooLarge(): CoppiceError {
  const limit = `${MAX_DOCUMENT_BYTES / 2 ** 20} MB`;
  return new CoppiceError(
    "XDMP-FRAGTOOLARGE",
    `A document can be at most ${limit}; split it into smaller ones`,
  );
}
