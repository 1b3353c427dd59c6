// In 1.0-ml, `$array[2]` is the second member of a json:array.
import { QName } from "../../model/atomic/qname.ts";
import { CTS_NAMESPACE, FN_NAMESPACE, XDMP_NAMESPACE, XS_NAMESPACE } from "../../model/namespaces.ts";
import { atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { localVariable } from "../syntax/build.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import type { Expr, ExprOf, Variable } from "../syntax/tree.ts";
import type { Symbols } from "./symbols.ts";

const JSON_ARRAY: SequenceType = { item: { kind: "marklogic", name: "json:array" }, occurrence: "" };
const RESULT = new QName(XDMP_NAMESPACE, "result", "xdmp");
const MEMBER_AT = new QName(XDMP_NAMESPACE, "member-at", "xdmp");

/** Only a variable that may hold an array is tested as the query runs, so that the others keep their static types. */
export class ArrayPredicates {
  private readonly neverArrays = new Set<Variable>();

  /** Before its clauses are resolved. */
  notice(flwor: ExprOf<"flwor">): void {
    for (const clause of flwor.clauses) {
      if (clause.kind !== "let" && clause.kind !== "for") continue;
      if (!mayGiveArray(clause.kind === "let" ? clause.value : clause.source))
        this.neverArrays.add(clause.variable);
    }
  }

  /** `written` is the filter before it was resolved. */
  rewrite(
    written: ExprOf<"filter">,
    filter: ExprOf<"filter">,
    context: StaticContext,
    resolve: (expr: Expr) => Expr,
  ): Expr {
    const { base, location } = filter;
    if (base.kind !== "variable" || !this.mayHoldArray(base.variable) || !isPosition(written.predicate))
      return filter;
    const args = [written.base, written.predicate];
    const tests = [JSON_ARRAY, atomicType("xs:numeric")].map((type, index): Expr => ({
      kind: "instance-of",
      operand: resolve(args[index]),
      type,
      location,
    }));
    const member = resolve({
      kind: "unresolved",
      name: MEMBER_AT,
      use: { as: "call", args },
      context,
      location,
    });
    return {
      kind: "if",
      condition: { kind: "and", operands: tests, location },
      then: member,
      otherwise: filter,
      location,
    };
  }

  private mayHoldArray(variable: Variable): boolean {
    return allowsArray(variable.type) && !this.neverArrays.has(variable);
  }
}

/** `f()[2]` becomes `let $result := f() return $result[2]`, if the function may give an array. */
export function withResultInVariable(filter: ExprOf<"filter">, symbols: Symbols): Expr | undefined {
  const { base, location } = filter;
  if (
    base.kind !== "unresolved" ||
    base.use.as !== "call" ||
    !mayGiveArray(base) ||
    !isPosition(filter.predicate)
  )
    return undefined;
  const arity = base.use.args.length;
  const target = symbols
    .readingsOf(base.name)
    .map((name) => symbols.findFunction(name, arity))
    .find(Boolean);
  if (!target || target.kind === "constructor") return undefined;
  if (!allowsArray(target.kind === "builtin" ? target.builtin.result : target.declaration.returnType))
    return undefined;
  const variable = localVariable(RESULT, location);
  const result: Expr = { ...filter, base: { ...base, name: RESULT, use: { as: "variable" } } };
  return { kind: "flwor", clauses: [{ kind: "let", variable, value: base }], result, location };
}

function allowsArray(type: SequenceType | undefined): boolean {
  const item = type?.item;
  return (
    item === undefined || item.kind === "item" || (item.kind === "marklogic" && item.name === "json:array")
  );
}

function mayGiveArray(expr: Expr): boolean {
  if (expr.kind !== "unresolved") return false;
  return (
    expr.use.as === "variable" || ![FN_NAMESPACE, CTS_NAMESPACE, XS_NAMESPACE].includes(expr.name.namespace)
  );
}

/** Whether a predicate, as written, may be one number that does not depend on the focus. */
function isPosition(expr: Expr | undefined): boolean {
  if (expr?.kind === "arithmetic") return isPosition(expr.left) && isPosition(expr.right);
  if (expr?.kind !== "unresolved") return expr?.kind === "literal" && typeof expr.value === "number";
  const { use } = expr;
  return use.as === "variable" || (use.as === "call" && use.args.length > 0 && use.args.every(isPosition));
}
