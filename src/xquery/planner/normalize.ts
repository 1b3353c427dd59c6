// What a database path means, with or without indexes.
import { mapChildren } from "../syntax/traverse.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { isPositional } from "./chains.ts";
import { EVERY_DOCUMENT, type QueryTemplate } from "./query-template.ts";
import { withSearchPath } from "./searchable.ts";

export function normalize(original: Expr): Expr {
  const expr = mapChildren(original, normalize);
  if (expr.kind === "builtin-call") return asScan(expr) ?? withSearchPath(expr) ?? expr;
  return expr.kind === "path" ? (liftRange(expr) ?? joinDescendants(expr)) : expr;
}

/** The calls that select documents. */
function asScan({ builtin, args, context, location }: ExprOf<"builtin-call">): Expr | undefined {
  const scan = (query: QueryTemplate): Expr => ({
    kind: "database-scan",
    query,
    operands: args.slice(0, 1),
    location,
  });
  // A host language can give these names to functions of its own.
  if (!builtin.effects.includes("reads-database")) return undefined;
  switch (builtin.label) {
    case "fn:doc":
      return args.length === 0 && context.dialect === "1.0-ml" ? scan(EVERY_DOCUMENT) : undefined;
    case "fn:collection":
      if (args.length === 0) return scan(EVERY_DOCUMENT);
      // In the standard dialects, no name means every document, and several are an error.
      return context.dialect === "1.0-ml" || args[0].kind === "literal"
        ? scan({ kind: "collection", operand: 0 })
        : undefined;
    case "xdmp:directory": {
      const depth = args.length === 1 ? "1" : args[1].kind === "literal" && args[1].value;
      if (depth !== "1" && depth !== "infinity") return undefined;
      return scan({ kind: "directory", operand: 0, depth });
    }
    default:
      return undefined;
  }
}

/** `/a[b][1 to 9][c]` counts across documents, as `(/a[b])[1 to 9][c]` does. So does `//a[1 to 9]`. */
function liftRange(path: ExprOf<"path">): Expr | undefined {
  const { left, right, location } = path;
  if (right.kind !== "step" || (beforeDoubleSlash(left) ?? left).kind !== "database-scan") return undefined;
  const range = right.predicates.findIndex((predicate) => predicate.kind === "position-range");
  if (range < 0) return undefined;
  const selection = joinDescendants({
    ...path,
    right: { ...right, predicates: right.predicates.slice(0, range) },
  });
  return right.predicates
    .slice(range)
    .reduce((base, predicate) => ({ kind: "filter", base, predicate, location }), selection);
}

/** `a//b` is `a/descendant::b`, unless a predicate counts among siblings. */
function joinDescendants(path: ExprOf<"path">): Expr {
  const { right } = path;
  const left = beforeDoubleSlash(path.left);
  if (!left || right.kind !== "step" || right.axis !== "child" || right.predicates.some(isPositional))
    return path;
  return { ...path, left, right: { ...right, axis: "descendant" } };
}

/** The `a` of `a/descendant-or-self::node()`. */
function beforeDoubleSlash(expr: Expr): Expr | undefined {
  if (expr.kind !== "path" || expr.right.kind !== "step") return undefined;
  const { axis, test, predicates } = expr.right;
  const selectsAll =
    test.kind === "node" && test.nodeKind === undefined && !test.name && predicates.length === 0;
  return axis === "descendant-or-self" && selectsAll ? expr.left : undefined;
}
