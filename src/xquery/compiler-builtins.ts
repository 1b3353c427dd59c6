// The built-ins that need more than their arguments. The compiler adds them to every function table.
import type { Integer } from "../model/atomic/numbers.ts";
import type { QName } from "../model/atomic/qname.ts";
import { cast } from "../model/cast.ts";
import type { Callable } from "../model/item.ts";
import { FN_NAMESPACE } from "../model/namespaces.ts";
import { ARITIES } from "./analysis/unknown-names.ts";
import { type Builtin, builtin } from "./builtin.ts";
import type { CallContext } from "./context.ts";
import { fail } from "./runtime/errors.ts";
import { type FocusedContext, requireFocus } from "./runtime/function-items.ts";
import { Closure } from "./runtime/origins.ts";
import { typedDataFunctions } from "./typed-data.ts";
import { valueFunctions } from "./value.ts";

export const COMPILER_BUILTINS: readonly Builtin[] = [
  ...valueFunctions,
  ...typedDataFunctions,
  builtin({
    signature: "fn:position() as xs:integer",
    effects: [],
    doc: "Returns the position of the context item in the sequence being processed.",
    run: (context: CallContext) => requireFocus(context as FocusedContext).position,
  }),
  builtin({
    signature: "fn:last() as xs:integer",
    effects: [],
    doc: "Returns the number of items in the sequence being processed.",
    run: (context: CallContext) => requireFocus(context as FocusedContext).size,
  }),
  builtin({
    signature: "fn:function-lookup($name as xs:QName, $arity as xs:integer) as function(*)?",
    effects: [],
    findsFunctions: true,
    doc: "Returns the function in scope that has this name and number of parameters.",
    run: (context: CallContext, name: QName, arity: Integer) => context.findFunction(name, Number(arity)),
  }),
  builtin({
    signature: "fn:function-available($name as xs:string, $arity as xs:integer) as xs:boolean",
    optional: 1,
    dialect: "1.0-ml",
    javascript: false,
    effects: [],
    findsFunctions: true,
    doc: "Tells whether a function of that name is in scope, with that number of parameters or with any.",
    run: (context: CallContext, text: string, arity?: Integer) => {
      const resolve = (prefix: string): string | undefined =>
        prefix === "" ? FN_NAMESPACE : context.namespaces.get(prefix);
      const name = cast(text, "xs:QName", resolve) as QName;
      return (arity === undefined ? ARITIES : [Number(arity)]).some((each) =>
        context.findFunction(name, each),
      );
    },
  }),
  builtin({
    signature: "xdmp:functions() as function(*)*",
    effects: [],
    findsFunctions: true,
    doc: "Returns the public functions that the statement's modules declare.",
    run: (context: CallContext) => (context as FocusedContext).publicFunctions(),
  }),
  builtin({
    signature: "xdmp:annotation($function as function(*), $name as xs:QName) as item()*",
    effects: [],
    doc: "Returns the values of the function's annotations of that name, and true for one that has none.",
    run: (_, item: Callable, name: QName) => {
      const annotations =
        item.family === "function" && item.origin instanceof Closure ? item.origin.annotations : [];
      return annotations.flatMap((each) =>
        !each.name.equals(name) ? [] : each.values.length > 0 ? each.values : [true],
      );
    },
  }),
  builtin({
    signature: "xdmp:set($variable as item()*, $value as item()*) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Gives a variable a new value, from this point on.",
    run: () => fail("XDMP-ARG", "xdmp:set must be called by name, with a variable as its first argument"),
  }),
  builtin({
    signature: "fn:put($node as node(), $uri as xs:string) as empty-sequence()",
    effects: ["updates"],
    javascript: false,
    doc: "Stores $node at $uri, with the changes that the statement's updating expressions make to it.",
    run: () => fail("XUDY0038", "fn:put is an updating function, so it can only be called by name"),
  }),
  builtin({
    signature: "xdmp:rethrow() as empty-sequence()",
    effects: ["side-effect"],
    doc: "In a catch clause, raises the caught error again.",
    run: () => fail("XDMP-RETHROW", "xdmp:rethrow is only allowed in a catch clause"),
  }),
];
