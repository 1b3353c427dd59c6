import { CoppiceError } from "../model/errors.ts";
import type { LogEntry } from "./requests.ts";

const MAX_REPEATS = 5;

/** Counts the reruns of a transaction whose evals had committed, since each rerun commits those again. */
export class Repeats {
  private readonly log: (entry: LogEntry) => void;
  private count = 0;

  constructor(log: (entry: LogEntry) => void) {
    this.log = log;
  }

  /** Warns of one more, or returns the error that must end the transaction instead. */
  add(): CoppiceError | undefined {
    const cause = "An update met a conflict after an eval that it called had committed";
    if (++this.count <= MAX_REPEATS) {
      this.log({ level: "warning", message: `${cause}. It runs again, and so does the eval` });
      return undefined;
    }
    return new CoppiceError(
      "XDMP-DEADLOCK",
      `${cause}, ${this.count} times over. Call xdmp:lock-for-update before the eval, or make the caller a query`,
    );
  }
}
