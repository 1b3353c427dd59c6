// Calls by name, with MarkLogic's function mapping.
import { ANY_SEQUENCE, type SequenceType } from "../../model/sequence-type.ts";
import type { Builtin } from "../builtin.ts";
import type { StaticContext } from "../context.ts";
import type { BuiltinEntry } from "../function-table.ts";
import { focusOfBuiltin } from "../inference/dependencies.ts";
import { isEmpty, mayBeMany } from "../inference/static-type.ts";
import { allBare, boxResult, isDerivedInteger, isPassedBare } from "../runtime/boxing.ts";
import { callContext } from "../runtime/function-items.ts";
import { countItems } from "../runtime/sequences.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { converted, valueStream } from "./conversion.ts";
import { capturedFocus, contextItem } from "./focus.ts";
import { declaredFunction, publishDeclaredFunctions } from "./functions.ts";
import { asArray, asLoose, forEachHeld, type Held, heldArray, NOTHING, pack, unpack } from "./held.ts";
import { INTRINSICS } from "./intrinsics.ts";
import type { Scope } from "./scope.ts";
import { computed, produced, type Stream, streamOf } from "./stream.ts";
import { asString, itemValue, settled, stringItemValue } from "./value.ts";

type Call = ExprOf<"builtin-call" | "declared-call">;

export function namedCall(scope: Scope, call: Call, type: SequenceType): Stream {
  const { code, types } = scope;
  const invoke = (args: readonly Stream[]): Held =>
    call.kind === "builtin-call" ? callBuiltin(scope, call, args) : callDeclared(scope, call, args);
  if (types.mappedArguments(call).includes(true)) {
    return produced(code, type, (sink) =>
      forEachArgumentList(scope, call, (args) => forEachHeld(code, invoke(args), sink.item)),
    );
  }
  if (call.kind === "builtin-call" && call.builtin.row.stream) return streamedCall(scope, call, type);
  const inlined =
    call.kind === "builtin-call" ? INTRINSICS.get(call.builtin.label)?.(scope, call.args, type) : undefined;
  return inlined ?? computed(code, type, () => invoke(call.args.map((arg) => scope.stream(arg))));
}

/** Evaluates each argument once, then runs the body for each combination of the mapped ones, leftmost outermost. */
export function forEachArgumentList(scope: Scope, call: Call, body: (args: readonly Stream[]) => void): void {
  const { code } = scope;
  const mapped = scope.types.mappedArguments(call);
  if (!mapped.includes(true)) return body(call.args.map((arg) => scope.stream(arg)));
  const values = call.args.map((arg) => scope.stream(arg).hold());
  const extend = (args: readonly Stream[]): void => {
    const next = values[args.length];
    if (args.length === values.length) body(args);
    else if (!mapped[args.length]) extend([...args, streamOf(code, next)]);
    else forEachHeld(code, next, (value) => extend([...args, valueStream(scope, settled(code, value))]));
  };
  extend([]);
}

/** The arguments of a declared function, converted and packed. */
export function declaredArguments(
  scope: Scope,
  call: ExprOf<"declared-call">,
  args: readonly Stream[],
): string[] {
  const { name, parameters } = call.declaration;
  return args.map((arg, index) => {
    const { type = ANY_SEQUENCE } = parameters[index];
    const role = `$${String(parameters[index].name)} of ${String(name)}`;
    const held = converted(scope, arg, { type, role, lenient: scope.isMarkLogic, markLogicCode: "XDMP-AS" });
    return scope.code.reuse(pack(scope.code, held, type));
  });
}

function callDeclared(scope: Scope, call: ExprOf<"declared-call">, args: readonly Stream[]): Held {
  const { declaration } = call;
  const invocation = `${declaredFunction(scope.unit, declaration)}(${declaredArguments(scope, call, args).join(", ")})`;
  return unpack(scope.code.define(scope.located(invocation)), scope.types.ofResult(declaration));
}

/** Names the `CallContext` for built-ins that are called from this static context. */
export function contextOfCall({ code, unit }: Scope, context: StaticContext): string {
  return unit.perRun("context", context, () => code.call(callContext, "run", code.constant(context)));
}

/** As `contextOfCall`, with the focus if the built-in asks its context for that. */
export function contextOfBuiltin(
  scope: Scope,
  builtin: BuiltinEntry,
  arity: number,
  context: StaticContext,
): string {
  const { code } = scope;
  if (builtin.row.findsFunctions) publishDeclaredFunctions(scope.unit);
  if (focusOfBuiltin(builtin, arity) === 0) return contextOfCall(scope, context);
  return code.call(callContext, "run", code.constant(context), capturedFocus(scope));
}

function callBuiltin(scope: Scope, call: ExprOf<"builtin-call">, given: readonly Stream[]): Held {
  return boxed(scope, resultOf(scope, call, call.builtin.row.run, given), call.builtin);
}

function streamedCall(scope: Scope, call: ExprOf<"builtin-call">, type: SequenceType): Stream {
  const { code } = scope;
  const { run, stream = run } = call.builtin.row;
  const items = (): string =>
    resultOf(
      scope,
      call,
      stream,
      call.args.map((arg) => scope.stream(arg)),
    );
  const each = produced(code, type, (sink) => {
    const item = code.name("value");
    code.loop(`for (const ${item} of ${items()})`, () => sink.item(itemValue(item, type.item)));
  });
  return { ...each, count: () => code.define(code.call(countItems, items())) };
}

function resultOf(
  scope: Scope,
  { builtin, context }: ExprOf<"builtin-call">,
  run: Builtin["run"],
  given: readonly Stream[],
): string {
  const { code } = scope;
  const args = builtin.defaultsToFocus(given.length) ? [...given, focusArgument(scope, builtin)] : given;
  const values = args.map((arg, index) => {
    const type = builtin.parameter(index);
    const held = converted(scope, arg, {
      type,
      role: builtin.roleOf(index),
      lenient: scope.isMarkLogic,
      isForBuiltin: true,
    });
    return code.reuse(
      builtin.row.loose && isAnySequence(type) ? asLoose(code, held) : unboxed(scope, held, type),
    );
  });
  const first = contextOfBuiltin(scope, builtin, args.length, context);
  return code.define(scope.attempt(run, first, ...values));
}

function focusArgument(scope: Scope, { row }: BuiltinEntry): Stream {
  const item = contextItem(scope);
  return valueStream(
    scope,
    row.focus === "." ? item : stringItemValue(scope.code.define(asString(scope, item))),
  );
}

function unboxed({ code }: Scope, held: Held, type: SequenceType): string {
  if (mayBeMany(type))
    return isPassedBare(type.item) ? code.call(allBare, asArray(code, held)) : asArray(code, held);
  const isLiteral =
    held.shape === "one" && held.value.form === "item" && typeof (held.value.literal ?? {}) !== "object";
  if (isLiteral || !isPassedBare(type.item)) return pack(code, held, type);
  const item = code.reuse(pack(code, held, type));
  return `typeof ${item} === "object" ? (${item}).value : ${item}`;
}

function boxed({ code }: Scope, result: string, { row, result: type }: BuiltinEntry): Held {
  if (isEmpty(type)) return NOTHING;
  if (isDerivedInteger(type.item))
    return heldArray(code.define(code.call(boxResult, result, code.constant(type))), type.item);
  return mayBeMany(type) && !row.loose ? heldArray(result, type.item) : unpack(result, type);
}

function isAnySequence(type: SequenceType): boolean {
  return type.item.kind === "item" && mayBeMany(type);
}
