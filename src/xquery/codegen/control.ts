// Expressions that choose one of their parts.
import { ANY_ITEM, type SequenceType } from "../../model/sequence-type.ts";
import { hasEffect, WRITES } from "../inference/effects.ts";
import { isEmpty } from "../inference/static-type.ts";
import { branchesOf } from "../inference/tail-calls.ts";
import { errorElement } from "../runtime/error-element.ts";
import { caughtError, errorPart, isCaughtBy } from "../runtime/errors.ts";
import { switchMatches } from "../runtime/sequences.ts";
import type { CatchClause, Expr, ExprOf } from "../syntax/tree.ts";
import { defaultCollation } from "./comparison.ts";
import { findsItem, optionalAtomic, truthOf, valueStream } from "./conversion.ts";
import { asOptionalItem, declareSlot, type Held, heldArray } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, type Stream } from "./stream.ts";
import { isInstance } from "./type-operators.ts";
import { bind, bindChecked } from "./variables.ts";

/** Writes the choice among `branchesOf(expr)`, and leaves each branch to `write`. */
export function writeBranches(scope: Scope, expr: Expr, write: (branch: Expr) => void): void {
  const { code } = scope;
  if (expr.kind === "if") {
    code.when(
      truthOf(scope, scope.stream(expr.condition)),
      () => write(expr.then),
      () => write(expr.otherwise),
    );
  } else if (expr.kind === "switch") writeSwitch(scope, expr, write);
  else if (expr.kind === "typeswitch") writeTypeswitch(scope, expr, write);
  else if (expr.kind === "flwor") {
    for (const clause of expr.clauses) {
      if (clause.kind === "let") bindChecked(scope, clause.variable, scope.stream(clause.value));
    }
    write(expr.result);
  }
}

export function branching(scope: Scope, expr: Expr, type: SequenceType): Stream {
  const { code, types } = scope;
  const whole = computed(code, type, () => {
    const slot = declareSlot(code, type);
    writeBranches(scope, expr, (branch) => slot.assign(scope.stream(branch).hold()));
    return slot.held;
  });
  const givesItems = (branch: Expr): boolean => !isEmpty(types.of(branch));
  return {
    ...whole,
    isComputed: false,
    each(sink) {
      if (!sink.simple && branchesOf(expr).filter(givesItems).length > 1) return whole.each(sink);
      writeBranches(scope, expr, (branch) =>
        givesItems(branch) ? scope.stream(branch).each(sink) : scope.stream(branch).hold(),
      );
    },
  };
}

function writeSwitch(scope: Scope, expr: ExprOf<"switch">, write: (branch: Expr) => void): void {
  const { code } = scope;
  const valueOf = (operand: Expr): string =>
    code.reuse(asOptionalItem(code, optionalAtomic(scope, scope.stream(operand), "an operand of switch")));
  const operand = valueOf(expr.operand);
  const collation = code.constant(defaultCollation(scope));
  code.exitable((exit) => {
    for (const { values, result } of expr.cases) {
      const tests = values.map((value) => () => code.call(switchMatches, operand, valueOf(value), collation));
      code.when(firstTrue(scope, tests), () => {
        write(result);
        code.line(exit);
      });
    }
    write(expr.otherwise);
  });
}

function writeTypeswitch(scope: Scope, expr: ExprOf<"typeswitch">, write: (branch: Expr) => void): void {
  const { code } = scope;
  const operand = scope.stream(expr.operand).hold();
  code.exitable((exit) => {
    for (const { types, variable, result } of [...expr.cases, expr.otherwise]) {
      code.when(types.map((type) => isInstance(scope, operand, type)).join(" || ") || "true", () => {
        if (variable) bind(scope, variable, operand);
        write(result);
        code.line(exit);
      });
    }
  });
}

/** Whether any test passes. Each is evaluated only if those before it failed. */
function firstTrue({ code }: Scope, tests: readonly (() => string)[]): string {
  const found = code.variable("true");
  code.exitable((exit) => {
    for (const test of tests) code.line(`if (${test()}) ${exit}`);
    code.line(`${found} = false;`);
  });
  return found;
}

export function logical(scope: Scope, { kind, operands }: ExprOf<"and" | "or">): string {
  const negation = kind === "and" ? "!" : "";
  const tests = operands.map((operand) => () => `${negation}${truthOf(scope, scope.stream(operand))}`);
  return `${negation}${firstTrue(scope, tests)}`;
}

export function quantified(
  scope: Scope,
  { quantifier, variable, source, condition }: ExprOf<"quantified">,
): string {
  const negation = quantifier === "every" ? "!" : "";
  const found = findsItem(scope, scope.stream(source), (value) => {
    bindChecked(scope, variable, valueStream(scope, value));
    return `${negation}${truthOf(scope, scope.stream(condition))}`;
  });
  return `${negation}${found}`;
}

export function tryCatch(scope: Scope, { body, catches }: ExprOf<"try">, type: SequenceType): Held {
  const { code } = scope;
  const slot = declareSlot(code, type);
  const dropUpdates = hasEffect(body, WRITES) ? `${code.define("run.context.documents.savepoint()")}();` : "";
  code.block("try", () => slot.assign(scope.stream(body).hold()));
  code.block("catch (thrown)", () => {
    const error = code.define(code.call(caughtError, "thrown", `${code.constant(scope.unit.locations)}[at]`));
    code.line(dropUpdates);
    for (const clause of catches) {
      code.block(`if (${code.call(isCaughtBy, error, code.constant(clause.names))})`, () => {
        bindError(scope, clause, error);
        slot.assign(scope.catching(error).stream(clause.result).hold());
      });
      code.line("else");
    }
    code.line(`throw ${error};`);
  });
  return slot.held;
}

function bindError(scope: Scope, { bindings }: CatchClause, error: string): void {
  const { code } = scope;
  for (const { part, variable } of bindings) {
    const items =
      part === "element" || (part === "additional" && scope.isMarkLogic)
        ? `[${code.call(errorElement, error, "run.context")}]`
        : code.call(errorPart, error, code.constant(part));
    bind(scope, variable, heldArray(code.define(items), ANY_ITEM));
  }
}
