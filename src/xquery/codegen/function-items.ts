// Functions, maps and arrays as values.
import { XArray } from "../../model/array.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { FunctionItem } from "../../model/function-item.ts";
import { ListedMap, MAX_LISTED, XMap } from "../../model/map.ts";
import { ANY_ITEM, ANY_SEQUENCE, type SequenceType } from "../../model/sequence-type.ts";
import { dependenciesOf } from "../inference/dependencies.ts";
import { ANY_ATOMIC, one } from "../inference/static-type.ts";
import type { Entry } from "../listing.ts";
import { applyPartially, predefinedItem, requireCallable } from "../runtime/function-items.ts";
import { Closure, type Site } from "../runtime/origins.ts";
import { lookUp, lookUpAll, makeMap } from "../runtime/sequences.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import type { Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { contextOfBuiltin, contextOfCall } from "./calls.ts";
import { atomized, converted } from "./conversion.ts";
import { declaredFunction } from "./functions.ts";
import { asLoose, asOptionalItem, type Held, heldArray, heldLoose, pack, unpack } from "./held.ts";
import { Scope } from "./scope.ts";
import { holdArray, holdLoose, streamOf } from "./stream.ts";
import { bind, variableStream } from "./variables.ts";

interface Header {
  readonly name?: QName;
  readonly parameters: readonly Variable[];
  readonly returnType?: SequenceType;
}

/** Writes a closure that converts its arguments and hands them to `body`, and gives the item for it. */
function functionItem(scope: Scope, header: Header, origin: string, body: (args: Held[]) => Held): string {
  const { code } = scope;
  const types = header.parameters.map(({ type }) => type ?? ANY_SEQUENCE);
  const names = types.map(() => code.name("argument"));
  const closure = code.name("closure");
  code.procedure(closure, names, () => {
    const args = header.parameters.map(({ name }, index) => {
      const expectation = { type: types[index], role: `$${String(name)}`, lenient: scope.isMarkLogic };
      return converted(scope, streamOf(code, heldLoose(names[index], ANY_ITEM)), expectation);
    });
    code.line(`return ${asLoose(code, body(args))};`);
  });
  const signature = { parameters: types, result: header.returnType ?? ANY_SEQUENCE };
  return code.construct(FunctionItem, code.constant(header.name), code.constant(signature), closure, origin);
}

/** The local variables are read only if the function is written out. */
function originOf(
  scope: Scope,
  entry: Entry,
  { body, annotations }: Pick<Site, "body" | "annotations">,
  locals: readonly Variable[],
): string {
  const { code, types } = scope;
  const site: Site = { entry, body, annotations, locals, types };
  if (locals.length === 0) return code.construct(Closure, "run", code.constant(site));
  const read = code.name("locals");
  code.procedure(read, [], () => {
    const values = locals.map((variable) => holdArray(code, variableStream(scope, variable)));
    code.line(`return [${values.join(", ")}];`);
  });
  return code.construct(Closure, "run", code.constant(site), read);
}

export function inlineFunction(outer: Scope, expr: ExprOf<"inline-function">): string {
  const scope = new Scope(outer.unit, outer.location);
  const locals = [...dependenciesOf(expr).variables];
  const origin = originOf(scope, { kind: "inline", location: expr.location }, expr, locals);
  return functionItem(scope, expr, origin, (args) => {
    expr.parameters.forEach((variable, index) => bind(scope, variable, args[index]));
    const expectation = {
      type: expr.returnType ?? ANY_SEQUENCE,
      role: "the result of a function",
      lenient: scope.isMarkLogic,
    };
    return converted(scope, scope.stream(expr.body), expectation);
  });
}

export function declaredItem(scope: Scope, declaration: FunctionDeclaration): string {
  const { code, types } = scope;
  const origin = originOf(scope, { kind: "declared", location: declaration.location }, declaration, []);
  return functionItem(scope, declaration, origin, (args) => {
    const packed = declaration.parameters.map(({ type }, index) =>
      pack(code, args[index], type ?? ANY_SEQUENCE),
    );
    const result = code.define(`${declaredFunction(scope.unit, declaration)}(${packed.join(", ")})`);
    return unpack(result, types.ofResult(declaration));
  });
}

export function functionReference(
  scope: Scope,
  { target, name, arity, context }: ExprOf<"function-reference">,
): string {
  const { code } = scope;
  if (target.kind === "declared") return declaredItem(scope, target.declaration);
  const caller =
    target.kind === "builtin"
      ? contextOfBuiltin(scope, target.builtin, arity, context)
      : contextOfCall(scope, context);
  return code.call(predefinedItem, caller, ...[target, name, arity].map((value) => code.constant(value)));
}

function arrayOf(scope: Scope, expr: Expr): string {
  return holdArray(scope.code, scope.stream(expr));
}

function looseOf(scope: Scope, expr: Expr): string {
  return holdLoose(scope.code, scope.stream(expr));
}

function calleeOf(scope: Scope, { callee, args }: ExprOf<"dynamic-call" | "partial-application">): string {
  return scope.code.define(scope.attempt(requireCallable, looseOf(scope, callee), String(args.length)));
}

export function dynamicCall(scope: Scope, expr: ExprOf<"dynamic-call">): Held {
  const call = `${calleeOf(scope, expr)}.invoke(${expr.args.map((arg) => looseOf(scope, arg)).join(", ")})`;
  return heldLoose(scope.code.define(scope.located(call)), ANY_ITEM);
}

export function partialApplication(scope: Scope, expr: ExprOf<"partial-application">): string {
  const callee = calleeOf(scope, expr);
  const args = expr.args.map((arg) => (arg ? arrayOf(scope, arg) : "undefined"));
  return scope.attempt(applyPartially, callee, `[${args.join(", ")}]`, String(scope.isMarkLogic));
}

export function mapConstructor(scope: Scope, { entries }: ExprOf<"map">): string {
  const { code } = scope;
  const keys = entries.flatMap(({ key }) => (key.kind === "literal" ? [key.value] : []));
  const isRecord =
    entries.length <= MAX_LISTED && XMap.from(keys.map((key) => [key, undefined])).size === entries.length;
  if (isRecord) {
    const values = entries.map(({ value }) => looseOf(scope, value));
    return code.construct(ListedMap, code.constant(keys), `[${values.join(", ")}]`);
  }
  const pairs = entries.map(({ key, value }) => {
    const held = converted(scope, scope.stream(key), {
      type: one(ANY_ATOMIC),
      role: "the key of a map entry",
    });
    return [code.reuse(asOptionalItem(code, held)), looseOf(scope, value)];
  });
  if (pairs.length === 1) return code.construct(ListedMap, ...pairs[0].map((part) => `[${part}]`));
  return scope.attempt(makeMap, `[${pairs.map((pair) => `[${pair.join(", ")}]`).join(", ")}]`);
}

export function squareArray(scope: Scope, { members }: ExprOf<"square-array">): string {
  return scope.code.construct(XArray, `[${members.map((member) => looseOf(scope, member)).join(", ")}]`);
}

export function curlyArray(scope: Scope, { content }: ExprOf<"curly-array">): string {
  return scope.code.construct(XArray, arrayOf(scope, content));
}

export function lookup(scope: Scope, { base, key }: ExprOf<"lookup">): Held {
  const { code } = scope;
  const bases = looseOf(scope, base);
  if (!key) return heldArray(code.define(scope.attempt(lookUpAll, bases)), ANY_ITEM);
  const keys = holdLoose(code, atomized(scope, scope.stream(key)));
  return heldLoose(code.define(scope.attempt(lookUp, bases, keys)), ANY_ITEM);
}
