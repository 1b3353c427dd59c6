// Runs the short statements of several requests on one snapshot. Their updates become one stand and one commit.
import { Transaction } from "../../database/transaction.ts";
import type { Outcome, SharedAnswer, StatementInput } from "../../host/requests.ts";
import { type Term, uriTerm } from "../../index/terms.ts";
import { CoppiceError } from "../../model/errors.ts";
import { speculate } from "../../pool/channel.ts";
import { toReport } from "../../pool/error-report.ts";
import type { RequestContext } from "../context.ts";
import { loadFor, run } from "./statement.ts";

/** No statement starts after this. The rest go into another batch. */
const DEADLINE_MILLISECONDS = 20;

export async function handle(
  inputs: readonly StatementInput[],
  context: RequestContext,
): Promise<Outcome<"statements">> {
  for (const input of inputs) await loadFor(input);
  const updates = new SharedUpdates();
  const shared = { ...context, keepUpdate: updates.offer };
  const answers: (SharedAnswer | undefined)[] = [];
  const deadline = performance.now() + DEADLINE_MILLISECONDS;
  do answers.push(answerOf(inputs[answers.length], shared, updates));
  while (answers.length < inputs.length && performance.now() < deadline);
  try {
    return { result: answers, update: Transaction.prepareTogether(updates.kept) };
  } catch (error) {
    // An index has refused a document. Running alone shows whose it is.
    if (error instanceof CoppiceError) return { result: answers.map(() => undefined) };
    throw error;
  }
}

function answerOf(
  input: StatementInput,
  context: RequestContext,
  updates: SharedUpdates,
): SharedAnswer | undefined {
  updates.offered = undefined;
  const speculation = speculate((): SharedAnswer | undefined => {
    try {
      const ending = run(input, context);
      return "result" in ending ? { result: ending.result } : undefined;
    } catch (error) {
      return error instanceof CoppiceError ? { error: toReport(error) } : undefined;
    }
  });
  const answer = speculation?.notices.length === 0 ? speculation.value : undefined;
  return answer?.error || (answer && updates.accept()) ? answer : undefined;
}

/** Updates that could as well have run one after another. */
class SharedUpdates {
  readonly kept: Transaction[] = [];
  /** That of the running statement. */
  offered: Transaction | undefined;
  private readonly written = new Set<Term>();

  readonly offer = (statement: Transaction): void => void (this.offered = statement);

  /** False if the statement depends on what an earlier one has changed. */
  accept(): boolean {
    const { offered, written } = this;
    if (!offered) return true;
    const writes = offered.changedUris().map(uriTerm);
    const isOutdated = [...offered.reads.keys(), ...writes].some((key) => written.has(key));
    if (isOutdated || offered.configuration !== offered.snapshot.configuration) return false;
    for (const key of writes) written.add(key);
    this.kept.push(offered);
    return true;
  }
}
