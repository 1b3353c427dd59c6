// Rewrites that let a loop stop once it has the items that are wanted.
import { hasEffect, WRITES } from "../inference/effects.ts";
import { isOne, isOfType } from "../inference/static-type.ts";
import { isSameForEachItem, isSameInSequence, type Types } from "../inference/types.ts";
import type { Expr } from "../syntax/tree.ts";
import type { RewriteContext } from "./optimize.ts";
import { integerOf, isCall } from "../inference/tree-edits.ts";
import { literal } from "../syntax/build.ts";

/** head(E) becomes E[1]. */
export function headToPosition(expr: Expr): Expr | undefined {
  if (!isCall(expr, "fn:head")) return undefined;
  return {
    kind: "filter",
    base: expr.args[0],
    predicate: literal(1, expr.location),
    location: expr.location,
  };
}

/** subsequence(E, 1, $n) becomes E[1 to $n], and subsequence(E, 3, 5) becomes E[3 to 7]. */
export function subsequenceToRange(expr: Expr, { types }: RewriteContext): Expr | undefined {
  if (!isCall(expr, "fn:subsequence") || expr.args.length !== 3) return undefined;
  const { location } = expr;
  const [base, from, length] = expr.args;
  const start = integerOf(from);
  if (start === undefined || !isFixedInteger(length, types)) return undefined;
  const to: Expr =
    start === 1
      ? length
      : {
          kind: "arithmetic",
          operator: "+",
          left: literal(start - 1, location),
          right: length,
          location,
        };
  return { kind: "filter", base, predicate: { kind: "position-range", from, to, location }, location };
}

/** [position() = $n] becomes [$n]; [position() <= $n] and [position() = 1 to $n] become [1 to $n], and so on. */
export function positionTestToRange(expr: Expr, { types }: RewriteContext): Expr | undefined {
  if (expr.kind === "filter") {
    const predicate = asRange(expr.predicate, types);
    return predicate && { ...expr, predicate };
  }
  if (expr.kind !== "step" || !expr.predicates.some((predicate) => asRange(predicate, types)))
    return undefined;
  return { ...expr, predicates: expr.predicates.map((predicate) => asRange(predicate, types) ?? predicate) };
}

function asRange(test: Expr, types: Types): Expr | undefined {
  if (test.kind !== "general-comparison" && test.kind !== "value-comparison") return undefined;
  if (!isCall(test.left, "fn:position")) return undefined;
  const { operator, right, location } = test;
  if (test.kind === "general-comparison" && operator === "eq" && right.kind === "range") {
    return { ...right, kind: "position-range" };
  }
  if (!isOneInteger(right, types) || !isSameInSequence(right) || operator === "ne") return undefined;
  if (operator === "eq") return right;
  const beside = (sign: "+" | "-"): Expr => ({
    kind: "arithmetic",
    operator: sign,
    left: right,
    right: literal(1, location),
    location,
  });
  const from = operator === "gt" ? beside("+") : operator === "ge" ? right : literal(1, location);
  const to =
    operator === "lt" ? beside("-") : operator === "le" ? right : literal(Number.MAX_SAFE_INTEGER, location);
  return { kind: "position-range", from, to, location };
}

function isOneInteger(expr: Expr, types: Types): boolean {
  return isOne(types.of(expr)) && isOfType(types.of(expr).item, "xs:integer");
}

function isFixedInteger(expr: Expr, types: Types): boolean {
  return isOneInteger(expr, types) && isSameForEachItem(expr);
}

/** count(E) > 0 becomes exists(E), and count(E) = 0 becomes empty(E). */
export function countToExists(expr: Expr, { call }: RewriteContext): Expr | undefined {
  if (expr.kind !== "general-comparison" && expr.kind !== "value-comparison") return undefined;
  if (!isCall(expr.left, "fn:count") || integerOf(expr.right) !== 0) return undefined;
  if (expr.operator === "eq") return call("empty", expr.left.args[0]);
  return expr.operator === "gt" || expr.operator === "ne" ? call("exists", expr.left.args[0]) : undefined;
}

/** In (… order by K return R)[1 to N], with one item of R for each tuple, only the first N tuples are kept. */
export function limitOrderBy(expr: Expr, { types }: RewriteContext): Expr | undefined {
  if (expr.kind !== "filter" || expr.base.kind !== "flwor") return undefined;
  const { base, predicate } = expr;
  const index = base.clauses.findLastIndex(({ kind }) => kind !== "let");
  const clause = base.clauses[index];
  const limit = predicate.kind === "position-range" ? predicate.to : predicate;
  if (clause?.kind !== "order-by" || clause.limit !== undefined || !isFixedInteger(limit, types))
    return undefined;
  if (!isOne(types.of(base.result)) || hasEffect(base, WRITES)) return undefined;
  if (limit.kind !== "literal" && limit.kind !== "variable") return undefined;
  return { ...expr, base: { ...base, clauses: base.clauses.with(index, { ...clause, limit }) } };
}
