import type { Module } from "./declarations.ts";
import type { Clause, Entry, Expr, NodeName } from "./tree.ts";

export type Rewrite = (expr: Expr) => Expr;

/** The direct subexpressions, in the order in which they are written. */
export function children(expr: Expr): Expr[] {
  const found: Expr[] = [];
  mapChildren(expr, (child) => {
    found.push(child);
    return child;
  });
  return found;
}

/** Whether the expression, or one anywhere inside it, passes the test. */
export function containsExpr(expr: Expr, test: (expr: Expr) => boolean): boolean {
  return test(expr) || children(expr).some((child) => containsExpr(child, test));
}

/** Replaces, in place, each top-level expression of the module. */
export function rewriteModule(module: Module, rewrite: Rewrite): void {
  if (module.contextItem?.value) module.contextItem.value = rewrite(module.contextItem.value);
  for (const declaration of module.variables) declaration.value &&= rewrite(declaration.value);
  for (const declaration of module.functions) declaration.body = rewrite(declaration.body);
  module.body &&= rewrite(module.body);
}

/** A copy with each direct subexpression rewritten, in the order in which they are written. */
export function mapChildren(expr: Expr, rewrite: Rewrite): Expr {
  const all = (exprs: readonly Expr[]): Expr[] => exprs.map((child) => rewrite(child));
  switch (expr.kind) {
    case "literal":
    case "variable":
    case "context-item":
    case "root":
    case "function-reference":
      return expr;
    case "unresolved":
      if (expr.use.as !== "call") return expr;
      return { ...expr, use: { as: "call", args: expr.use.args.map((arg) => arg && rewrite(arg)) } };
    case "sequence":
      return { ...expr, items: all(expr.items) };
    case "assign":
      return { ...expr, value: rewrite(expr.value) };
    case "and":
    case "or":
    case "concat":
    case "database-scan":
      return { ...expr, operands: all(expr.operands) };
    case "search-path":
    case "database-count":
    case "database-exists":
      return { ...expr, operands: all(expr.operands), each: rewrite(expr.each) };
    case "database-nodes": {
      const operands = all(expr.operands);
      const conditions = expr.conditions.map((condition) => ({
        ...condition,
        value: rewrite(condition.value),
      }));
      return { ...expr, operands, conditions, each: expr.each && rewrite(expr.each) };
    }
    case "arithmetic":
    case "value-comparison":
    case "general-comparison":
    case "node-comparison":
    case "node-set":
    case "path":
    case "simple-map":
      return { ...expr, left: rewrite(expr.left), right: rewrite(expr.right) };
    case "unary":
    case "instance-of":
    case "treat":
    case "cast":
    case "castable":
      return { ...expr, operand: rewrite(expr.operand) };
    case "range":
    case "position-range":
      return { ...expr, from: rewrite(expr.from), to: rewrite(expr.to) };
    case "lookup":
      return { ...expr, base: rewrite(expr.base), key: expr.key && rewrite(expr.key) };
    case "step":
      return { ...expr, predicates: all(expr.predicates) };
    case "filter":
      return { ...expr, base: rewrite(expr.base), predicate: rewrite(expr.predicate) };
    case "if":
      return {
        ...expr,
        condition: rewrite(expr.condition),
        then: rewrite(expr.then),
        otherwise: rewrite(expr.otherwise),
      };
    case "flwor":
      return {
        ...expr,
        clauses: expr.clauses.map((clause) => mapClause(clause, rewrite)),
        result: rewrite(expr.result),
      };
    case "quantified":
      return { ...expr, source: rewrite(expr.source), condition: rewrite(expr.condition) };
    case "switch":
      return {
        ...expr,
        operand: rewrite(expr.operand),
        cases: expr.cases.map(({ values, result }) => ({ values: all(values), result: rewrite(result) })),
        otherwise: rewrite(expr.otherwise),
      };
    case "typeswitch":
      return {
        ...expr,
        operand: rewrite(expr.operand),
        cases: expr.cases.map((branch) => mapResult(branch, rewrite)),
        otherwise: mapResult(expr.otherwise, rewrite),
      };
    case "try":
      return {
        ...expr,
        body: rewrite(expr.body),
        catches: expr.catches.map((branch) => mapResult(branch, rewrite)),
      };
    case "builtin-call":
    case "declared-call":
      return { ...expr, args: all(expr.args) };
    case "dynamic-call":
      return { ...expr, callee: rewrite(expr.callee), args: all(expr.args) };
    case "partial-application":
      return { ...expr, callee: rewrite(expr.callee), args: expr.args.map((arg) => arg && rewrite(arg)) };
    case "inline-function":
      return { ...expr, body: rewrite(expr.body) };
    case "document":
    case "text":
    case "comment":
    case "curly-array":
    case "value-node":
      return { ...expr, content: rewrite(expr.content) };
    case "element":
      return { ...expr, name: mapName(expr.name, rewrite), content: all(expr.content) };
    case "attribute":
      return { ...expr, name: mapName(expr.name, rewrite), parts: all(expr.parts) };
    case "processing-instruction":
    case "namespace":
      return { ...expr, name: mapName(expr.name, rewrite), content: rewrite(expr.content) };
    case "string-template":
      return { ...expr, parts: all(expr.parts) };
    case "map":
    case "object-node":
      return { ...expr, entries: expr.entries.map((entry) => mapEntry(entry, rewrite)) };
    case "square-array":
      return { ...expr, members: all(expr.members) };
  }
}

export function mapClause(clause: Clause, rewrite: Rewrite): Clause {
  const mapValue = <Part extends { readonly value: Expr }>(part: Part): Part => ({
    ...part,
    value: rewrite(part.value),
  });
  switch (clause.kind) {
    case "for":
      return { ...clause, source: rewrite(clause.source) };
    case "let":
      return mapValue(clause);
    case "where":
      return { ...clause, condition: rewrite(clause.condition) };
    case "count":
      return clause;
    case "order-by":
      return { ...clause, keys: clause.keys.map(mapValue), limit: clause.limit && rewrite(clause.limit) };
    case "group-by":
      return { ...clause, keys: clause.keys.map(mapValue), regrouped: clause.regrouped.map(mapValue) };
    case "window":
      return {
        ...clause,
        source: rewrite(clause.source),
        start: { ...clause.start, when: rewrite(clause.start.when) },
        end: clause.end && { ...clause.end, when: rewrite(clause.end.when) },
      };
  }
}

function mapResult<Branch extends { readonly result: Expr }>(branch: Branch, rewrite: Rewrite): Branch {
  return { ...branch, result: rewrite(branch.result) };
}

function mapName<Fixed>(name: NodeName<Fixed>, rewrite: Rewrite): NodeName<Fixed> {
  return name.computed ? { computed: rewrite(name.computed) } : name;
}

function mapEntry({ key, value }: Entry, rewrite: Rewrite): Entry {
  return { key: rewrite(key), value: rewrite(value) };
}
