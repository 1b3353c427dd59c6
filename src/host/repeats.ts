import { CoppiceError } from "../model/errors.ts";
import type { LogEntry } from "./requests.ts";

/** Each rerun holds more locks, so only a transaction that spoils its own reads, through its tasks, gets this far. */
const MAX_RERUNS = 100;
/** A rerun after an eval has committed makes that commit again. */
const MAX_RERUNS_AFTER_EFFECTS = 5;

/** Keeps one transaction from running again for ever. */
export class Repeats {
  private readonly log: (entry: LogEntry) => void;
  private reruns = 0;
  private afterEffects = 0;

  constructor(log: (entry: LogEntry) => void) {
    this.log = log;
  }

  /** Counts one more rerun, or returns the error that must end the transaction instead. */
  add(hadEffects: boolean): CoppiceError | undefined {
    if (++this.reruns > MAX_RERUNS) {
      const message = `An update met a conflict ${this.reruns} times. It may be waiting for tasks that change what it has read`;
      return new CoppiceError("XDMP-DEADLOCK", message);
    }
    if (!hadEffects) return undefined;
    const cause = "An update met a conflict after an HTTP request or the commit of an eval";
    if (++this.afterEffects <= MAX_RERUNS_AFTER_EFFECTS) {
      this.log({ level: "warning", message: `${cause}. It runs again, and repeats that` });
      return undefined;
    }
    return new CoppiceError(
      "XDMP-DEADLOCK",
      `${cause}, ${this.afterEffects} times over. Call xdmp:lock-for-update before that, or make the caller a query`,
    );
  }
}
