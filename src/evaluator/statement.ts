import type { Documents } from "../database/documents.ts";
import type { Snapshot } from "../database/snapshot.ts";
import { Transaction } from "../database/transaction.ts";
import { noFolderError } from "../host/data-folder.ts";
import type { Outcome, StatementInput } from "../host/requests.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Statement } from "../xquery/program.ts";
import type { RequestContext } from "./context.ts";
import { fromPortableVariables } from "./portable.ts";
import { withProgram } from "./programs.ts";
import { OutputUnwanted, resultsFor } from "./results.ts";
import { StatementServices } from "./services.ts";
import { Spawns } from "./spawns.ts";

export function handle(input: StatementInput, context: RequestContext): Outcome<"statement"> {
  return withProgram(input.module, context, ({ statements }) => {
    const statement = statements.at(input.statement);
    if (!statement)
      throw new CoppiceError("XDMP-MODNOTFOUND", "The module lost statements while it was running");
    return run(
      statement,
      input,
      context,
      input.statement + 1 < statements.length ? input.statement + 1 : undefined,
    );
  });
}

function run(
  statement: Statement,
  input: StatementInput,
  context: RequestContext,
  next: number | undefined,
): Outcome<"statement"> {
  const isUpdate = input.options?.update ?? statement.isUpdate;
  const snapshot = (): Snapshot =>
    context.folderExists || transaction.isUpdate ? context.snapshot() : refuseToRead(context);
  const transaction: Transaction = new Transaction(snapshot, { update: isUpdate });
  const documents = context.folderExists ? transaction : writeOnly(transaction, context);
  const spawns = new Spawns();
  const services = new StatementServices(input.module.modules, context, transaction, spawns);
  const results = resultsFor(input.output, statement, () => !transaction.isUpdate);
  try {
    const dynamicContext = { documents, services, now: Date.now() };
    statement.run(dynamicContext, { variables: fromPortableVariables(input.variables) }, results.add);
  } catch (error) {
    if (!(error instanceof OutputUnwanted)) throw error;
  } finally {
    spawns.flush();
  }
  return { result: { next, ...results.finish() }, update: transaction.prepare() };
}

/** A folder that is missing was more likely misnamed than empty, so a search in it must not just find nothing. */
function writeOnly(transaction: Transaction, context: RequestContext): Documents {
  const refuse = (): never => refuseToRead(context);
  return {
    doc: refuse,
    search: refuse,
    partition: refuse,
    savepoint: () => transaction.savepoint(),
    transaction,
  };
}

function refuseToRead({ folder }: RequestContext): never {
  throw noFolderError(folder);
}
