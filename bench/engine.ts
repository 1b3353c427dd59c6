import path from "node:path";
import type { Command } from "./measure.ts";

/** How one product is asked to do each kind of work. */
export interface Engine {
  readonly name: string;
  /** Holds its database. */
  readonly folder: string;
  /** Adds the indexes of a file of database properties. Absent where it indexes every value anyway. */
  configure?(file: string): Command;
  load(input: string, splitAt?: string): Command;
  /** Builds the full-text index, if loading does not. */
  indexWords?(): Command;
  /** Evaluates a query whose default collection is the database. */
  search(query: string): Command;
  /** Gives each nice kid a random toy, 1,000 kids to a transaction, in that language if it has both. */
  giveToys(niceKids: number, extension: "xqy" | "sjs"): Command;
  /** Evaluates 1+1, if `plain` then without any tuning. */
  start(plain: boolean): Command;
}

export const QUERIES = path.join(import.meta.dirname, "queries");
export const BATCH_SIZE = 1000;
