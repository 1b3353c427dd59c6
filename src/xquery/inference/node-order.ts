import type { Axis, Expr } from "../syntax/tree.ts";
import { mayBeMany } from "./static-type.ts";
import type { Types } from "./types.ts";

/**
 * "sorted" nodes are in document order, without duplicates. "disjoint" ones are sorted, and none
 * lies inside another, so whatever is found below each of them in turn is sorted too.
 */
type NodeOrder = "unknown" | "sorted" | "disjoint";

const DISJOINT_AXES: readonly Axis[] = [
  "child",
  "attribute",
  "namespace",
  "following-sibling",
  "preceding-sibling",
];
const DOWNWARD_AXES: readonly Axis[] = ["self", "child", "attribute", "descendant", "descendant-or-self"];

/** The order of the nodes among the expression's items. */
function orderOf(expr: Expr, types: Types): NodeOrder {
  if (!mayBeMany(types.of(expr))) return "disjoint";
  switch (expr.kind) {
    case "database-scan":
      return "disjoint";
    case "database-nodes":
      return expr.selection.pattern.some(({ deep }) => deep) ? "sorted" : "disjoint";
    case "step":
      return DISJOINT_AXES.includes(expr.axis) ? "disjoint" : "sorted";
    case "filter":
      return orderOf(expr.base, types);
    case "node-set":
      return "sorted";
    case "path":
      return concatenatedOrder(expr.left, expr.right, types) === "disjoint" ? "disjoint" : "sorted";
    case "variable": {
      const definition = expr.variable.global ? undefined : types.definitions.get(expr.variable);
      return definition ? orderOf(definition, types) : "unknown";
    }
    default:
      return "unknown";
  }
}

/** The order of the results of `right` for each node of `left`, before a path sorts them. */
export function concatenatedOrder(left: Expr, right: Expr, types: Types): NodeOrder {
  if (!mayBeMany(types.of(left))) return orderOf(right, types);
  const origins = orderOf(left, types);
  if (origins === "disjoint" && staysInside(right)) return orderOf(right, types);
  return origins === "sorted" && right.kind === "step" && right.axis === "attribute" ? "disjoint" : "unknown";
}

/** Whether every node it gives is the context node or lies below it. */
function staysInside(expr: Expr): boolean {
  switch (expr.kind) {
    case "step":
      return DOWNWARD_AXES.includes(expr.axis);
    case "filter":
      return staysInside(expr.base);
    case "path":
    case "node-set":
      return staysInside(expr.left) && staysInside(expr.right);
    default:
      return expr.kind === "context-item";
  }
}
