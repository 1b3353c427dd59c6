// Gives paths over the database the range and geospatial indexes of that database. It runs after the optimizer.
import type { IndexDefinition } from "../../../index/columns/definition.ts";
import type { Statement } from "../../analysis/program.ts";
import { Types } from "../../inference/types.ts";
import { literal } from "../../syntax/build.ts";
import { containsExpr, mapChildren, mapClause, rewriteModule } from "../../syntax/traverse.ts";
import type { Clause, Expr, ExprOf } from "../../syntax/tree.ts";
import { chainOf, joinChain } from "../chains.ts";
import { bindsPlainly, restrictionOf } from "../plan.ts";
import { PathPlan, type PlanContext } from "./path-plan.ts";

const PATH_KINDS: readonly Expr["kind"][] = ["database-scan", "database-count", "database-exists"];

export function hasDatabasePath({ modules }: Statement): boolean {
  return modules.some(({ body, variables, functions }) =>
    [body, ...variables.map(({ value }) => value), ...functions.map((each) => each.body)].some(
      (expr) => expr && containsExpr(expr, ({ kind }) => PATH_KINDS.includes(kind)),
    ),
  );
}

export function planColumns({ modules }: Statement, indexes: readonly IndexDefinition[]): void {
  const types = new Types(modules);
  for (const module of modules) {
    const planner = new ColumnPlanner({ indexes, types, collation: module.context.collation });
    rewriteModule(module, (expr) => {
      types.of(expr);
      return planner.plan(expr);
    });
  }
}

class ColumnPlanner {
  private readonly context: PlanContext;

  constructor(context: PlanContext) {
    this.context = context;
  }

  readonly plan = (expr: Expr): Expr => {
    switch (expr.kind) {
      case "path":
      case "filter":
        return this.finish(PathPlan.of(expr, this.context), expr);
      case "database-count":
      case "database-exists":
        return this.planSummary(expr);
      case "builtin-call":
        return this.planCall(expr) ?? mapChildren(expr, this.plan);
      case "flwor":
        return { ...expr, clauses: expr.clauses.map(this.planClause), result: this.plan(expr.result) };
      default:
        return mapChildren(expr, this.plan);
    }
  };

  /** Plans what lies inside a chain, and not the shorter chains that it starts with. */
  private finish(path: PathPlan | undefined, original: Expr): Expr {
    const { start, links } = chainOf(path?.nodes() ?? original);
    return joinChain({
      start: this.plan(start),
      links: links.map((link) =>
        link.kind === "path"
          ? { ...link, right: this.plan(link.right) }
          : { ...link, predicate: this.plan(link.predicate) },
      ),
    });
  }

  private planSummary(expr: ExprOf<"database-count" | "database-exists">): Expr {
    const { query, operands, each, location } = expr;
    if (each.kind !== "builtin-call") return mapChildren(expr, this.plan);
    const chain = joinChain({
      start: { kind: "database-scan", query, operands, location },
      links: chainOf(each.args[0]).links,
    });
    const path = PathPlan.of(chain, this.context);
    if (!path?.usesColumns) return mapChildren({ ...expr, hints: path?.hints }, this.plan);
    const count = expr.kind === "database-count" ? path.count() : undefined;
    return count ? this.plan(count) : { ...each, args: [this.finish(path, chain)] };
  }

  private planCall(call: ExprOf<"builtin-call">): Expr | undefined {
    const { builtin, args, location } = call;
    if (!["fn:count", "fn:distinct-values", "fn:min", "fn:max"].includes(builtin.label)) return undefined;
    const [input, ...others] = args;
    const mapped = input.kind === "simple-map" ? input : undefined;
    const source = mapped?.left ?? input;
    const path = PathPlan.of(source, this.context);
    if (!path) return undefined;
    if (builtin.label === "fn:count") {
      const count = mapped ? undefined : path.count();
      return count && this.plan(count);
    }
    const values = builtin.label === "fn:distinct-values" && !mapped ? path.values() : undefined;
    if (builtin.label !== "fn:distinct-values" && others.length === 0) {
      path.keepExtreme(builtin.label === "fn:max", literal(1, location), mapped?.right);
    }
    const nodes = values ? this.plan(values) : this.finish(path, source);
    return {
      ...call,
      args: [
        mapped ? { ...mapped, left: nodes, right: this.plan(mapped.right) } : nodes,
        ...others.map(this.plan),
      ],
    };
  }

  private readonly planClause = (clause: Clause, index: number, clauses: readonly Clause[]): Clause => {
    if (clause.kind !== "for" || !bindsPlainly(clause)) return mapClause(clause, this.plan);
    const later = clauses.slice(index + 1);
    const path = PathPlan.of(clause.source, this.context, restrictionOf(clause.variable, later));
    if (!path) return mapClause(clause, this.plan);
    const sorting = later.find(({ kind }) => kind !== "let" && kind !== "where");
    const isOnlyLoop = clauses.slice(0, index).every(({ kind }) => kind === "let");
    if (sorting?.kind === "order-by" && sorting.limit && isOnlyLoop)
      path.keepFirst(clause.variable, sorting.keys[0], sorting.limit);
    return { ...clause, source: this.finish(path, clause.source) };
  };
}
