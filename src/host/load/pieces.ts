import { statSync } from "node:fs";
import { extensionOf, formatOfUri } from "../../formats/mimetypes.ts";
import type { ElementTest } from "../../formats/split/elements.ts";
import { type Files, isGzipped, type Piece, unpackedName } from "./batch.ts";
import type { LoadFailure } from "./report.ts";

/** Asking for a file's size costs as much as loading this many bytes, so smaller files are only sampled. */
const BYTES_PER_SAMPLE = 64 * 1024;
const MAX_FILES_PER_SAMPLE = 1000;
const TYPICAL_COMPRESSION = 8;

export interface UnpackOptions {
  readonly split: { readonly name: string; readonly test: ElementTest } | undefined;
  readonly encoding: string | undefined;
  /** What all URIs are to start with. */
  readonly uriFolder: string;
  readonly onFailure: (failure: LoadFailure) => void;
}

/** A piece small enough for any batch, unless it is a single document. */
export interface SizedPiece {
  readonly piece: Piece;
  readonly bytes: number;
  readonly documents: number;
  /** How many of the files found it accounts for. Part of a file counts as a fraction. */
  readonly files: number;
}

/** What the file holds, if that is many documents. */
export function containerKind(name: string, { split }: UnpackOptions): "zip" | "json" | "xml" | undefined {
  const unpacked = unpackedName(name);
  const extension = extensionOf(unpacked);
  if (extension === "jsonl" || extension === "ndjson") return "json";
  if (extension === "zip") return isGzipped(name) ? undefined : "zip";
  return split !== undefined && formatOfUri(unpacked) === "xml" ? "xml" : undefined;
}

export function* sizedFiles(files: Files): Generator<SizedPiece> {
  for (let start = 0; start < files.names.length;) {
    const size = guessedSize(files.folder + files.names[start]);
    const count = Math.min(MAX_FILES_PER_SAMPLE, Math.ceil(BYTES_PER_SAMPLE / (size + 1)));
    const names = files.names.slice(start, (start += count));
    yield {
      piece: { ...files, names },
      bytes: size * names.length,
      documents: names.length,
      files: names.length,
    };
  }
}

function guessedSize(path: string): number {
  try {
    return statSync(path).size * (isGzipped(path) ? TYPICAL_COMPRESSION : 1);
  } catch {
    // The evaluator that tries to read it reports why.
    return 0;
  }
}
