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

/** True of most expressions that have no parts, which are not worth keeping facts about. */
export function isLeaf(expr: Expr): boolean {
  const { kind } = expr;
  return kind === "step"
    ? expr.predicates.length === 0
    : kind === "literal" || kind === "variable" || kind === "context-item";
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

/** Rewrites each direct subexpression, in the order in which they are written. If none changes, nothing is copied. */
export function mapChildren(expr: Expr, rewrite: Rewrite): Expr {
  switch (expr.kind) {
    case "literal":
    case "variable":
    case "context-item":
    case "root":
    case "function-reference":
      return expr;
    case "unresolved":
      if (expr.use.as !== "call") return expr;
      return changed(expr, {
        use: changed(expr.use, { args: mapList(expr.use.args, (arg) => arg && rewrite(arg)) }),
      });
    case "sequence":
      return changed(expr, { items: mapList(expr.items, rewrite) });
    case "assign":
      return changed(expr, { value: rewrite(expr.value) });
    case "and":
    case "or":
    case "concat":
    case "database-scan":
      return changed(expr, { operands: mapList(expr.operands, rewrite) });
    case "search-path":
    case "database-count":
    case "database-exists":
      return changed(expr, { operands: mapList(expr.operands, rewrite), each: rewrite(expr.each) });
    case "database-nodes": {
      const operands = mapList(expr.operands, rewrite);
      const conditions = mapList(expr.conditions, (condition) =>
        changed(condition, {
          value: rewrite(condition.value),
        }),
      );
      return changed(expr, { operands, conditions, each: expr.each && rewrite(expr.each) });
    }
    case "arithmetic":
    case "value-comparison":
    case "general-comparison":
    case "node-comparison":
    case "node-set":
    case "path":
    case "simple-map":
      return changed(expr, { left: rewrite(expr.left), right: rewrite(expr.right) });
    case "unary":
    case "instance-of":
    case "treat":
    case "cast":
    case "castable":
      return changed(expr, { operand: rewrite(expr.operand) });
    case "range":
    case "position-range":
      return changed(expr, { from: rewrite(expr.from), to: rewrite(expr.to) });
    case "lookup":
      return changed(expr, { base: rewrite(expr.base), key: expr.key && rewrite(expr.key) });
    case "step":
      return changed(expr, { predicates: mapList(expr.predicates, rewrite) });
    case "filter":
      return changed(expr, { base: rewrite(expr.base), predicate: rewrite(expr.predicate) });
    case "if":
      return changed(expr, {
        condition: rewrite(expr.condition),
        then: rewrite(expr.then),
        otherwise: rewrite(expr.otherwise),
      });
    case "flwor":
      return changed(expr, {
        clauses: mapList(expr.clauses, (clause) => mapClause(clause, rewrite)),
        result: rewrite(expr.result),
      });
    case "quantified":
      return changed(expr, { source: rewrite(expr.source), condition: rewrite(expr.condition) });
    case "switch":
      return changed(expr, {
        operand: rewrite(expr.operand),
        cases: mapList(expr.cases, (branch) =>
          changed(branch, { values: mapList(branch.values, rewrite), result: rewrite(branch.result) }),
        ),
        otherwise: rewrite(expr.otherwise),
      });
    case "typeswitch":
      return changed(expr, {
        operand: rewrite(expr.operand),
        cases: mapList(expr.cases, (branch) => mapResult(branch, rewrite)),
        otherwise: mapResult(expr.otherwise, rewrite),
      });
    case "try":
      return changed(expr, {
        body: rewrite(expr.body),
        catches: mapList(expr.catches, (branch) => mapResult(branch, rewrite)),
      });
    case "builtin-call":
    case "declared-call":
      return changed(expr, { args: mapList(expr.args, rewrite) });
    case "dynamic-call":
      return changed(expr, { callee: rewrite(expr.callee), args: mapList(expr.args, rewrite) });
    case "partial-application":
      return changed(expr, {
        callee: rewrite(expr.callee),
        args: mapList(expr.args, (arg) => arg && rewrite(arg)),
      });
    case "inline-function":
      return changed(expr, { body: rewrite(expr.body) });
    case "document":
    case "text":
    case "comment":
    case "curly-array":
    case "value-node":
      return changed(expr, { content: rewrite(expr.content) });
    case "element":
      return changed(expr, { name: mapName(expr.name, rewrite), content: mapList(expr.content, rewrite) });
    case "attribute":
      return changed(expr, { name: mapName(expr.name, rewrite), parts: mapList(expr.parts, rewrite) });
    case "processing-instruction":
    case "namespace":
      return changed(expr, { name: mapName(expr.name, rewrite), content: rewrite(expr.content) });
    case "string-template":
      return changed(expr, { parts: mapList(expr.parts, rewrite) });
    case "map":
    case "object-node":
      return changed(expr, { entries: mapList(expr.entries, (entry) => mapEntry(entry, rewrite)) });
    case "square-array":
      return changed(expr, { members: mapList(expr.members, rewrite) });
  }
}

export function mapClause(clause: Clause, rewrite: Rewrite): Clause {
  const mapValue = <Part extends { readonly value: Expr }>(part: Part): Part =>
    changed(part, { value: rewrite(part.value) } as Partial<Part>);
  switch (clause.kind) {
    case "for":
      return changed(clause, { source: rewrite(clause.source) });
    case "let":
      return mapValue(clause);
    case "where":
      return changed(clause, { condition: rewrite(clause.condition) });
    case "count":
      return clause;
    case "order-by":
      return changed(clause, {
        keys: mapList(clause.keys, mapValue),
        limit: clause.limit && rewrite(clause.limit),
      });
    case "group-by":
      return changed(clause, {
        keys: mapList(clause.keys, mapValue),
        regrouped: mapList(clause.regrouped, mapValue),
      });
    case "window":
      return changed(clause, {
        source: rewrite(clause.source),
        start: changed(clause.start, { when: rewrite(clause.start.when) }),
        end: clause.end && changed(clause.end, { when: rewrite(clause.end.when) }),
      });
  }
}

function mapResult<Branch extends { readonly result: Expr }>(branch: Branch, rewrite: Rewrite): Branch {
  return changed(branch, { result: rewrite(branch.result) } as Partial<Branch>);
}

function mapName<Fixed>(name: NodeName<Fixed>, rewrite: Rewrite): NodeName<Fixed> {
  return name.computed ? changed(name, { computed: rewrite(name.computed) }) : name;
}

function mapEntry(entry: Entry, rewrite: Rewrite): Entry {
  return changed(entry, { key: rewrite(entry.key), value: rewrite(entry.value) });
}

/** The same object if it has these parts already, so that what is known of it stays known. */
function changed<Whole extends object>(whole: Whole, parts: NoInfer<Partial<Whole>>): Whole {
  for (const name in parts) if (parts[name] !== whole[name]) return { ...whole, ...parts };
  return whole;
}

function mapList<Part>(parts: readonly Part[], map: (part: Part) => Part): readonly Part[] {
  let mapped: Part[] | undefined;
  for (let index = 0; index < parts.length; index++) {
    const part = map(parts[index]);
    if (part !== parts[index]) (mapped ??= parts.slice())[index] = part;
  }
  return mapped ?? parts;
}
