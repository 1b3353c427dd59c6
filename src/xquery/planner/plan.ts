import { FN_NAMESPACE } from "../../model/namespaces.ts";
import type { Statement } from "../analysis/program.ts";
import type { FunctionTable } from "../function-table.ts";
import { variablesOfClause } from "../inference/dependencies.ts";
import { hasEffect, WRITES } from "../inference/effects.ts";
import { expressionsOfClause } from "../inference/tree-edits.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import { mapChildren, mapClause, rewriteModule } from "../syntax/traverse.ts";
import type { Clause, ClauseOf, DatabaseSearch, Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { chainOf, indexablePart, joinChain, type Link, staysInDocument } from "./chains.ts";
import { normalize } from "./normalize.ts";
import { Operands } from "./operands.ts";
import { DOCUMENT_PLACE, isSingle, type Place } from "./places.ts";
import { allOf } from "./query-template.ts";
import { Translator } from "./translator.ts";

interface PlanOptions {
  readonly functions: FunctionTable;
  /** False makes each path read every document of its source, which must not change an answer. */
  readonly useIndexes?: boolean;
}

interface DatabasePath {
  readonly scan: ExprOf<"database-scan">;
  readonly links: readonly Link[];
}

/** The conditions of the `where` clauses that test a `for` clause's variable. */
export interface Restriction {
  readonly variable: Variable;
  readonly conditions: readonly Expr[];
  readonly unbound: ReadonlySet<Variable>;
}

/** Gives each path over the database its index query, in place. The path's own tests still run. */
export function planStatement(statement: Statement, { functions, useIndexes = true }: PlanOptions): void {
  for (const module of statement.modules) rewriteModule(module, normalize);
  if (!useIndexes) return;
  for (const module of statement.modules) rewriteModule(module, new Planner(functions, module.context).plan);
}

class Planner {
  private readonly functions: FunctionTable;
  private readonly context: StaticContext;

  constructor(functions: FunctionTable, context: StaticContext) {
    this.functions = functions;
    this.context = context;
  }

  readonly plan = (expr: Expr): Expr => {
    switch (expr.kind) {
      case "path":
      case "filter":
        return this.planPath(expr);
      case "builtin-call":
        return this.planCall(expr) ?? mapChildren(expr, this.plan);
      case "search-path": {
        const { links } = chainOf(expr.each);
        const { search } = this.search({ scan: { ...expr, kind: "database-scan" }, links });
        return { ...expr, ...search, each: this.plan(expr.each) };
      }
      case "and":
      case "or":
      case "step":
        return mapChildren(expr, this.planCondition);
      case "if":
      case "quantified":
        return mapChildren(expr, (child) =>
          child === expr.condition ? this.planCondition(child) : this.plan(child),
        );
      case "flwor":
        return { ...expr, clauses: expr.clauses.map(this.planClause), result: this.plan(expr.result) };
      default:
        return mapChildren(expr, this.plan);
    }
  };

  /** An expression of which only the effective boolean value matters. */
  private readonly planCondition = (expr: Expr): Expr => this.summary("exists", expr) ?? this.plan(expr);

  private readonly planClause = (clause: Clause, index: number, clauses: readonly Clause[]): Clause => {
    if (clause.kind !== "for" || !databasePathOf(clause.source)) {
      return mapClause(clause, clause.kind === "where" ? this.planCondition : this.plan);
    }
    const restriction = bindsPlainly(clause)
      ? restrictionOf(clause.variable, clauses.slice(index + 1))
      : undefined;
    return { ...clause, source: this.planPath(clause.source, restriction) };
  };

  private planCall(call: ExprOf<"builtin-call">): Expr | undefined {
    const [input] = call.args;
    switch (call.builtin.label) {
      case "fn:count":
        return call.args.length === 1 ? this.summary("count", input) : undefined;
      case "fn:exists":
      case "fn:boolean":
        return this.summary("exists", input);
      case "fn:empty":
      case "fn:not": {
        const exists = this.summary("exists", input);
        return exists && this.call("not", exists);
      }
      default:
        return undefined;
    }
  }

  private planPath(expr: Expr, restriction?: Restriction): Expr {
    const path = databasePathOf(expr);
    const { start, links } = chainOf(expr);
    const planned = path ? { ...path.scan, ...this.search(path, restriction).search } : this.plan(start);
    return joinChain({ start: planned, links: links.map(this.planLink) });
  }

  private readonly planLink = (link: Link): Link =>
    link.kind === "path"
      ? { ...link, right: this.plan(link.right) }
      : { ...link, predicate: this.planCondition(link.predicate) };

  /** Counts a path's nodes, or tests for one, reading only the documents that the indexes leave in doubt. */
  private summary(aggregate: "count" | "exists", expr: Expr): Expr | undefined {
    const path = databasePathOf(expr);
    if (!path?.links.every(staysInDocument)) return undefined;
    const { location } = path.scan;
    const { search, place } = this.search(path);
    const each = this.call(
      aggregate,
      joinChain({ start: { kind: "context-item", location }, links: path.links.map(this.planLink) }),
    );
    if (aggregate === "exists") return { kind: "database-exists", ...search, each, location };
    // A document that is not read counts as one.
    return {
      kind: "database-count",
      ...search,
      query: allOf(search.query, isSingle(place, location)),
      each,
      location,
    };
  }

  private search(
    { scan, links }: DatabasePath,
    restriction?: Restriction,
  ): { search: DatabaseSearch; place: Place } {
    const operands = new Operands(scan.operands.map(this.plan), restriction?.unbound);
    const translator = new Translator(operands, this.context.collation);
    const { followed, rest } = indexablePart(links);
    const { query, place } = translator.selection(DOCUMENT_PLACE, followed);
    const conditions =
      restriction && !rest
        ? restriction.conditions.map((condition) =>
            translator.condition(condition, { place, variable: restriction.variable }),
          )
        : [];
    return { search: { query: allOf(scan.query, query, ...conditions), operands: operands.exprs }, place };
  }

  private call(local: string, input: Expr): Expr {
    const builtin = this.functions.find(FN_NAMESPACE, local, 1, this.context.dialect);
    if (!builtin) throw new Error(`The function table lacks fn:${local}.`);
    return { kind: "builtin-call", builtin, args: [input], context: this.context, location: input.location };
  }
}

function databasePathOf(expr: Expr): DatabasePath | undefined {
  const { start, links } = chainOf(expr);
  return start.kind === "database-scan" ? { scan: start, links } : undefined;
}

/** Whether the variable is each item as it is, and nothing counts the items. */
export function bindsPlainly({ variable, position, allowingEmpty }: ClauseOf<"for">): boolean {
  return !position && !allowingEmpty && !variable.assigned && variable.type?.item.kind !== "atomic";
}

/** Gathers conditions up to the first clause that would notice if tuples were dropped before it. */
export function restrictionOf(variable: Variable, later: readonly Clause[]): Restriction {
  const end = later.findIndex(
    (clause) => clause.kind === "count" || clause.kind === "group-by" || writes(clause),
  );
  const conditions = (end < 0 ? later : later.slice(0, end)).flatMap((clause) =>
    clause.kind === "where" ? [clause.condition] : [],
  );
  return { variable, conditions, unbound: new Set([variable, ...later.flatMap(variablesOfClause)]) };
}

function writes(clause: Clause): boolean {
  return expressionsOfClause(clause).some((expr) => hasEffect(expr, WRITES));
}
