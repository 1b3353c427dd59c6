import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { MAX_COPIED_BYTES } from "./cursor.ts";

/** A file's bytes, for a parser. A zero follows those of a large one, so the parser needs no copy. */
export function readSource(file: string | number): Buffer {
  const descriptor = typeof file === "number" ? file : openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    if (size <= MAX_COPIED_BYTES) return readFileSync(descriptor);
    const bytes = Buffer.alloc(size + 1);
    let length = 0;
    for (let count = 1; count > 0; length += count)
      count = readSync(descriptor, bytes, length, size - length, length);
    return bytes.subarray(0, length);
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}
