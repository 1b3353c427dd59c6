// What the host and the evaluators say to each other during a load.
import type { ImportPolicy } from "../../database/import.ts";
import type { Metadata } from "../../database/metadata.ts";
import type { ExportedFormat } from "./export-format.ts";
import type { LoadReport } from "./report.ts";

/** A batch is full at either of these. */
export const BATCH_BYTES = 16 * 2 ** 20;
export const BATCH_DOCUMENTS = 30_000;

/** A folder that has this file is an export, and is read only through it. */
export const EXPORT_LIST = "coppice-export.jsonl";

/** Files that are one document each. The evaluator reads them. */
export interface Files {
  readonly kind: "files";
  /** Absolute. Both folders end in a separator. */
  readonly folder: string;
  readonly uriFolder: string;
  readonly names: readonly string[];
}

/** A file from an archive. */
export interface Entry {
  readonly kind: "entry";
  readonly file: string;
  readonly uri: string;
  readonly bytes: Uint8Array;
}

/** Successive documents cut from one file. */
export interface Records {
  readonly kind: "records";
  readonly file: string;
  readonly uriFolder: string;
  readonly format: "xml" | "json";
  readonly firstNumber: number;
  /** Their UTF-8, end to end. */
  readonly bytes: Uint8Array;
  readonly lengths: Int32Array;
  readonly lines: Float64Array;
}

/** A document of an export or of mlcp's archive, which says what it is. */
export interface Described {
  readonly kind: "described";
  readonly file: string;
  readonly uri: string;
  /** By default the URI's extension decides. */
  readonly format: ExportedFormat | undefined;
  readonly metadata: Metadata;
  /** Absent if the evaluator is to read the file. */
  readonly bytes?: Uint8Array;
  readonly size: number;
}

export type Piece = Files | Entry | Records | Described;

/** One commit. */
export interface LoadInput {
  readonly pieces: readonly Piece[];
  readonly metadata: Metadata;
  readonly policy: ImportPolicy;
  readonly encoding: string | undefined;
}

export interface LoadResult {
  readonly report: LoadReport;
  /** Left for another commit, because the files were larger than the host had guessed. */
  readonly rest: readonly Piece[];
}

/** A document that brings its own URI keeps it, unless another directory than the root is asked for. */
export function withPrefix(uriFolder: string, uri: string): string {
  return uriFolder === "/" ? uri : uriFolder + uri.replace(/^\//, "");
}

export function isGzipped(name: string): boolean {
  return /.\.gz$/i.test(name);
}

/** The name of a file's document: that of what is inside, with the accents that macOS takes apart composed. */
export function unpackedName(name: string): string {
  return (isGzipped(name) ? name.slice(0, -".gz".length) : name).normalize();
}
