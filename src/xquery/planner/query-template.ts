import { type Query, type Step, UNKNOWN } from "../../index/query.ts";
import { textOf } from "../../model/atomic/strings.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { isNode } from "../../model/item.ts";
import { typedValue } from "../../model/atomize.ts";

/** A `Query` whose strings are known only at run time. `operand` indexes the search's operands. */
export type QueryTemplate =
  | { readonly kind: "and" | "or"; readonly queries: readonly QueryTemplate[] }
  | { readonly kind: "not"; readonly query: QueryTemplate }
  | Extract<Query, { kind: "unknown" | "path" | "repeated-path" | "name" }>
  /** A node with this name may have one of the operand's values. */
  | { readonly kind: "value"; readonly step: Step; readonly operand: number }
  /** In one of the collections that the operand names. */
  | { readonly kind: "collection"; readonly operand: number }
  /** In one of the directories that the operand names. */
  | { readonly kind: "directory"; readonly operand: number; readonly deep: boolean };

export const EVERY_DOCUMENT: QueryTemplate = { kind: "and", queries: [] };
