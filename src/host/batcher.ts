// Handing a statement to an evaluator, and making a stand, cost more than a short statement does. So those
// that arrive together travel together. What cannot be done in company has had no effect, and runs alone.
import { CoppiceError } from "../model/errors.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import { type ErrorReport, fromReport } from "../pool/error-report.ts";
import { EVALUATOR_DIED } from "../pool/evaluator-process.ts";
import type { Limits } from "../pool/limits.ts";
import { nameOf } from "../xquery/runnable.ts";
import { CONFLICT } from "./attempt.ts";
import type { StatementInput, StatementResult } from "./requests.ts";
import type { Session } from "./session.ts";

/** An answer for each statement that was begun, and nothing for one that must run alone. */
export type SharedAnswers = readonly (SharedAnswer | undefined)[];

export type SharedAnswer =
  | { readonly result: StatementResult; readonly updates: boolean; readonly error?: undefined }
  | { readonly error: ErrorReport };

/** Only statements that agree in these share a batch. */
export interface Company {
  readonly user: string;
  readonly database: string;
  readonly limits: Limits;
}

const SHORT_MILLISECONDS = 10;
/** A busy machine makes any statement look long now and then. */
const LONG_RUNS_FORGIVEN = 3;
const MAX_BATCH = 128;
/** Each batch of updates is a stand to merge, so they are better few and large. */
const BATCHES_AT_ONCE = { queries: 2, updates: 1 };
/** How long a statement waits for one of those to end. */
const PATIENCE_MILLISECONDS = 25;
/** One of its statements has turned out not to be short. */
const BATCH_SECONDS = 1;
/** Statements that look alike run alone for a while, once over one in eight of them have had to. */
const ALONE_MILLISECONDS = 5000;
const MISS = 8;
const MAX_MISSES = 64;
const MAX_KINDS = 1024;
const MAX_CODE_LENGTH = 4096;
/** After these, nothing of a batch has been committed. */
const HARMLESS = ["XDMP-EXTIME", "XDMP-MEMORY", EVALUATOR_DIED, CONFLICT];

/** What is known of the statements that look alike. */
interface Kind {
  /** Above 0 while they count as short. */
  credit: number;
  updates: boolean;
  misses: number;
  aloneUntil: number;
}

interface Waiting {
  readonly input: StatementInput;
  readonly kind: Kind;
  readonly settle: (answer: SharedAnswer | undefined | Promise<never>) => void;
}

interface Line {
  readonly key: string;
  readonly company: Company;
  readonly waiting: Waiting[];
  readonly atOnce: number;
  running: number;
  isDue: boolean;
  patience?: NodeJS.Timeout;
}

export class Batcher {
  private readonly session: Session;
  private readonly kinds = new RecentlyUsed<Kind>(MAX_KINDS);
  private readonly lines = new Map<string, Line>();

  constructor(session: Session) {
    this.session = session;
  }

  async run(
    input: StatementInput,
    company: Company,
    alone: () => Promise<StatementResult>,
  ): Promise<StatementResult> {
    const kind = this.kinds.get(likenessOf(input), () => ({
      credit: 0,
      updates: false,
      misses: 0,
      aloneUntil: 0,
    }));
    const answer =
      kind.credit > 0 && kind.aloneUntil < performance.now()
        ? await this.inCompany(input, kind, company)
        : undefined;
    if (answer?.error) throw fromReport(answer.error);
    const result = answer?.result ?? (await alone());
    if (answer) kind.updates = answer.updates;
    kind.credit =
      (result.milliseconds ?? Infinity) < SHORT_MILLISECONDS ? LONG_RUNS_FORGIVEN : kind.credit - 1;
    return result;
  }

  private inCompany(input: StatementInput, kind: Kind, company: Company): Promise<SharedAnswer | undefined> {
    // Queries should not wait for a sync.
    const key = `${kind.updates} ${company.database} ${company.limits.megabytes} ${company.user}`;
    const atOnce = BATCHES_AT_ONCE[kind.updates ? "updates" : "queries"];
    const line = this.lines.get(key) ?? { key, company, atOnce, waiting: [], running: 0, isDue: false };
    this.lines.set(key, line);
    return new Promise((settle) => {
      line.waiting.push({ input, kind, settle });
      this.schedule(line);
    });
  }

  private schedule(line: Line): void {
    if (line.waiting.length === 0) return void (line.running === 0 && this.lines.delete(line.key));
    if (line.isDue) return;
    const send = (): void => void this.send(line);
    line.isDue = line.running < line.atOnce;
    // By then all that has arrived has been read.
    if (line.isDue) setImmediate(send);
    else line.patience ??= setTimeout(() => line.isDue || send(), PATIENCE_MILLISECONDS);
  }

  private async send(line: Line): Promise<void> {
    const batch = line.waiting.splice(0, MAX_BATCH);
    const { user, database, limits } = line.company;
    clearTimeout(line.patience);
    [line.patience, line.isDue] = [undefined, false];
    line.running++;
    this.schedule(line);
    try {
      const inputs = batch.map(({ input }) => input);
      const options = { user, database, limits: { ...limits, seconds: BATCH_SECONDS }, triesOnce: true };
      const answers = await this.session.submit("statements", inputs, options);
      line.waiting.unshift(...batch.splice(answers.length));
      batch.forEach((waiting, index) => settle(waiting, answers[index]));
    } catch (error) {
      const isHarmless = error instanceof CoppiceError && HARMLESS.includes(error.code);
      if (isHarmless && error.code !== CONFLICT) for (const { kind } of batch) kind.misses = MAX_MISSES;
      for (const waiting of batch) settle(waiting, isHarmless ? undefined : Promise.reject(error as Error));
    }
    line.running--;
    this.schedule(line);
  }
}

function settle({ kind, settle }: Waiting, answer: Parameters<Waiting["settle"]>[0]): void {
  kind.misses = Math.max(0, kind.misses + (answer === undefined ? MISS : -1));
  if (kind.misses > MAX_MISSES) [kind.misses, kind.aloneUntil] = [0, performance.now() + ALONE_MILLISECONDS];
  settle(answer);
}

/** Programs that differ only in their strings and numbers look alike. */
function likenessOf({ module, statement }: StatementInput): string {
  if ("operation" in module) return module.operation;
  const name =
    "code" in module
      ? module.code.slice(0, MAX_CODE_LENGTH).replace(/"[^"]*"|'[^']*'|\d+/g, "")
      : nameOf(module);
  return `${statement} ${name}`;
}
