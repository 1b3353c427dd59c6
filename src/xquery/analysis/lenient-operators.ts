// Operators that take more in 1.0-ml than in the standard, written with those of the standard.
import { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { FN_NAMESPACE } from "../../model/namespaces.ts";
import { emptySequence, localVariable } from "../syntax/build.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import type { Clause, Expr, ExprOf, Variable } from "../syntax/tree.ts";

/**
 * `(1, 2) * 3` becomes `for $a in (1, 2) return $a * 3`. Only an operand that is written as several items is mapped:
 * if any might be, no arithmetic on a path or a parameter would be known to give one number.
 */
export function withMappedOperands(expr: ExprOf<"arithmetic">): Expr {
  const { location } = expr;
  const clauses: Clause[] = [];
  const [left, right] = [expr.left, expr.right].map((source): Expr => {
    if (!isList(source)) return source;
    const variable = operandVariable(clauses.length, location);
    clauses.push({ kind: "for", variable, allowingEmpty: false, source });
    return { kind: "variable", variable, location };
  });
  return clauses.length === 0 ? expr : { kind: "flwor", clauses, result: { ...expr, left, right }, location };
}

function isList(expr: Expr): boolean {
  if (expr.kind === "sequence") return expr.items.length > 1 || expr.items.some(isList);
  if (expr.kind === "simple-map") return isList(expr.left);
  return expr.kind === "range";
}

/** The operands of which only the effective boolean value is used. */
export function conditionsOf(expr: Expr): readonly (Expr | undefined)[] {
  switch (expr.kind) {
    case "if":
    case "quantified":
      return [expr.condition];
    case "and":
    case "or":
      return expr.operands;
    case "step":
      return expr.predicates;
    case "filter":
      return [expr.predicate];
    case "flwor":
      return expr.clauses.flatMap((clause) => (clause.kind === "where" ? clause.condition : []));
    case "unresolved":
      return expr.use.as === "call" && expr.name.local === "not" && expr.name.namespace === FN_NAMESPACE
        ? expr.use.args
        : [];
    default:
      return [];
  }
}

/** `eq` is `=`, with its casts and its sequences, except that an empty operand gives nothing. The result is not yet resolved. */
export function asGeneralComparison(
  expr: ExprOf<"value-comparison">,
  isCondition: boolean,
  context: StaticContext,
): Expr {
  const { location } = expr;
  if (isCondition) return { ...expr, kind: "general-comparison" };
  const variables = [0, 1].map((index) => operandVariable(index, location));
  const operands = (): Expr[] =>
    variables.map(({ name }) => ({ kind: "unresolved", name, use: { as: "variable" }, context, location }));
  const call = (local: string, arg: Expr): Expr => ({
    kind: "unresolved",
    name: new QName(FN_NAMESPACE, local, "fn"),
    use: { as: "call", args: [arg] },
    context,
    location,
  });
  const [left, right] = operands();
  const result: Expr = {
    kind: "if",
    condition: { kind: "and", operands: operands().map((operand) => call("exists", operand)), location },
    then: { ...expr, kind: "general-comparison", left, right },
    otherwise: emptySequence(location),
    location,
  };
  const clauses = [expr.left, expr.right].map((value, index): Clause => ({
    kind: "let",
    variable: variables[index],
    value,
  }));
  return { kind: "flwor", clauses, result, location };
}

function operandVariable(index: number, location: Location): Variable {
  return localVariable(new QName("urn:coppice:operand", `operand${index}`), location);
}
