import { createRequire } from "node:module";
import type * as Fflate from "fflate";
import { checkDocumentSize } from "../../formats/limits.ts";
import { CoppiceError } from "../../model/errors.ts";

export const fflate = (): typeof Fflate => createRequire(import.meta.url)("fflate") as typeof Fflate;

export function zipEntries(zip: Uint8Array): Fflate.UnzipFileInfo[] {
  const entries: Fflate.UnzipFileInfo[] = [];
  unzip(zip, (entry) => (entries.push(entry), false));
  return entries;
}

/** The wanted files by name. Together they may be as large as one document. */
export function unzip(
  zip: Uint8Array,
  isWanted: (entry: Fflate.UnzipFileInfo) => boolean,
): Map<string, Uint8Array> {
  let size = 0;
  const filter = (entry: Fflate.UnzipFileInfo): boolean =>
    isWanted(entry) && (checkDocumentSize((size += entry.originalSize)), true);
  return new Map(Object.entries(unpacking("zip", () => fflate().unzipSync(zip, { filter }))));
}

export function unpacking<Result>(format: string, unpack: () => Result): Result {
  try {
    return unpack();
  } catch (error) {
    if (error instanceof CoppiceError) throw error;
    throw new CoppiceError(
      "XDMP-INVZIP",
      `The binary cannot be read as ${format}: ${(error as Error).message}`,
    );
  }
}
