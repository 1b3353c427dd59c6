// Queries made of queries.
import { Double } from "../../model/atomic/numbers.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import type { SyntaxOf } from "./query-text.ts";

export const EVERY_MATCH = new CtsQuery("and", [[]]);

export function allOf(queries: readonly CtsQuery[]): CtsQuery {
  return queries.length === 1 ? queries[0] : new CtsQuery("and", [queries]);
}

export function anyOf(queries: readonly CtsQuery[]): CtsQuery {
  return queries.length === 1 ? queries[0] : new CtsQuery("or", [queries]);
}

/** The argument for a weight or a distance. */
export function optionalDouble(value: number | undefined): Double[] {
  return value === undefined ? [] : [new Double(value)];
}

export function joinedQuery(
  { joiner, distance, options }: Omit<SyntaxOf<"joined">, "operands">,
  operands: readonly CtsQuery[],
): CtsQuery {
  if (joiner.kind === "near") return new CtsQuery("near", [operands, optionalDouble(distance), options]);
  if (joiner.kind === "and" || joiner.kind === "or") return new CtsQuery(joiner.kind, [operands, options]);
  return new CtsQuery(joiner.kind, [[operands[0]], [operands[1]]]);
}
