import type { Step } from "../../index/query.ts";
import type { Location } from "../../model/errors.ts";
import { describeStep } from "../../search/describe.ts";
import type { Statement } from "../analysis/program.ts";
import { isCall } from "../inference/tree-edits.ts";
import { children, rewriteModule } from "../syntax/traverse.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { chainOf } from "./chains.ts";
import { describeColumnReading, describeColumns, describeHint } from "./columns/describe.ts";
import { explainQuery } from "./explain-search.ts";
import { conjunctsOf, type QueryTemplate } from "./query-template.ts";

type Search = ExprOf<
  "database-scan" | "database-count" | "database-exists" | "database-nodes" | "search-path"
>;

const PURPOSES: Readonly<Record<Search["kind"], string>> = {
  "database-scan": "select from the database",
  "database-nodes": "select from the database",
  "search-path": "search the database",
  "database-count": "count in the database",
  "database-exists": "look for a match in the database",
};

/** A paragraph for each path over the database: what the indexes answer, and which documents are read. */
export function explainStatement(statement: Statement): string[] {
  const paragraphs: string[] = [];
  for (const module of statement.modules) {
    const exprs: Expr[] = [];
    rewriteModule(module, (expr) => collect(expr, exprs));
    const searches = exprs.filter(isSearch);
    const limited = new Set(exprs.filter(takesRange).map(sourceOf));
    const queries = new Map(
      exprs.flatMap((expr) => (isCall(expr, "cts:search") ? [[expr.args[0], explainQuery(expr)]] : [])),
    );
    searches.sort((a, b) => a.location.line - b.location.line || a.location.column - b.location.column);
    const where = module === statement.main ? "Line" : `${module.context.moduleUri}, line`;
    paragraphs.push(
      ...searches.map(
        (search) =>
          `${where} ${search.location.line}: ${explainSearch(search, limited.has(search), queries.get(search))}`,
      ),
    );
  }
  return paragraphs;
}

function collect(expr: Expr, found: Expr[]): Expr {
  found.push(expr);
  for (const child of children(expr)) collect(child, found);
  return expr;
}

function isSearch(expr: Expr): expr is Search {
  return Object.hasOwn(PURPOSES, expr.kind);
}

function sourceOf(expr: Expr): Expr {
  const { start } = chainOf(expr);
  return isCall(start, "cts:search") ? start.args[0] : start;
}

function takesRange(expr: Expr): boolean {
  return expr.kind === "filter" && expr.predicate.kind === "position-range";
}

function explainSearch(search: Search, isLimited: boolean, queryLines?: readonly string[]): string {
  const answered = conjunctsOf(search.query).filter(narrows);
  const lines = new Set(answered.map((part) => `${indexesOf(part)}: ${describe(part, search.operands)}`));
  if (search.kind === "database-nodes") {
    for (const line of describeColumns(search, (at) => describeOperand(search.operands[at]))) lines.add(line);
  }
  const undecided = undecidedIn(search).map(describeLocation);
  if (undecided.length > 0) lines.add(`filtered: the parts at ${[...new Set(undecided)].join("; ")}`);
  for (const line of queryLines ?? []) lines.add(line);
  const reading = queryLines
    ? "the documents that may match, in the order asked for"
    : search.kind === "database-nodes"
      ? describeColumnReading(search)
      : describeReading(search, answered.length > 0);
  lines.add(`reads: ${reading}${isLimited ? ", up to the end of the range" : ""}`);
  for (const hint of search.hints ?? []) lines.add(describeHint(hint));
  const isCount = search.kind === "database-nodes" && search.gives === "count";
  return [PURPOSES[isCount ? "database-count" : search.kind], ...lines].join("\n  ");
}

function undecidedIn(search: Search): Location[] {
  if (search.kind === "database-nodes" && search.conditions.length + search.selection.pattern.length > 0) {
    return search.conditions.flatMap(({ value, isIndexed }) => (isIndexed ? [] : [value.location]));
  }
  return leavesOf(search.query).flatMap((leaf) => (leaf.kind === "unknown" ? [leaf.location] : []));
}

function describeReading({ kind, query }: Search, isNarrowed: boolean): string {
  const leaves = leavesOf(query);
  const isExact = leaves.every((leaf) => leaf.kind !== "unknown" && leaf.kind !== "value");
  if (kind === "database-scan" || !isExact) {
    const documents = !isNarrowed
      ? "every document"
      : isExact
        ? "the documents that match"
        : "the documents that may match, to check them";
    return kind === "database-exists" ? `${documents}, until one matches` : documents;
  }
  const repeatable = new Set(
    leaves.flatMap((leaf) => (leaf.kind === "single" ? [describePath(leaf.steps)] : [])),
  );
  return repeatable.size === 0
    ? "no document"
    : `no document, unless it repeats ${[...repeatable].join(" or ")}`;
}

/** Whether the query can rule a document out. */
function narrows(query: QueryTemplate): boolean {
  return canBe(false, query);
}

function canBe(truth: boolean, query: QueryTemplate): boolean {
  switch (query.kind) {
    case "and":
    case "or": {
      const needsAll = truth === (query.kind === "and");
      return needsAll
        ? query.queries.every((part) => canBe(truth, part))
        : query.queries.some((part) => canBe(truth, part));
    }
    case "not":
      return canBe(!truth, query.query);
    case "unknown":
      return false;
    case "single":
      return truth;
    case "value":
      return !truth;
    default:
      return true;
  }
}

function leavesOf(query: QueryTemplate): QueryTemplate[] {
  if (query.kind === "not") return leavesOf(query.query);
  return "queries" in query ? query.queries.flatMap(leavesOf) : [query];
}

function indexesOf(query: QueryTemplate): string {
  const kinds = [
    ...new Set(
      leavesOf(query)
        .filter(narrows)
        .map(({ kind }) => kind),
    ),
  ];
  return `${kinds.join(" and ")} ${kinds.length > 1 ? "indexes" : "index"}`;
}

function describe(query: QueryTemplate, operands: readonly Expr[], isNested = false): string {
  switch (query.kind) {
    case "and":
    case "or": {
      const parts = query.queries.filter(({ kind }) => kind !== "single" && kind !== "unknown");
      if (parts.length === 1) return describe(parts[0], operands, isNested);
      const text = parts.map((part) => describe(part, operands, true)).join(` ${query.kind} `);
      return isNested ? `(${text})` : text;
    }
    case "not": {
      const text = describe(query.query, operands, true);
      return text.startsWith("has ") ? `lacks ${text.slice("has ".length)}` : `not ${text}`;
    }
    case "path":
      return `has ${describePath(query.steps)}`;
    case "name":
      return `has //${describeStep(query.step)}`;
    case "value":
      return `${describeStep(query.step)} = ${describeOperand(operands[query.operand])}`;
    case "collection":
      return `in ${describeOperand(operands[query.operand])}`;
    case "directory":
      return `${query.depth === "infinity" ? "below" : "directly in"} ${describeOperand(operands[query.operand])}`;
    case "single":
    case "unknown":
      return "passes a filter";
  }
}

function describePath(steps: readonly Step[]): string {
  return steps.map((step) => `/${describeStep(step)}`).join("");
}

function describeOperand(expr: Expr): string {
  switch (expr.kind) {
    case "literal":
      return typeof expr.value === "string" ? JSON.stringify(expr.value) : String(expr.value);
    case "variable":
      return `$${expr.variable.name}`;
    case "sequence":
      return `(${expr.items.map(describeOperand).join(", ")})`;
    case "cast":
      return `${expr.type}(${describeOperand(expr.operand)})`;
    case "try":
      return describeOperand(expr.body);
    default:
      return `the value at ${describeLocation(expr.location)}`;
  }
}

function describeLocation({ line, column }: Location): string {
  return `line ${line}, column ${column}`;
}
