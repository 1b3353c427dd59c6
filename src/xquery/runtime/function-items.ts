import type { QName } from "../../model/atomic/qname.ts";
import { isListType } from "../../model/atomic/types.ts";
import { atomizeOptional, stringOf } from "../../model/atomize.ts";
import { cast, castToList } from "../../model/cast.ts";
import { FunctionItem, onSequences } from "../../model/function-item.ts";
import { FunctionReference } from "../../model/function-reference.ts";
import { type Callable, EMPTY, isCallable, type Item, type Sequence } from "../../model/item.ts";
import { isBareItem, itemAt, lengthOf, type Loose, toSequence } from "../../model/loose.ts";
import { atomicType } from "../../model/sequence-type.ts";
import { convert } from "../../model/types/convert.ts";
import { describeSequence } from "../../model/types/describe.ts";
import type { CallContext, StaticContext } from "../context.ts";
import type { BuiltinEntry } from "../function-table.ts";
import { castResultType } from "../inference/operator-types.ts";
import type { Entry } from "../listing.ts";
import type { FunctionTarget } from "../syntax/tree.ts";
import { stringLiteral } from "../../model/string-literal.ts";
import { boxResult, unboxArgument } from "./boxing.ts";
import { fail, failWithoutFocus } from "./errors.ts";
import { globalsOfNamed, predefinedOrigin, recipeOf } from "./origins.ts";
import type { Run } from "./run.ts";

interface CapturedFocus {
  readonly item: Item | undefined;
  readonly position: number;
  readonly size: number;
}

/** What the compiler's own built-ins are called with. */
export interface FocusedContext extends CallContext {
  readonly focus: CapturedFocus | undefined;
  publicFunctions(): FunctionItem[];
}

/** A tail call, returned to the loop that makes it. */
export class TailCall {
  readonly resume: () => unknown;

  constructor(resume: () => unknown) {
    this.resume = resume;
  }
}

export function callContext(run: Run, caller: StaticContext, focus?: CapturedFocus): FocusedContext {
  const { documents, services, now } = run.context;
  const context: FocusedContext = {
    documents,
    services,
    now,
    focus,
    compile: (source, variables, options) => run.linker.compile(caller, source, { variables, ...options }),
    publicFunctions: () => [...run.declared].flatMap(([{ isPrivate }, item]) => (isPrivate ? [] : item)),
    referTo(name, path) {
      const entry: Entry = { kind: "reference", module: caller.moduleUri, name: name.clarkName, path };
      const find = (arity: number): FunctionItem | undefined => context.findFunction(name, arity, path);
      return new FunctionReference(name, path, find, () => recipeOf(run, entry, globalsOfNamed(run, name)));
    },
    findFunction(name, arity, modulePath) {
      if (modulePath !== undefined) return loadFunction(run, context, name, arity, modulePath);
      const target = run.linker.find(caller, name, arity);
      if (target?.kind === "declared") return run.declared.get(target.declaration);
      return target && predefinedItem(context, target, name, arity);
    },
    findDeclared(name, arity) {
      const target = run.linker.find(caller, name, arity);
      return target?.kind === "declared" ? run.declared.get(target.declaration) : undefined;
    },
    // Last, because V8 is twenty times slower to add to an object that starts as a copy.
    ...caller,
  };
  return context;
}

function loadFunction(
  run: Run,
  caller: CallContext,
  name: QName,
  arity: number,
  path: string,
): FunctionItem | undefined {
  const library = `import module namespace library = ${stringLiteral(name.namespace)} at ${stringLiteral(path)};`;
  const [lookup] = caller.compile(`${library} fn:function-lookup($name, ${arity})`, ["name"]).statements;
  const found: Item[] = [];
  lookup.run(run.context, { variables: new Map([["name", [name]]]) }, (item) => found.push(item));
  return found.find((item) => item instanceof FunctionItem);
}

export function requireFocus({ focus }: FocusedContext): CapturedFocus & { readonly item: Item } {
  return focus?.item === undefined ? failWithoutFocus() : { ...focus, item: focus.item };
}

/** A built-in or a constructor function as an item. */
export function predefinedItem(
  context: FocusedContext,
  target: Exclude<FunctionTarget, { kind: "declared" }>,
  name: QName,
  arity: number,
): FunctionItem {
  if (target.kind === "builtin") {
    const { builtin } = target;
    const origin = predefinedOrigin(name, arity, context.dialect, builtin.effects.includes("updates"));
    return new FunctionItem(
      name,
      builtin.signature(arity),
      onSequences((...args) => callBuiltin(context, builtin, args)),
      origin,
    );
  }
  const { type } = target;
  const signature = { parameters: [atomicType("xs:anyAtomicType", "?")], result: castResultType(type) };
  const construct = (argument: Sequence): Sequence => {
    const value = atomizeOptional(argument);
    if (value === undefined) return EMPTY;
    return isListType(type) ? castToList(value, type) : [cast(value, type, prefixResolver(context))];
  };
  return new FunctionItem(
    name,
    signature,
    onSequences(construct),
    predefinedOrigin(name, arity, context.dialect, false),
  );
}

export function prefixResolver({ namespaces }: StaticContext): (prefix: string) => string | undefined {
  return (prefix) => namespaces.get(prefix);
}

function callBuiltin(context: FocusedContext, builtin: BuiltinEntry, args: Sequence[]): Sequence {
  if (builtin.defaultsToFocus(args.length)) {
    const { item } = requireFocus(context);
    args.push([builtin.row.focus === "." ? item : stringOf(item)]);
  }
  const values = args.map((argument, index) => {
    const type = builtin.parameter(index);
    return unboxArgument(convert(argument, type, builtin.roleOf(index), context.dialect === "1.0-ml"), type);
  });
  return boxResult(builtin.row.run(context, ...(values as never[])), builtin.result);
}

export function requireCallable(callee: Loose, arity: number): Callable {
  return isBareItem(callee) && isCallable(callee) && callee.arity === arity
    ? callee
    : findCallable(callee, arity);
}

function findCallable(callee: Loose, arity: number): Callable {
  const only = lengthOf(callee) === 1 ? itemAt(callee, 0) : undefined;
  const item = only instanceof FunctionReference ? only.resolve(arity) : only;
  if (!isCallable(item)) {
    return fail("XPTY0004", `Expected a function to call, but got ${describeSequence(toSequence(callee))}`);
  }
  if (item.arity !== arity) fail("XPTY0004", `The function takes ${item.arity} arguments, but got ${arity}`);
  return item;
}

/** An absent argument is left for the new function's caller to give. */
export function applyPartially(
  callee: Callable,
  args: readonly (Sequence | undefined)[],
  lenient: boolean,
): FunctionItem {
  const { parameters, result } = callee.signature;
  const fixed = args.map(
    (value, index) => value && convert(value, parameters[index], `argument ${index + 1}`, lenient),
  );
  const signature = { parameters: parameters.filter((_, index) => args[index] === undefined), result };
  const loosened = fixed.map((value) => (value?.length === 1 ? value[0] : value));
  const holes = args.flatMap((value, index) => (value === undefined ? index : []));
  const call = (...given: Loose[]): Loose => {
    const all: Loose[] = loosened.slice();
    for (let index = 0; index < holes.length; index++) all[holes[index]] = given[index];
    return callee.invoke(...all);
  };
  const isUpdate = callee.family === "function" && callee.origin?.isUpdate === true;
  return new FunctionItem(undefined, signature, call, { isUpdate, recipe: () => ({ callee, args: fixed }) });
}
