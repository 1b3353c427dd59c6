// Where an updating expression may stand: only where its value would be the value of what is around it.
import { CoppiceError } from "../../model/errors.ts";
import { isEmpty } from "../inference/static-type.ts";
import { branchesOf } from "../inference/tail-calls.ts";
import type { Module } from "../syntax/declarations.ts";
import { children } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";
import { isUpdatingFunction } from "../syntax/update-names.ts";
import { operationOf, updateBuiltin } from "../update/operations.ts";
import { ampedBody } from "./amps.ts";

/** A vacuous expression, such as `()`, gives neither items nor updates, and so may stand beside either. */
type Category = "simple" | "updating" | "vacuous";

/** Checks a resolved module, and makes a body that updates apply its updates. */
export function checkUpdates(module: Module): void {
  const { contextItem, variables, functions, body, context } = module;
  for (const value of [contextItem?.value, ...variables.map(({ value }) => value)])
    if (value) requireSimple(value);
  for (const declaration of functions) {
    const own = ampedBody(declaration);
    if (isUpdatingFunction(declaration))
      requireUpdating(own, `The body of the updating function ${declaration.name}`);
    else requireSimple(own, ` To update in ${declaration.name}, write "declare updating function".`);
  }
  if (!body || categoryOf(body) !== "updating") return;
  const { location } = body;
  module.body = {
    kind: "builtin-call",
    builtin: updateBuiltin("apply", location),
    args: [body],
    context,
    location,
  };
}

function categoryOf(expr: Expr): Category {
  const results = resultsOf(expr);
  const isResult = new Set(results);
  const changes =
    expr.kind === "builtin-call" && operationOf(expr.builtin) === "modify" ? expr.args[0] : undefined;
  for (const child of children(expr)) {
    if (child === changes) requireUpdating(child, "A modify clause");
    else if (!isResult.has(child)) requireSimple(child);
  }
  if (results.length === 0) return ownCategory(expr);
  const categories = results.map(categoryOf);
  const simple = categories.indexOf("simple");
  if (!categories.includes("updating")) return simple < 0 ? "vacuous" : "simple";
  if (simple < 0) return "updating";
  const message = "This expression gives a value, but one beside it updates. They must all update, or none.";
  throw new CoppiceError("XUST0001", message, { location: results[simple].location });
}

/** The parts whose items the expression hands on. */
function resultsOf(expr: Expr): readonly Expr[] {
  if (expr.kind === "sequence") return expr.items;
  if (expr.kind === "try") return [expr.body, ...expr.catches.map(({ result }) => result)];
  return expr.kind === "flwor" ? [expr.result] : branchesOf(expr);
}

function ownCategory(expr: Expr): Category {
  switch (expr.kind) {
    case "sequence":
    case "assign":
      return "vacuous";
    case "declared-call":
      return isUpdatingFunction(expr.declaration) ? "updating" : "simple";
    case "builtin-call": {
      const operation = operationOf(expr.builtin);
      if (operation) return operation === "copy" || operation === "modify" ? "simple" : "updating";
      // So xdmp:log and xdmp:document-insert can stand beside an updating expression.
      return expr.builtin.label === "fn:error" || isEmpty(expr.builtin.result) ? "vacuous" : "simple";
    }
    default:
      return "simple";
  }
}

function requireSimple(expr: Expr, advice = ""): void {
  if (categoryOf(expr) !== "updating") return;
  throw new CoppiceError("XUST0001", `An updating expression is not allowed here.${advice}`, {
    location: expr.location,
  });
}

function requireUpdating(expr: Expr, what: string): void {
  if (categoryOf(expr) !== "simple") return;
  throw new CoppiceError("XUST0002", `${what} must update, and this gives a value.`, {
    location: expr.location,
  });
}
