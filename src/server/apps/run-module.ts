import type { StatementInput, StatementResult } from "../../host/requests.ts";
import type { Call } from "../call.ts";
import type { Target } from "./target.ts";

/** Runs a page, a rewriter or an error handler, given its path below the root. */
export function runModule(
  call: Call,
  { modules, database }: Target,
  path: string,
  { output, variables = [] }: Pick<StatementInput, "output"> & Partial<Pick<StatementInput, "variables">>,
): Promise<StatementResult> {
  return call.run({ module: { path, isFromRoot: true, modules }, variables, output }, { database });
}
