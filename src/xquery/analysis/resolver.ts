import type { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { hasOwnFocus } from "../inference/dependencies.ts";
import { EVERY_DOCUMENT } from "../planner/query-template.ts";
import type { Module } from "../syntax/declarations.ts";
import { mapChildren } from "../syntax/traverse.ts";
import type { CatchClause, Expr, ExprOf, NameUse, TypeCase, Variable } from "../syntax/tree.ts";
import { withScope } from "../value.ts";
import { ArrayPredicates, withResultInVariable } from "./array-predicates.ts";
import { resolveFunctionName } from "./calls.ts";
import { resolveFlwor } from "./clauses.ts";
import { asGeneralComparison, conditionsOf, withMappedOperands } from "./lenient-operators.ts";
import { Scope } from "./scope.ts";
import { takesPath, withMatchFunction } from "./special-forms.ts";
import type { Symbols } from "./symbols.ts";
import { unknownVariable } from "./unknown-names.ts";

interface RootMeaning {
  /** `/` means the database where there is no context item. */
  readonly rootIsDatabase: boolean;
  /** The statement declares a context item. */
  readonly hasContextItem: boolean;
}

/** Replaces, in place, each name in the module with what it means. */
export function resolveModule(module: Module, symbols: Symbols, root: RootMeaning): void {
  const resolver = new Resolver(symbols, root);
  if (module.contextItem?.value) module.contextItem.value = resolver.resolve(module.contextItem.value);
  for (const declaration of module.variables) {
    declaration.value &&= resolver.resolveInitializer(declaration.variable, declaration.value);
  }
  for (const declaration of module.functions) {
    declaration.body = resolver.resolveFunctionBody(declaration.parameters, declaration.body);
  }
  module.body &&= resolver.resolve(module.body);
}

export class Resolver {
  readonly scope = new Scope();
  /** The variables that have been referred to. */
  readonly used = new Set<Variable>();
  private readonly symbols: Symbols;
  private readonly rootIsDatabase: boolean;
  private hasFocus: boolean;
  private initializing: Variable | undefined;
  private readonly arrayPredicates = new ArrayPredicates();
  private readonly conditions = new Set<Expr>();

  constructor(symbols: Symbols, { rootIsDatabase, hasContextItem }: RootMeaning) {
    this.symbols = symbols;
    this.rootIsDatabase = rootIsDatabase;
    this.hasFocus = hasContextItem;
  }

  readonly resolve = (expr: Expr): Expr => {
    const { context } = this.symbols.module;
    if (context.dialect !== "1.0-ml") return this.resolveStandard(expr);
    if (expr.kind === "value-comparison")
      return this.resolve(asGeneralComparison(expr, this.conditions.has(expr), context));
    for (const condition of conditionsOf(expr))
      if (condition?.kind === "value-comparison") this.conditions.add(condition);
    const bound = expr.kind === "filter" && withResultInVariable(expr, this.symbols);
    if (bound) return this.resolve(bound);
    if (expr.kind === "flwor") this.arrayPredicates.notice(expr);
    const resolved = this.resolveStandard(expr);
    if (expr.kind === "filter" && resolved.kind === "filter")
      return this.arrayPredicates.rewrite(expr, resolved, context, this.resolve);
    return resolved.kind === "arithmetic" && context.functionMapping
      ? withMappedOperands(resolved)
      : resolved;
  };

  private resolveStandard(expr: Expr): Expr {
    const { location } = expr;
    switch (expr.kind) {
      case "unresolved":
        if (expr.use.as === "variable")
          return { kind: "variable", variable: this.variable(expr.name, location), location };
        return withScope(this.resolveCall(expr, expr.use), () => this.visible());
      case "root":
        if (this.hasFocus || !this.rootIsDatabase) return expr;
        return { kind: "database-scan", query: EVERY_DOCUMENT, operands: [], location };
      case "flwor":
        return resolveFlwor(expr, this);
      case "quantified":
        return {
          ...expr,
          source: this.resolve(expr.source),
          condition: this.resolveWith([expr.variable], expr.condition),
        };
      case "typeswitch":
        return this.resolveTypeswitch(expr);
      case "try":
        return {
          ...expr,
          body: this.resolve(expr.body),
          catches: expr.catches.map((clause) => this.resolveCatch(clause)),
        };
      case "inline-function":
        return { ...expr, body: this.resolveFunctionBody(expr.parameters, expr.body) };
      default:
        return mapChildren(expr, (child) =>
          this.resolveInFocus(child, this.hasFocus || hasOwnFocus(expr, child)),
        );
    }
  }

  /** A global variable is not in scope in its own initializer. */
  resolveInitializer(variable: Variable, value: Expr): Expr {
    this.initializing = variable;
    const resolved = this.resolve(value);
    this.initializing = undefined;
    return resolved;
  }

  resolveFunctionBody(parameters: readonly Variable[], body: Expr): Expr {
    return this.scope.within(parameters, () => this.resolveInFocus(body, false));
  }

  private resolveCall(call: ExprOf<"unresolved">, use: Exclude<NameUse, { as: "variable" }>): Expr {
    const path = use.as === "call" && takesPath(call.name) ? use.args[0] : undefined;
    const resolve = (arg: Expr): Expr => (arg === path ? this.resolveInFocus(arg, false) : this.resolve(arg));
    return resolveFunctionName(call, withMatchFunction(call, use), this.symbols, resolve);
  }

  /** Every variable in scope, the innermost last. Each counts as used. */
  private visible(): Variable[] {
    const variables = [...this.symbols.variables.values(), ...this.scope.visibleSince(0)];
    for (const variable of variables) this.used.add(variable);
    return variables.filter((variable) => variable !== this.initializing);
  }

  private resolveInFocus(expr: Expr, hasFocus: boolean): Expr {
    const outer = this.hasFocus;
    this.hasFocus = hasFocus;
    const resolved = this.resolve(expr);
    this.hasFocus = outer;
    return resolved;
  }

  private resolveWith(variables: readonly (Variable | undefined)[], expr: Expr): Expr {
    return this.scope.within(variables, () => this.resolve(expr));
  }

  private variable(name: QName, location: Location): Variable {
    const variable = this.scope.find(name) ?? this.symbols.variables.get(name.expanded);
    if (!variable || variable === this.initializing) {
      throw unknownVariable(name, this.scope.visibleSince(0), this.symbols, location);
    }
    this.used.add(variable);
    return variable;
  }

  private resolveTypeswitch(expr: ExprOf<"typeswitch">): Expr {
    const resolveCase = (branch: TypeCase): TypeCase => ({
      ...branch,
      result: this.resolveWith([branch.variable], branch.result),
    });
    const operand = this.resolve(expr.operand);
    return { ...expr, operand, cases: expr.cases.map(resolveCase), otherwise: resolveCase(expr.otherwise) };
  }

  private resolveCatch({ names, bindings, result }: CatchClause): CatchClause {
    const resolved = this.resolveWith(
      bindings.map(({ variable }) => variable),
      result,
    );
    return { names, bindings: bindings.filter(({ variable }) => this.used.has(variable)), result: resolved };
  }
}
