import { CoppiceError } from "../model/errors.ts";
import { type ErrorReport, fromReport } from "../pool/error-report.ts";
import type { StatementInput, StatementResult } from "./requests.ts";
import type { Session, SubmitOptions } from "./session.ts";

export interface KeptInput {
  readonly id?: string;
  readonly update: boolean;
  /** What a query reads. By default the latest. */
  readonly timestamp?: number;
}

export interface KeptResult {
  readonly commits: boolean;
  /** That of the statement which ended the transaction, if one did. */
  readonly last?: StatementResult;
}

export type KeptStep = StatementInput | "commit" | "rollback";

export interface KeptAnswer {
  readonly result?: StatementResult;
  readonly error?: ErrorReport;
}

type StepOptions = Pick<SubmitOptions, "output" | "signal">;

interface Turn {
  readonly step: KeptStep;
  readonly options: StepOptions;
  readonly resolve: (result: StatementResult) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * A transaction that stays open from one of a client's requests to the next. To the host it is one long
 * request, so it holds an evaluator, and its locks end with it. Its time limit covers all of it.
 */
export class KeptTransaction {
  /** Resolves when it has committed, rolled back or failed. */
  readonly ended: Promise<void>;
  isOpen = true;
  private readonly stopping = new AbortController();
  private readonly turns: Turn[] = [];
  private current: Turn | undefined;
  private wake: (() => void) | undefined;
  private hasBegun = false;
  private failure: unknown;

  constructor(session: Session, input: KeptInput, options: SubmitOptions) {
    const running = session.submit("transaction", input, {
      ...options,
      signal: this.stopping.signal,
      output: async (chunk) => (await this.current?.options.output?.(chunk)) ?? false,
      nextStep: (answer) => this.nextStep(answer),
    });
    this.ended = running.then(
      ({ last = {} }) => this.end(() => this.current?.resolve({ ...last, hasEnded: true })),
      (error: unknown) => this.end(() => this.current?.reject(error), error),
    );
  }

  /** Statements run in the order of these calls. Cancelling one rolls the whole transaction back. */
  async run(step: KeptStep, options: StepOptions = {}): Promise<StatementResult> {
    if (!this.isOpen) throw this.failure;
    const stop = (): void => this.stop(options.signal?.reason);
    options.signal?.addEventListener("abort", stop);
    try {
      return await new Promise((resolve, reject) => {
        this.turns.push({ step, options, resolve, reject });
        this.wake?.();
      });
    } finally {
      options.signal?.removeEventListener("abort", stop);
    }
  }

  /** Rolls back at once, even while a statement runs. */
  stop(reason: unknown): void {
    this.stopping.abort(reason);
  }

  private async nextStep(answer: KeptAnswer | undefined): Promise<KeptStep> {
    // The host runs a request again after a conflict or a change of owner, but the statements so far are gone.
    if (answer === undefined && this.hasBegun) this.stop(lostError());
    if (answer?.error) this.current?.reject(fromReport(answer.error));
    else if (answer?.result) this.current?.resolve(answer.result);
    if (answer) this.current = undefined;
    while (this.isOpen && (this.turns.length === 0 || this.stopping.signal.aborted))
      await new Promise<void>((resolve) => (this.wake = resolve));
    this.current = this.turns.shift();
    this.hasBegun = true;
    return this.current?.step ?? "rollback";
  }

  private end(settle: () => void, failure: unknown = endedError()): void {
    this.isOpen = false;
    this.failure = failure;
    settle();
    for (const turn of this.turns.splice(0)) turn.reject(failure);
    this.wake?.();
  }
}

function lostError(): CoppiceError {
  const message =
    "The transaction was rolled back, because the configuration or the folder's owner changed. It can be tried again";
  return new CoppiceError("XDMP-TXNLOST", message, { retryable: true });
}

function endedError(): CoppiceError {
  return new CoppiceError("XDMP-NOTXN", "The transaction has ended");
}
