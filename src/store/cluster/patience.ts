import { setTimeout as delay } from "node:timers/promises";
import { CoppiceError } from "../../model/errors.ts";

/** How long a service may be away, as for a restart, before requests fail. */
export const PATIENCE_MILLISECONDS = 60_000;
const FIRST_PAUSE_MILLISECONDS = 20;
const MAX_PAUSE_MILLISECONDS = 500;

export interface Service {
  readonly name: string;
  /** Whether the same call may succeed later. */
  isPassing(error: Error): boolean;
}

/** Repeats calls to a service that is away. */
export class Patience {
  /** A change also holds for the calls that are waiting. */
  milliseconds = 0;
  private readonly signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  /** The call must be safe to repeat. Raises COPPICE-UNAVAILABLE, or the signal's reason. */
  async persist<Value>(service: Service, call: () => Promise<Value>): Promise<Value> {
    let failedAt: number | undefined;
    for (let pause = FIRST_PAUSE_MILLISECONDS; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLISECONDS)) {
      this.signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        if (error instanceof CoppiceError) throw error;
        failedAt ??= performance.now();
        if (!service.isPassing(error as Error) || performance.now() >= failedAt + this.milliseconds)
          throw new CoppiceError(
            "COPPICE-UNAVAILABLE",
            `Could not use ${service.name}: ${reasonOf(error as Error)}`,
          );
      }
      await delay(pause);
    }
  }
}

function reasonOf(error: Error): string {
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? reasonOf(inner) : error.message;
}
