import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import type { Rewrite } from "../syntax/traverse.ts";
import type { Expr, ExprOf, FunctionTarget, NameUse } from "../syntax/tree.ts";
import { isUpdatingFunction, UPDATE_NAMESPACE, type UpdateOperation } from "../syntax/update-names.ts";
import { operationOf, updateBuiltin } from "../update/operations.ts";
import type { Symbols } from "./symbols.ts";
import { unknownFunction } from "./unknown-names.ts";
import { unsupportedFunction } from "./unsupported.ts";

const TYPED_DATA = new QName(XDMP_NAMESPACE, "typed-data", "xdmp");

/** A call of a named function, a partial application of one, or a reference to one. */
export function resolveFunctionName(
  expr: ExprOf<"unresolved">,
  use: Exclude<NameUse, { as: "variable" }>,
  symbols: Symbols,
  resolve: Rewrite,
): Expr {
  const arity = use.as === "call" ? use.args.length : use.arity;
  const named = referenceTo(expr, arity, symbols);
  if (isOfUpdates(named.target)) {
    symbols.usesUpdates = true;
    if (use.as === "reference" || use.args.includes(undefined)) {
      const message = `${expr.name} is an updating function, so it can only be called by name.`;
      throw new CoppiceError("XUST0001", message, { location: expr.location });
    }
  }
  const reference = mayBeTyped(named, use)
    ? referenceTo({ ...expr, name: TYPED_DATA }, arity, symbols)
    : named;
  if (use.as === "reference") return reference;
  const args = use.args.map((arg) => arg && resolve(arg));
  if (args.every((arg) => arg !== undefined)) return directCall(reference, args);
  return { kind: "partial-application", callee: reference, args, location: expr.location };
}

function isOfUpdates(target: FunctionTarget): boolean {
  if (target.kind === "declared") return isUpdatingFunction(target.declaration);
  return (
    target.kind === "builtin" &&
    (target.builtin.label === "fn:put" || operationOf(target.builtin) !== undefined)
  );
}

/** Whether it is 1.0-ml's fn:data, of what may be an element. */
function mayBeTyped({ target, context }: ExprOf<"function-reference">, use: NameUse): boolean {
  const isData =
    target.kind === "builtin" && target.builtin.label === "fn:data" && context.dialect === "1.0-ml";
  if (!isData || use.as !== "call") return isData;
  const [arg] = use.args;
  const last = arg?.kind === "path" ? arg.right : arg;
  return last?.kind !== "step" || last.axis !== "attribute";
}

function referenceTo(
  expr: ExprOf<"unresolved">,
  arity: number,
  symbols: Symbols,
): ExprOf<"function-reference"> {
  const { location } = expr;
  // A direct constructor copies the context, and the option may be declared after it.
  const { functionMapping } = symbols.module.context;
  const context =
    expr.context.functionMapping === functionMapping ? expr.context : { ...expr.context, functionMapping };
  for (const name of symbols.readingsOf(expr.name)) {
    const target = symbols.findFunction(name, arity);
    if (target) return { kind: "function-reference", name, arity, target, context, location };
  }
  const { namespace, local } = expr.name;
  const builtin =
    namespace === UPDATE_NAMESPACE
      ? updateBuiltin(local as UpdateOperation, location)
      : unsupportedFunction(expr.name);
  if (builtin) {
    const target = { kind: "builtin", builtin } as const;
    return { kind: "function-reference", name: expr.name, arity, target, context, location };
  }
  throw unknownFunction(expr.name, arity, symbols, location);
}

function directCall(
  { target, context, location }: ExprOf<"function-reference">,
  args: readonly Expr[],
): Expr {
  switch (target.kind) {
    case "declared":
      return { kind: "declared-call", declaration: target.declaration, args, context, location };
    case "constructor":
      return { kind: "cast", operand: args[0], type: target.type, allowsEmpty: true, context, location };
    case "builtin":
      if (target.builtin.label === "xdmp:set") return assignment(args[0], args[1], location);
      if (target.builtin.label === "fn:put")
        return { kind: "builtin-call", builtin: updateBuiltin("put", location), args, context, location };
      return { kind: "builtin-call", builtin: target.builtin, args, context, location };
  }
}

function assignment(target: Expr, value: Expr, location: Location): Expr {
  if (target.kind !== "variable") {
    throw new CoppiceError("XDMP-SETVAR", "The first argument of xdmp:set must be a variable.", { location });
  }
  target.variable.assigned = true;
  return { kind: "assign", variable: target.variable, value, location };
}
