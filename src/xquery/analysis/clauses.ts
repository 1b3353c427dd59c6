import { CoppiceError } from "../../model/errors.ts";
import { variablesOfClause } from "../inference/dependencies.ts";
import { localVariable } from "../syntax/build.ts";
import { windowVariables } from "../syntax/flwor.ts";
import { mapClause } from "../syntax/traverse.ts";
import type {
  Clause,
  ClauseOf,
  Expr,
  ExprOf,
  Regrouping,
  Variable,
  WindowCondition,
} from "../syntax/tree.ts";
import type { Resolver } from "./resolver.ts";

export function resolveFlwor(expr: ExprOf<"flwor">, resolver: Resolver): Expr {
  const { scope } = resolver;
  const outerSize = scope.size;
  return scope.within([], () => {
    const clauses = expr.clauses.map((clause) => resolveClause(clause, resolver, outerSize));
    const result = resolver.resolve(expr.result);
    return { ...expr, clauses: withoutUnusedRegroupings(clauses, resolver.used), result };
  });
}

/** Also brings the clause's variables into scope. */
function resolveClause(clause: Clause, resolver: Resolver, outerSize: number): Clause {
  if (clause.kind === "window") return resolveWindow(clause, resolver);
  const resolved =
    clause.kind === "group-by"
      ? resolveGroupBy(clause, resolver, resolver.scope.visibleSince(outerSize))
      : mapClause(clause, resolver.resolve);
  resolver.scope.bind(...variablesOfClause(resolved));
  return resolved;
}

function resolveWindow(clause: ClauseOf<"window">, { scope, resolve }: Resolver): Clause {
  const resolveCondition = (condition: WindowCondition): WindowCondition => {
    scope.bind(...windowVariables(condition));
    return { ...condition, when: resolve(condition.when) };
  };
  const source = resolve(clause.source);
  const start = resolveCondition(clause.start);
  const end = clause.end && resolveCondition(clause.end);
  scope.bind(clause.variable);
  return { ...clause, source, start, end };
}

function resolveGroupBy(
  clause: ClauseOf<"group-by">,
  resolver: Resolver,
  tuple: readonly Variable[],
): Clause {
  const others = new Set(tuple);
  for (const { name, location } of clause.keys.map((key) => key.variable)) {
    const variable = resolver.scope.find(name);
    if (!variable || !tuple.includes(variable)) {
      throw new CoppiceError("XQST0094", `To group by $${name}, an earlier clause must bind it.`, {
        location,
      });
    }
    others.delete(variable);
  }
  const keys = clause.keys.map((key) => ({ ...key, value: resolver.resolve(key.value) }));
  return { kind: "group-by", keys, regrouped: [...others].map(regroupingOf) };
}

function regroupingOf(variable: Variable): Regrouping {
  const { name, location } = variable;
  return { value: { kind: "variable", variable, location }, variable: localVariable(name, location) };
}

/** Goes backwards, because a regrouping that is kept uses the variable of an earlier one. */
function withoutUnusedRegroupings(clauses: readonly Clause[], used: Set<Variable>): Clause[] {
  const prune = (clause: Clause): Clause => {
    if (clause.kind !== "group-by") return clause;
    const regrouped = clause.regrouped.filter(({ variable }) => used.has(variable));
    for (const { value } of regrouped) if (value.kind === "variable") used.add(value.variable);
    return { ...clause, regrouped };
  };
  return clauses.toReversed().map(prune).reverse();
}
