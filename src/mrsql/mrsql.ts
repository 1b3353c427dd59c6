import type { Job } from "./job.ts";
import type { MrsqlOptions } from "./library.ts";

/**
 * Runs a map/reduce job, or the one in a file, and resolves to its output. With `into`, that is the
 * counts of documents stored.
 *
 * @example
 * const totals = await mrsql({
 *   driver: "postgres://clerk@localhost/shop",
 *   query: "select city, total from orders",
 *   map: (row, emit) => emit(row.city, row.total),
 *   reduce: (city, totals) => totals.reduce((sum, total) => sum + total),
 * });
 */
export async function mrsql<Output = unknown>(
  job: Job | string,
  options: MrsqlOptions = {},
): Promise<Output> {
  const { runJob } = await import("./library.ts");
  return runJob(job, options) as Promise<Output>;
}
