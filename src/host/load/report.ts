import { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError } from "../../pool/error-report.ts";

/** The code of a document that would have replaced a different one. */
export const REFUSED = "COPPICE-EXISTS";

/** So that a flood of one sort hides none of the other, this holds for refusals and for the rest apart. */
const MAX_FAILURES_LISTED = 1000;

export interface LoadFailure {
  /** Absolute. For a file in an archive, the archive's path and then the entry's. */
  readonly file: string;
  readonly uri?: string;
  readonly line?: number;
  readonly column?: number;
  readonly code: string;
  readonly message: string;
}

export interface LoadReport {
  created: number;
  /** Already stored with the same content. */
  unchanged: number;
  replaced: number;
  /** Left as they were stored, because of `skipExisting`. */
  skipped: number;
  failed: number;
  /** Those of the failed that would have replaced different content. */
  refused: number;
  /** Those of the created and replaced that were stored as binary. */
  binary: number;
  /** At most 1,000 refusals and 1,000 others. */
  readonly failures: LoadFailure[];
}

const COUNTS = ["created", "unchanged", "replaced", "skipped", "failed", "refused", "binary"] as const;

export function emptyReport(): LoadReport {
  return {
    created: 0,
    unchanged: 0,
    replaced: 0,
    skipped: 0,
    failed: 0,
    refused: 0,
    binary: 0,
    failures: [],
  };
}

export function failureOf(error: unknown, file: string, uri?: string): LoadFailure {
  const { code, message, location } = asCoppiceError(error);
  return { file, uri, line: location?.line, column: location?.column, code, message };
}

export function addFailure(report: LoadReport, failure: LoadFailure): void {
  const earlier = failure.code === REFUSED ? report.refused++ : report.failed - report.refused;
  report.failed++;
  if (earlier < MAX_FAILURES_LISTED) report.failures.push(failure);
}

export function addReport(total: LoadReport, part: LoadReport): void {
  const sums = COUNTS.map((count) => [count, total[count] + part[count]] as const);
  for (const failure of part.failures) addFailure(total, failure);
  for (const [count, sum] of sums) total[count] = sum;
}

export function documentCount({ created, unchanged, replaced, skipped, failed }: LoadReport): number {
  return created + unchanged + replaced + skipped + failed;
}

/** For what zlib and the zip reader throw. */
export function unpackError(error: unknown): unknown {
  if (!(error instanceof Error) || "syscall" in error) return error;
  return new CoppiceError("COPPICE-UNPACK", `The file cannot be unpacked: ${error.message}`, {
    cause: error,
  });
}
