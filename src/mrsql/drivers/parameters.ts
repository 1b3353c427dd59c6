import type { Cell, Parameter, SqlQuery } from "../driver.ts";
import { sqlError } from "../errors.ts";
import { exactJson } from "../exact-json.ts";

export function byPosition(params: SqlQuery["params"]): Parameter[] {
  if (Array.isArray(params)) return params as Parameter[];
  if (Object.keys(params).length === 0) return [];
  throw sqlError('"params" must be an array, because the query has no named parameters');
}

export function checkParameterCount(params: SqlQuery["params"], expected: number): Parameter[] {
  const values = byPosition(params);
  if (values.length === expected) return values;
  throw sqlError(`The number of "params" is ${values.length}, but the query takes ${expected}`);
}

/** An array or an object is bound as its JSON, and a date as SQL writes it, in UTC. */
export function asScalar(parameter: Parameter): Cell {
  if (parameter instanceof Date)
    return parameter
      .toISOString()
      .replace("T", " ")
      .replace(/(\.000)?Z/, "");
  if (typeof parameter !== "object" || parameter === null || parameter instanceof Uint8Array)
    return parameter;
  return exactJson.stringify(parameter);
}
