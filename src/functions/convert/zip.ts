import { isUtf8 } from "node:buffer";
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
    isWanted({ ...entry, name: nameOf(entry.name) }) &&
    (checkDocumentSize((size += entry.originalSize)), true);
  const files = unpacking("zip", () => fflate().unzipSync(zip, { filter }));
  return new Map(Object.entries(files).map(([name, bytes]) => [nameOf(name), bytes]));
}

/** macOS writes names decomposed, and in UTF-8 without the flag that says so. fflate then reads them as Latin-1. */
function nameOf(given: string): string {
  const bytes = Buffer.from(given, "latin1");
  return bytes.toString("latin1") === given && isUtf8(bytes) ? bytes.toString().normalize() : given;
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
