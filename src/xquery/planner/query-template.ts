import { type Query, type Step, UNKNOWN } from "../../index/query.ts";
import { inCollections, inDirectories } from "../../index/scopes.ts";
import { parseDouble, trimWhitespace } from "../../model/atomic/lexical.ts";
import { textOf, UntypedAtomic } from "../../model/atomic/strings.ts";
import { typedValue } from "../../model/atomize.ts";
import type { Location } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { atomicType } from "../../model/sequence-type.ts";
import { convert } from "../../model/types/convert.ts";

/** A `Query` whose strings are known only at run time. An `operand` is a position among the search's operands. */
export type QueryTemplate =
  | { readonly kind: "and" | "or"; readonly queries: readonly QueryTemplate[] }
  | { readonly kind: "not"; readonly query: QueryTemplate }
  /** The indexes cannot decide the part of the query at this place. */
  | { readonly kind: "unknown"; readonly location: Location }
  | { readonly kind: "path"; readonly steps: readonly Step[] }
  | { readonly kind: "name"; readonly step: Step }
  /** True where these steps select at most one node, and otherwise unknown. */
  | { readonly kind: "single"; readonly steps: readonly Step[] }
  | ValueTemplate
  | { readonly kind: "collection"; readonly operand: number }
  | { readonly kind: "directory"; readonly operand: number; readonly depth: "1" | "infinity" };

/** A node with this name may equal one of the operand's values. */
interface ValueTemplate {
  readonly kind: "value";
  readonly step: Step;
  readonly operand: number;
  /** The node may be a JSON number or boolean, to whose type an untyped operand is cast. */
  readonly castsUntyped: boolean;
}

export const EVERY_DOCUMENT: QueryTemplate = { kind: "and", queries: [] };

const STRINGS = atomicType("xs:string", "*");

export function allOf(...parts: readonly QueryTemplate[]): QueryTemplate {
  const queries = parts.flatMap(conjunctsOf);
  return queries.length === 1 ? queries[0] : { kind: "and", queries };
}

export function conjunctsOf(template: QueryTemplate): readonly QueryTemplate[] {
  return template.kind === "and" ? template.queries : [template];
}

export function bindQuery(template: QueryTemplate, values: readonly Sequence[]): Query {
  switch (template.kind) {
    case "and":
    case "or":
      return { kind: template.kind, queries: template.queries.map((part) => bindQuery(part, values)) };
    case "not":
      return { kind: "not", query: bindQuery(template.query, values) };
    case "unknown":
      return UNKNOWN;
    case "path":
    case "name":
      return template;
    case "single":
      return anyOf([{ kind: "not", query: { kind: "repeated-path", steps: template.steps } }, UNKNOWN]);
    case "value":
      return anyOf(values[template.operand].map((item) => valueQuery(template, item)));
    case "collection":
      return inCollections(stringsOf(values[template.operand], "fn:collection"));
    case "directory":
      return inDirectories(stringsOf(values[template.operand], "xdmp:directory"), template.depth);
  }
}

function anyOf(queries: readonly Query[]): Query {
  return { kind: "or", queries };
}

function stringsOf(items: Sequence, functionName: string): string[] {
  return convert(items, STRINGS, `argument 1 of ${functionName}`).map(String);
}

function valueQuery({ step, castsUntyped }: ValueTemplate, item: Item): Query {
  const atomic = isNode(item) ? typedValue(item.table, item.row) : item;
  const value = atomic === undefined ? undefined : textOf(atomic);
  if (value === undefined) return UNKNOWN;
  const mayCompareByType = castsUntyped && atomic instanceof UntypedAtomic && isNumberOrBoolean(value);
  const query: Query = { kind: "value", step, value };
  return mayCompareByType ? anyOf([query, { kind: "json-scalar", step }]) : query;
}

function isNumberOrBoolean(text: string): boolean {
  const trimmed = trimWhitespace(text);
  return trimmed === "true" || trimmed === "false" || parseDouble(trimmed) !== undefined;
}
