import type { Documents } from "../database/documents.ts";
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

export function handle(input: StatementInput, context: RequestContext): Outcome<"statement"> {
  return withProgram(input.module, ({ statements }) => {
    const statement = statements.at(input.statement);
    if (!statement)
      throw new CoppiceError("XDMP-MODNOTFOUND", "The module lost statements while it was running");
    return run(statement, input, context, input.statement === statements.length - 1);
  });
}

function run(
  statement: Statement,
  input: StatementInput,
  context: RequestContext,
  isLast: boolean,
): Outcome<"statement"> {
  const { isUpdate } = statement;
  const snapshot = context.folderExists || isUpdate ? () => context.snapshot() : () => refuseToRead(context);
  const transaction = new Transaction(snapshot, { update: isUpdate });
  const documents = context.folderExists ? transaction : writeOnly(transaction, context);
  const services = new StatementServices(input.module.root);
  const results = resultsFor(input.output, statement);
  try {
    const dynamicContext = { documents, services, now: Date.now() };
    statement.run(dynamicContext, { variables: fromPortableVariables(input.variables) }, results.add);
  } catch (error) {
    if (!(error instanceof OutputUnwanted)) throw error;
  } finally {
    services.flush();
  }
  return { result: { isLast, ...results.finish() }, update: transaction.prepare() };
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
