import { ANY_ITEM, ANY_SEQUENCE } from "../../model/sequence-type.ts";
import { hasEffect, WRITES } from "../inference/effects.ts";
import { one, optional } from "../inference/static-type.ts";
import type { Expectation } from "../runtime/checks.ts";
import { fail } from "../runtime/errors.ts";
import { Global } from "../runtime/run.ts";
import type { VariableDeclaration } from "../syntax/declarations.ts";
import type { ExprOf, Variable } from "../syntax/tree.ts";
import { checked, converted } from "./conversion.ts";
import { decoded, type Held, heldArray, heldOne, NOTHING, pack, unpack } from "./held.ts";
import { type Focus, Scope } from "./scope.ts";
import { computed, type Stream, streamOf } from "./stream.ts";
import type { Unit } from "./unit.ts";
import { itemValue, settled } from "./value.ts";

/** Binds a local variable to a value that is known to have its type. */
export function bind(scope: Scope, variable: Variable, value: Held): void {
  const { code } = scope;
  const type = scope.types.ofVariable(variable);
  const cell = variable.assigned ? code.variable(pack(code, value, type)) : undefined;
  const fitted = decoded(code, computed(code, type, () => value).hold());
  const held = fitted.shape === "one" ? heldOne(settled(code, fitted.value)) : fitted;
  scope.unit.bindings.set(variable, { held, cell, place: code.place() });
}

export function bindChecked(scope: Scope, variable: Variable, value: Stream): void {
  bind(scope, variable, fittedTo(scope.at(variable.location), variable, value));
}

export function variableStream(scope: Scope, variable: Variable): Stream {
  const { code, unit } = scope;
  const type = scope.types.ofVariable(variable);
  return computed(code, type, () => {
    const binding = unit.bindings.get(variable);
    if (binding === undefined) return unpack(code.define(`${globalName(unit, variable)}.get()`), type);
    return binding.cell === undefined ? binding.held : unpack(code.define(binding.cell), type);
  });
}

export function assign(scope: Scope, { variable, value }: ExprOf<"assign">): Held {
  const { code, unit } = scope;
  const held = fittedTo(scope, variable, scope.stream(value));
  const packed = pack(code, held, scope.types.ofVariable(variable));
  const cell = unit.bindings.get(variable)?.cell;
  code.line(cell === undefined ? `${globalName(unit, variable)}.set(${packed});` : `${cell} = ${packed};`);
  return NOTHING;
}

/** Global variables are computed on first use, except those of the main module whose effects would then be lost. */
export function initializeEffectfulGlobals(unit: Unit): void {
  for (const { variable, value } of unit.options.statement.main.variables) {
    if (value && hasEffect(value, WRITES)) unit.code.line(`${globalName(unit, variable)}.get();`);
  }
}

/** The focus of the query's body and of the prolog's expressions. */
export function initialFocus(unit: Unit): Focus {
  const isDeclared = unit.options.statement.modules.some((module) => module.contextItem !== undefined);
  const item = isDeclared ? `${contextItemName(unit)}.get()` : "run.input.contextItem";
  return { item: itemValue(item, ANY_ITEM), position: "1", size: "1", mayBeAbsent: true, place: unit.start };
}

/** XQuery only checks a value against the declared type of its variable. 1.0-ml converts it, like an argument. */
function fittedTo(scope: Scope, variable: Variable, value: Stream): Held {
  return (scope.isMarkLogic ? converted : checked)(scope, value, expectationOf(scope, variable));
}

function expectationOf(scope: Scope, { type = ANY_SEQUENCE, name }: Variable): Expectation {
  return {
    type,
    role: `the value of $${String(name)}`,
    lenient: scope.isMarkLogic,
    markLogicCode: "XDMP-AS",
  };
}

function declareGlobal(unit: Unit, key: unknown, description: string, compute: () => void): string {
  const { code } = unit;
  return unit.shared("global", key, (name) => {
    code.block(`function ${name}Value()`, compute);
    code.line(`var ${name} = ${code.construct(Global, code.constant(description), `${name}Value`)};`);
    code.line(`run.globals.set(${code.constant(key)}, ${name});`);
  });
}

function globalName(unit: Unit, variable: Variable): string {
  return declareGlobal(unit, variable, `$${String(variable.name)}`, () => {
    const scope = new Scope(unit, variable.location, initialFocus(unit));
    writeGlobalValue(scope, variable, unit.globals.get(variable) ?? { external: true });
  });
}

function writeGlobalValue(
  scope: Scope,
  variable: Variable,
  { external, value }: Pick<VariableDeclaration, "external" | "value">,
): void {
  const { code } = scope;
  const give = (held: Held): void =>
    code.line(`return ${pack(code, held, scope.types.ofVariable(variable))};`);
  if (external) {
    const supplied = code.define(`run.input.variables?.get(${code.constant(variable.name.clarkName)})`);
    const stream = streamOf(code, heldArray(supplied, ANY_ITEM));
    code.when(`${supplied} !== undefined`, () =>
      give(converted(scope, stream, expectationOf(scope, variable))),
    );
  }
  if (value) return give(fittedTo(scope, variable, scope.stream(value)));
  const problem = ["XPDY0002", `No value was given for $${String(variable.name)}`, "XDMP-EXTVAR"];
  code.line(`${scope.attempt(fail, ...problem.map((text) => code.constant(text)))};`);
}

function contextItemName(unit: Unit): string {
  const { code } = unit;
  const { main, modules } = unit.options.statement;
  const role = "the context item";
  return declareGlobal(unit, role, role, () => {
    const { external = true, value, location = main.body.location } = main.contextItem ?? {};
    const scope = new Scope(unit, location, initialFocus(unit));
    const item = code.variable(external ? "run.input.contextItem" : "undefined");
    if (value) {
      code.when(`${item} === undefined`, () => {
        const held = checked(scope, scope.stream(value), { type: one(ANY_ITEM), role });
        code.line(`${item} = ${pack(code, held, optional(ANY_ITEM))};`);
      });
    }
    code.line(`if (${item} === undefined) return undefined;`);
    for (const { type } of modules.flatMap(({ contextItem }) => contextItem ?? [])) {
      if (type) checked(scope, streamOf(code, heldOne(itemValue(item, ANY_ITEM))), { type, role });
    }
    code.line(`return ${item};`);
  });
}
