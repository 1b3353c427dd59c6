import type { Item } from "../../model/item.ts";
import { newScriptName, noteRunning } from "../runtime/call-stack.ts";
import { locatedError } from "../runtime/errors.ts";
import { enterLine } from "../runtime/profile.ts";
import type { Run } from "../runtime/run.ts";
import { compileExpression } from "./expression.ts";
import { profiling } from "./profiling.ts";
import { Scope } from "./scope.ts";
import { Unit, type UnitOptions } from "./unit.ts";
import { asItem } from "./value.ts";
import { initialFocus, initializeEffectfulGlobals } from "./variables.ts";

export type Executable = (run: Run, emit: (item: Item) => void) => void;

export function generate(options: UnitOptions): Executable {
  const unit = new Unit(options, options.profile ? profiling(compileExpression) : compileExpression);
  const { code } = unit;
  const { body } = options.statement.main;
  code.block("function main()", () => {
    initializeEffectfulGlobals(unit);
    const result = new Scope(unit, body.location, initialFocus(unit)).stream(body);
    result.each({ simple: true, item: (value) => code.line(`emit(${asItem(code, value)});`) });
    if (options.profile) code.line(`${code.call(enterLine, "undefined")};`);
  });
  unit.writeShared();
  const script = {
    name: newScriptName(),
    lines: code.lines,
    locations: unit.locations,
    body: body.location,
    modules: options.statement.modules,
  };
  code.line(`try { ${code.call(noteRunning, code.constant(script))}; main(); }`);
  code.line(
    `catch (thrown) { throw ${code.call(locatedError, "thrown", `${code.constant(unit.locations)}[at]`)}; } }`,
  );
  return code.evaluate(script.name) as Executable;
}
