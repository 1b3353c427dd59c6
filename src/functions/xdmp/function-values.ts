import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { FunctionReference } from "../../model/function-reference.ts";
import { type Callable, isCallable, type Item, type Sequence } from "../../model/item.ts";
import { describeItem, describeItemType, describeType } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";

export const functionValueFunctions = [
  builtin({
    signature: "xdmp:function($name as xs:QName, $module as xs:string?) as xdmp:function",
    optional: 1,
    effects: [],
    findsFunctions: true,
    doc: "Refers to a function by name, in scope or in the library at $module. It is looked up when it is applied.",
    run: (context, name: QName, modulePath?: string) => context.referTo(name, modulePath),
  }),
  builtin({
    signature: "xdmp:apply($function as item(), $argument as item()*) as item()*",
    optional: 1,
    variadic: true,
    effects: ["side-effect"],
    doc: "Calls an xdmp:function or a function item with the remaining arguments.",
    run: (_, item: Item, ...args: Sequence[]) => {
      const value = functionValue(item);
      const callable = value instanceof FunctionReference ? value.resolve(args.length) : value;
      if (callable.arity === args.length) return callable.call(...args);
      throw new CoppiceError(
        "XPTY0004",
        `The function takes ${callable.arity} arguments, not ${args.length}`,
        {
          markLogicCode: args.length < callable.arity ? "XDMP-TOOFEWARGS" : "XDMP-TOOMANYARGS",
        },
      );
    },
  }),
  builtin({
    signature: "xdmp:function-name($function as item()) as xs:QName?",
    effects: [],
    doc: "Returns the name of an xdmp:function or a function item, or nothing if it is anonymous.",
    run: (_, item: Item) => functionValue(item).name,
  }),
  builtin({
    signature: "xdmp:function-module($function as xdmp:function) as xs:string",
    effects: [],
    doc: 'Returns the module path that xdmp:function was given, or "".',
    run: (_, item: Item) => (item instanceof FunctionReference ? (item.modulePath ?? "") : ""),
  }),
  builtin({
    signature: "xdmp:function-signature($function as function(*)) as xs:string",
    effects: [],
    doc: "Writes the function's type, such as function(item()*) as xs:boolean.",
    run: (_, { signature }: Callable) => describeItemType({ kind: "function", signature }),
  }),
  builtin({
    signature: "xdmp:function-parameter-type($function as function(*), $position as xs:integer) as xs:string",
    effects: [],
    doc: "Writes the declared type of a parameter. The first has the position 1.",
    run(_, { signature: { parameters } }: Callable, position: number) {
      if (position >= 1 && position <= parameters.length) return describeType(parameters[position - 1]);
      throw new CoppiceError("XDMP-ARG", `The function has no parameter ${position}`);
    },
  }),
  builtin({
    signature: "xdmp:function-return-type($function as function(*)) as xs:string",
    effects: [],
    doc: "Writes the declared type of the function's result.",
    run: (_, { signature }: Callable) => describeType(signature.result),
  }),
];

/** What xdmp:invoke-function and xdmp:spawn-function take. */
export function functionWithoutParameters(item: Item): FunctionItem {
  const value = functionValue(item);
  const callee = value instanceof FunctionReference ? value.resolve(0) : value;
  if (callee.family === "function" && callee.arity === 0) return callee;
  throw new CoppiceError("XPTY0004", `Expected a function with no parameters, but got ${describeItem(item)}`);
}

function functionValue(item: Item): FunctionReference | Callable {
  if (item instanceof FunctionReference || isCallable(item)) return item;
  throw new CoppiceError("XPTY0004", `Expected a function, but got ${describeItem(item)}`);
}
