import { CONTEXT_POSITION, CONTEXT_SIZE, usesFocus } from "../inference/dependencies.ts";
import { hasEffect, WRITES } from "../inference/effects.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";

/** A path or a filter applied to whatever comes before it. */
export type Link = ExprOf<"path" | "filter">;

/** `a/b[c]/d` and `(a/b)[c]/d` seen as a start and the links that follow it, in order. */
interface Chain {
  readonly start: Expr;
  readonly links: readonly Link[];
}

export function chainOf(expr: Expr): Chain {
  const links: Link[] = [];
  let start = expr;
  while (start.kind === "path" || start.kind === "filter") {
    links.push(start);
    start = start.kind === "path" ? start.left : start.base;
  }
  return { start, links: links.reverse() };
}

export function joinChain({ start, links }: Chain): Expr {
  return links.reduce<Expr>(
    (before, link) => (link.kind === "path" ? { ...link, left: before } : { ...link, base: before }),
    start,
  );
}

/**
 * Whether the link takes each node to nodes of the same document, whatever other documents there are,
 * and does nothing else. Only then can documents be left out or dealt with one at a time.
 */
export function staysInDocument(link: Link): boolean {
  if (link.kind === "filter") return !isPositional(link.predicate) && !hasEffect(link.predicate, WRITES);
  const { right } = link;
  if (right.kind === "context-item") return true;
  return right.kind === "step" && right.axis !== "property" && !hasEffect(right, WRITES);
}

/** The links that can rule a document out, and the expression at which that ends, if any. */
export function indexablePart(links: readonly Link[]): { followed: readonly Link[]; rest?: Expr } {
  const end = links.findIndex((link) => !staysInDocument(link));
  if (end < 0) return { followed: links };
  const link = links[end];
  const followed = links.slice(0, end);
  if (link.kind === "filter") return { followed, rest: link.predicate };
  if (link.right.kind !== "step" || link.right.axis === "property") return { followed, rest: link.right };
  // A predicate's effects happen only for the nodes that get as far as that predicate.
  const { predicates } = link.right;
  const first = predicates.findIndex((predicate) => hasEffect(predicate, WRITES));
  const right = { ...link.right, predicates: predicates.slice(0, first) };
  return { followed: [...followed, { ...link, right }], rest: predicates[first] };
}

/** Whether the predicate may depend on an item's position. */
export function isPositional(predicate: Expr): boolean {
  return !isNeverNumeric(predicate) || usesFocus(predicate, CONTEXT_POSITION | CONTEXT_SIZE);
}

function isNeverNumeric(expr: Expr): boolean {
  switch (expr.kind) {
    case "step":
    case "root":
    case "node-set":
    case "and":
    case "or":
    case "general-comparison":
    case "value-comparison":
    case "node-comparison":
    case "quantified":
    case "instance-of":
    case "castable":
      return true;
    case "path":
      return isNeverNumeric(expr.right);
    case "filter":
      return isNeverNumeric(expr.base);
    case "builtin-call": {
      const { item } = expr.builtin.result;
      return item.kind === "node" || (item.kind === "atomic" && item.name === "xs:boolean");
    }
    default:
      return false;
  }
}
