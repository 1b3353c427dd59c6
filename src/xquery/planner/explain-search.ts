import { children } from "../syntax/traverse.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";

/** For each kind of cts:query that asks an index, which one. The first that fits counts. */
const INDEXES: readonly (readonly [constructor: RegExp, index: string])[] = [
  [/geospatial/, "geospatial index, node by node"],
  [/range/, "range index, node by node"],
  [/attribute-word/, "name index, then filtered"],
  [/^word/, "word index"],
  [/word/, "word and name indexes, then filtered"],
  [/field-value|properties/, "filtered"],
  [/value/, "value index, then filtered"],
  [/^(?:element|json-property-scope)$/, "name index"],
  [/^collection/, "collection index"],
  [/^directory/, "directory index"],
  [/^document$/, "URI index"],
];

/** The lines that explain the query of a call of cts:search, as far as the call spells it out. */
export function explainQuery({ args: [, query] }: ExprOf<"builtin-call">): string[] {
  const lines =
    query.kind === "literal" ? ["word index: the text"] : constructorsIn(query).flatMap(explainConstructor);
  return lines.length > 0 ? [...new Set(lines)] : ["indexes: chosen as it runs; xdmp:plan shows which"];
}

function constructorsIn(expr: Expr): string[] {
  const kind = expr.kind === "builtin-call" && /^cts:(.*)-query$/.exec(expr.builtin.label)?.[1];
  return [...(kind ? [kind] : []), ...children(expr).flatMap(constructorsIn)];
}

function explainConstructor(kind: string): string[] {
  const index = INDEXES.find(([constructor]) => constructor.test(kind))?.[1];
  return index === undefined ? [] : [`${index}: cts:${kind}-query`];
}
