import { builtins } from "../../functions/index.ts";
import type { OperationCall } from "../../host/requests.ts";
import { compile } from "../../xquery/index.ts";
import { callContext } from "../../xquery/runtime/function-items.ts";
import { foreignLinker } from "../../xquery/runtime/run.ts";
import { initialContext } from "../../xquery/syntax/static-context.ts";
import type { Evaluation } from "../evaluation.ts";
import type { Runs } from "../transactions/run-transaction.ts";
import { type OperationName, OPERATIONS } from "./index.ts";
import type { Operation, OperationContext } from "./operation.ts";

const STATIC_CONTEXT = initialContext({});
const NO_OPTIONS = new Map<string, string>();
const LINKER = foreignLinker((text, options) =>
  compile(text, { functions: builtins, rootIsDatabase: true, ...options }),
);

const loaded = new Map<string, Operation>();

export async function loadOperation(name: string): Promise<void> {
  if (!loaded.has(name)) loaded.set(name, await OPERATIONS[name as OperationName]());
}

/** The operation must be loaded. The statement leaves its result in `evaluation.value`. */
export function asStatement({ operation: name, input }: OperationCall, evaluation: Evaluation): Runs {
  const operation = loaded.get(name) as Operation;
  return {
    isUpdate: operation.updates === true,
    mayBecomeUpdate: operation.updates === "maybe",
    options: NO_OPTIONS,
    run(dynamic) {
      let made: OperationContext["context"] | undefined;
      evaluation.value = operation.run(input as never, {
        get context() {
          const run = {
            context: dynamic,
            input: {},
            linker: LINKER,
            declared: new Map(),
            globals: new Map(),
          };
          return (made ??= callContext(run, STATIC_CONTEXT));
        },
        transaction: evaluation.current.transaction.statement,
        response: evaluation.response,
      });
    },
  };
}
