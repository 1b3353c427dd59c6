// Recognizes the expressions that read a value below a node.
import type { Name } from "../../../index/columns/definition.ts";
import type { PatternStep } from "../../../index/node-pattern.ts";
import { type AtomicType, isListType } from "../../../model/atomic/types.ts";
import type { Types } from "../../inference/types.ts";
import { isCall } from "../../inference/tree-edits.ts";
import type { Expr, ExprOf, Variable } from "../../syntax/tree.ts";
import type { RelativePath } from "./fields.ts";

/** The node that an expression is about: a variable's value, or else the context item. */
export interface Subject {
  readonly variable?: Variable;
  /** The way to that node from the one that the search finds. */
  readonly path: RelativePath;
  readonly types: Types;
}

export interface Comparand {
  readonly path: RelativePath;
  readonly cast?: AtomicType;
  /** fn:number makes a NaN of a missing value. */
  readonly isNeverEmpty?: boolean;
}

/** `a/@b`, `xs:date(a)`, `a/xs:date(.)` and the like. */
export function comparandOf(expr: Expr, subject: Subject): Comparand | undefined {
  const { variable, path, types } = subject;
  const casting = (operand: Expr, cast: AtomicType): Comparand | undefined => {
    const inner = pathOf(operand, subject);
    return inner && { path: inner, cast };
  };
  switch (expr.kind) {
    case "context-item":
      return variable ? undefined : { path };
    case "variable": {
      if (expr.variable === variable) return { path };
      const definition = variable && !expr.variable.type && types.definitions.get(expr.variable);
      return definition ? comparandOf(definition, subject) : undefined;
    }
    case "step":
      return variable || path.attribute || expr.predicates.length > 0 ? undefined : after(path, expr);
    case "path":
    case "simple-map": {
      const left = pathOf(expr.left, subject);
      return left && comparandOf(expr.right, { path: left, types });
    }
    case "cast":
      return isListType(expr.type) ? undefined : casting(expr.operand, expr.type);
    case "builtin-call": {
      if (expr.args.length !== 1) return undefined;
      const number = isCall(expr, "fn:number") ? casting(expr.args[0], "xs:double") : undefined;
      return expr.builtin.label === "fn:data"
        ? comparandOf(expr.args[0], subject)
        : number && { ...number, isNeverEmpty: true };
    }
    case "flwor":
      return rebound(expr, subject);
    default:
      return undefined;
  }
}

/** A comparand that is not cast. */
export function pathOf(expr: Expr, subject: Subject): RelativePath | undefined {
  const comparand = comparandOf(expr, subject);
  return comparand?.cast ? undefined : comparand?.path;
}

/** The optimizer moves a `where` into a predicate as `let $x := . return …`. */
function rebound({ clauses, result }: ExprOf<"flwor">, subject: Subject): Comparand | undefined {
  const [clause] = clauses;
  const isAlias = clauses.length === 1 && clause.kind === "let" && clause.value.kind === "context-item";
  return isAlias && !subject.variable && !clause.variable.type
    ? comparandOf(result, { ...subject, variable: clause.variable })
    : undefined;
}

function after({ steps }: RelativePath, expr: ExprOf<"step">): Comparand | undefined {
  const attribute = expr.axis === "attribute" && nameOf(expr);
  if (attribute) return { path: { steps, attribute } };
  const step = patternStep(expr);
  return step && !step.deep ? { path: { steps: [...steps, step] } } : undefined;
}

/** Leaves the predicates aside. */
export function patternStep(expr: ExprOf<"step">): PatternStep | undefined {
  const { axis, test } = expr;
  if ((axis !== "child" && axis !== "descendant") || test.kind !== "name") return undefined;
  const name = nameOf(expr);
  const isWildcard = test.namespace === undefined && test.local === undefined;
  return name || isWildcard ? { name, deep: axis === "descendant" } : undefined;
}

function nameOf({ test }: ExprOf<"step">): Name | undefined {
  if (test.kind !== "name" || test.namespace === undefined || test.local === undefined) return undefined;
  return { namespace: test.namespace, local: test.local };
}
