// Handing a statement to an evaluator, and making a stand, cost more than a short statement does. So those
// that arrive together travel together. What cannot be done in company has had no effect, and runs alone.
import { CoppiceError } from "../model/errors.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import { fromReport } from "../pool/error-report.ts";
import { EVALUATOR_DIED } from "../pool/evaluator-process.ts";
import type { Limits } from "../pool/limits.ts";
import { CORES } from "../pool/pool.ts";
import { LITERAL } from "../xquery/literal-pattern.ts";
import { nameOf } from "../xquery/runnable.ts";
import { CONFLICT } from "./attempt.ts";
import type { SharedAnswer, StatementInput, StatementResult } from "./requests.ts";
import type { Session, SubmitOptions } from "./session.ts";

/** Only statements that agree in these share a batch. */
interface Company extends Pick<SubmitOptions, "user" | "database"> {
  readonly limits: Limits;
}

/** How many batches run at once, and how much work goes into one. */
const PACES = {
  queries: { atOnce: CORES, milliseconds: 2 },
  // Each batch is a stand to merge, so they are better few and large: one runs while another is synced.
  updates: { atOnce: 2, milliseconds: 20 },
};
const MAX_BATCH = 128;
/** A batch is one message, which has to fit in memory however small the last statements of its kind were. */
const MAX_DATA_BYTES = 256 * 1024;
/** A batch that has run for this long no longer holds up the next. */
const PATIENCE_MILLISECONDS = 25;
/** One of its statements has turned out not to be short. */
const BATCH_SECONDS = 1;
const SHORT_MILLISECONDS = 5;
const MAX_CREDIT = 64;
/** What a run adds to the credit of its kind. One in nine may be a miss: a long run, or one that had to be repeated alone. */
const EARNINGS = { inCompany: 1, alone: 1 / 8, miss: -8, spoiledBatch: -2 * MAX_CREDIT };
const MAX_KINDS = 1024;
const MAX_CODE_LENGTH = 4096;
/** After these, nothing of a batch has been committed. */
const SPOILERS = ["XDMP-EXTIME", "XDMP-MEMORY", EVALUATOR_DIED];

/** What is known of the statements that look alike. */
interface Kind {
  /** They travel together while it is above 0. */
  credit: number;
  updates: boolean;
  /** What the last one took. */
  milliseconds: number;
}

interface Waiting {
  readonly input: StatementInput;
  readonly kind: Kind;
  readonly alone: () => Promise<StatementResult>;
  readonly resolve: (result: StatementResult | Promise<StatementResult>) => void;
  readonly reject: (error: unknown) => void;
}

interface Line {
  readonly key: string;
  readonly company: Company;
  readonly pace: (typeof PACES)[keyof typeof PACES];
  readonly waiting: Waiting[];
  running: number;
  isDue: boolean;
}

export class Batcher {
  private readonly session: Session;
  private readonly kinds = new RecentlyUsed<Kind>(MAX_KINDS);
  private readonly lines = new Map<string, Line>();

  constructor(session: Session) {
    this.session = session;
  }

  /** `own` gives the options that the statement needs only if it runs alone. */
  run(input: StatementInput, company: Company, own?: () => SubmitOptions): Promise<StatementResult> {
    const kind = this.kinds.get(likenessOf(input), () => ({ credit: 0, updates: false, milliseconds: 0 }));
    const alone = async (): Promise<StatementResult> =>
      noted(kind, await this.session.submit("statement", input, { ...company, ...own?.() }), "alone");
    if (kind.credit <= 0 || isBulky(input)) return alone();
    return new Promise((resolve, reject) => {
      const line = this.lineFor(company, kind);
      line.waiting.push({ input, kind, alone, resolve, reject });
      this.schedule(line);
    });
  }

  private lineFor(company: Company, { updates }: Kind): Line {
    const { database, limits, user } = company;
    // Queries should not wait for a sync.
    const key = JSON.stringify([updates, limits.megabytes, limits.seconds, database, user]);
    const pace = updates ? PACES.updates : PACES.queries;
    const line = this.lines.get(key) ?? { key, company, pace, waiting: [], running: 0, isDue: false };
    this.lines.set(key, line);
    return line;
  }

  private schedule(line: Line): void {
    if (line.isDue || line.running >= line.pace.atOnce) return;
    line.isDue = line.waiting.length > 0;
    // By then all that has arrived has been read.
    if (line.isDue) setImmediate(() => void this.sendNext(line));
    else if (line.running === 0) this.lines.delete(line.key);
  }

  private async sendNext(line: Line): Promise<void> {
    const batch = takeBatch(line);
    line.isDue = false;
    if (batch.length === 0) return this.schedule(line);
    line.running++;
    this.schedule(line);
    let patience: NodeJS.Timeout | undefined;
    await new Promise((goOn) => {
      patience = setTimeout(goOn, PATIENCE_MILLISECONDS);
      (batch.length === 1 ? runAlone(batch[0]) : this.runTogether(batch, line.company)).then(goOn, goOn);
    });
    clearTimeout(patience);
    line.running--;
    this.schedule(line);
  }

  private async runTogether(batch: Waiting[], company: Company): Promise<void> {
    const limits = { ...company.limits, seconds: Math.min(company.limits.seconds, BATCH_SECONDS) };
    try {
      const inputs = batch.map(({ input }) => input);
      const answers = await this.session.submit("statements", inputs, {
        ...company,
        limits,
        triesOnce: true,
      });
      this.putBack(batch.splice(answers.length), company);
      batch.forEach((waiting, index) => settle(waiting, answers[index]));
    } catch (error) {
      const code = error instanceof CoppiceError ? error.code : "";
      const isSpoiled = SPOILERS.includes(code);
      for (const waiting of batch) {
        if (isSpoiled) earn(waiting.kind, "spoiledBatch");
        if (isSpoiled || code === CONFLICT) settle(waiting, undefined);
        else waiting.reject(error);
      }
    }
  }

  /** Those that a batch had no time for. */
  private putBack(unbegun: readonly Waiting[], company: Company): void {
    for (const waiting of unbegun.toReversed()) {
      const line = this.lineFor(company, waiting.kind);
      line.waiting.unshift(waiting);
      this.schedule(line);
    }
  }
}

/** Those whose kind has lost its credit meanwhile go off alone. */
function takeBatch({ waiting, pace }: Line): Waiting[] {
  let milliseconds = 0;
  const last = waiting.findIndex(
    ({ kind }, index) => (milliseconds += kind.milliseconds) >= pace.milliseconds || index + 1 === MAX_BATCH,
  );
  const taken = waiting.splice(0, last < 0 ? waiting.length : last + 1);
  for (const each of taken) if (each.kind.credit <= 0) void runAlone(each);
  return taken.filter(({ kind }) => kind.credit > 0);
}

function runAlone({ alone, resolve, reject }: Waiting): Promise<void> {
  return alone().then(resolve, reject);
}

function settle(waiting: Waiting, answer: SharedAnswer | undefined): void {
  if (answer?.error) return waiting.reject(fromReport(answer.error));
  if (answer) return waiting.resolve(noted(waiting.kind, answer.result, "inCompany"));
  earn(waiting.kind, "miss");
  void runAlone(waiting);
}

function noted(kind: Kind, result: StatementResult, how: "alone" | "inCompany"): StatementResult {
  const { milliseconds = Infinity, updates = false } = result;
  kind.updates = updates;
  kind.milliseconds = milliseconds;
  if (milliseconds < SHORT_MILLISECONDS) earn(kind, how);
  // A first run is often long, and should leave no debt.
  else if (kind.credit > 0) earn(kind, "miss");
  return result;
}

function earn(kind: Kind, reason: keyof typeof EARNINGS): void {
  kind.credit = Math.min(MAX_CREDIT, Math.max(-MAX_CREDIT, kind.credit + EARNINGS[reason]));
}

function isBulky({ module, variables }: StatementInput): boolean {
  return bytesIn("operation" in module ? module.input : variables) > MAX_DATA_BYTES;
}

/** Roughly: only text and bytes count. */
function bytesIn(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + bytesIn(part), 0);
}

/** Programs that differ only in their literals look alike. */
function likenessOf({ module, statement }: StatementInput): string {
  if ("operation" in module) return module.operation;
  const name = "code" in module ? module.code.slice(0, MAX_CODE_LENGTH).replace(LITERAL, "") : nameOf(module);
  return `${statement} ${name}`;
}
