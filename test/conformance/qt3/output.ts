import { serialize } from "../../../src/formats/serialize/serialize.ts";
import { outputParameters } from "../../../src/xquery/output-parameters.ts";
import type { Environment, Evaluation } from "./evaluate.ts";

/** Serializes a result with the parameters that its query's prolog declares. */
export function serializeAsDeclared({ items, statement }: Evaluation, { context }: Environment): string {
  return serialize(
    items,
    outputParameters(statement.staticContext, (...args) => context.services.readModule(...args)),
  );
}
