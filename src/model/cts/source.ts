import { Double, numericOf } from "../atomic/numbers.ts";
import { QName } from "../atomic/qname.ts";
import { stringLiteral } from "../string-literal.ts";
import { typeOf } from "../atomic/types.ts";
import type { Atomic } from "../item.ts";
import type { Part } from "./kinds.ts";
import { CtsQuery } from "./query.ts";

/** The XQuery that constructs the query. */
export function querySource(query: CtsQuery): string {
  return `${query.type}(${query.parts.map((part) => argumentSource(part, query.shown(part))).join(", ")})`;
}

function argumentSource({ role, type }: Part, values: readonly Atomic[]): string {
  const sources = values.map(type === "double" ? String : valueSource);
  if (role === "options") return `(${sources.join(",")})`;
  return sources.length === 1 ? sources[0] : `(${sources.join(", ")})`;
}

function valueSource(value: Atomic): string {
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value === "boolean") return `fn:${value}()`;
  if (value instanceof QName)
    return `fn:QName(${stringLiteral(value.namespace)},${stringLiteral(String(value))})`;
  const isLiteral = numericOf(value) === value && !(value instanceof Double) && typeOf(value) !== "xs:float";
  return isLiteral || value instanceof CtsQuery || typeOf(value) === "cts:reference"
    ? String(value)
    : `${typeOf(value)}(${stringLiteral(String(value))})`;
}
