import type { SequenceType } from "../../model/sequence-type.ts";
import {
  CONSTRUCTS,
  type Effects,
  hasEffect,
  MAY_READ_MUTABLE,
  PINNED,
  SIDE_EFFECT,
} from "../inference/effects.ts";
import { children } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";

const CHEAP_KINDS: ReadonlySet<Expr["kind"]> = new Set([
  "literal",
  "variable",
  "context-item",
  "root",
  "sequence",
  "range",
  "arithmetic",
  "unary",
  "value-comparison",
  "and",
  "or",
  "if",
]);

/** Whether the value may stand in for a second evaluation, and keeping it costs less than that. */
export function isWorthKeeping(expr: Expr, { item }: SequenceType, statement: Effects): boolean {
  if ((statement & SIDE_EFFECT) !== 0 && hasEffect(expr, MAY_READ_MUTABLE)) return false;
  if (hasEffect(expr, item.kind === "atomic" ? PINNED : PINNED | CONSTRUCTS)) return false;
  // A range or a bare search can be far too long to keep.
  return expr.kind !== "range" && expr.kind !== "database-scan" && !isCheap(expr);
}

function isCheap(expr: Expr): boolean {
  if (expr.kind === "builtin-call") return expr.args.length === 0;
  return CHEAP_KINDS.has(expr.kind) && children(expr).every(isCheap);
}
