// Declared functions. Their parameters and results are packed, and their tail calls do not grow the stack.
import { ANY_SEQUENCE } from "../../model/sequence-type.ts";
import { branchesOf, isTailCall, tailCallCycle } from "../inference/tail-calls.ts";
import { TailCall } from "../runtime/function-items.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { isUpdatingFunction } from "../syntax/update-names.ts";
import { declaredArguments, forEachArgumentList } from "./calls.ts";
import { writeBranches } from "./control.ts";
import { converted } from "./conversion.ts";
import { declaredItem } from "./function-items.ts";
import { NOTHING, pack, unpack } from "./held.ts";
import { Scope } from "./scope.ts";
import { type Stream, streamOf } from "./stream.ts";
import type { Unit } from "./unit.ts";
import { bind } from "./variables.ts";

/** The function being written. */
interface Frame {
  readonly declaration: FunctionDeclaration;
  readonly parameters: readonly string[];
  /** The functions that it can reach by tail calls, and that can reach it. */
  readonly cycle: ReadonlySet<FunctionDeclaration>;
}

/** Names the function. Only those that are named get written. */
export function declaredFunction(unit: Unit, declaration: FunctionDeclaration): string {
  return unit.shared("declared", declaration, (name) => {
    const { code } = unit;
    const cycle = tailCallCycle(unit.types, declaration);
    const frame = {
      declaration,
      cycle,
      parameters: declaration.parameters.map(() => code.name("parameter")),
    };
    if (cycle.size === 1) return writeFunction(unit, name, frame);
    writeFunction(unit, `${name}Step`, frame);
    code.block(`function ${name}(${frame.parameters.join(", ")})`, () => {
      code.line(`let result = ${name}Step(${frame.parameters.join(", ")});`);
      code.line(`while (result instanceof ${code.constant(TailCall)}) result = result.resume();`);
      code.line("return result;");
    });
  });
}

/** Lets every declared function be found by name, unless only analysis can place its calls. */
export function publishDeclaredFunctions(unit: Unit): void {
  for (const declaration of unit.options.statement.modules.flatMap(({ functions }) => functions)) {
    if (isUpdatingFunction(declaration)) continue;
    unit.shared("published", declaration, () => {
      const item = declaredItem(new Scope(unit, declaration.location), declaration);
      unit.code.line(`run.declared.set(${unit.code.constant(declaration)}, ${item});`);
    });
  }
}

function writeFunction(unit: Unit, name: string, frame: Frame): void {
  const { code, types } = unit;
  const { declaration, parameters } = frame;
  const scope = new Scope(unit, declaration.location);
  types.of(declaration.body);
  code.procedure(name, parameters, () =>
    code.block("again: for (;;)", () => {
      declaration.parameters.forEach((variable, index) => {
        bind(scope, variable, unpack(code.define(parameters[index]), variable.type ?? ANY_SEQUENCE));
      });
      writeResult(scope, declaration.body, frame);
    }),
  );
}

function writeResult(outer: Scope, expr: Expr, frame: Frame): void {
  const scope = outer.at(expr.location);
  if (branchesOf(expr).length > 0)
    return writeBranches(scope, expr, (branch) => writeResult(scope, branch, frame));
  if (!isTailCall(scope.types, expr, frame.declaration) || !frame.cycle.has(expr.declaration)) {
    return writeReturn(scope, scope.stream(expr), frame.declaration);
  }
  forEachArgumentList(scope, expr, (args) =>
    writeTailCall(scope, expr, declaredArguments(scope, expr, args), frame),
  );
  if (scope.types.mappedArguments(expr).includes(true))
    writeReturn(scope, streamOf(scope.code, NOTHING), frame.declaration);
}

function writeReturn(scope: Scope, value: Stream, declaration: FunctionDeclaration): void {
  const { code } = scope;
  const { name, returnType: type } = declaration;
  const role = `the result of ${String(name)}`;
  const held = type
    ? converted(scope, value, { type, role, lenient: scope.isMarkLogic, markLogicCode: "XDMP-AS" })
    : value.hold();
  code.line(`return ${pack(code, held, scope.types.ofResult(declaration))};`);
}

function writeTailCall(
  { code, unit }: Scope,
  { declaration }: ExprOf<"declared-call">,
  args: string[],
  frame: Frame,
): void {
  if (declaration === frame.declaration) {
    frame.parameters.forEach((parameter, index) => code.line(`${parameter} = ${args[index]};`));
    code.line("continue again;");
  } else {
    code.line(
      `return ${code.construct(TailCall, `() => ${declaredFunction(unit, declaration)}Step(${args.join(", ")})`)};`,
    );
  }
}
