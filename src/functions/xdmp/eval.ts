import type { Integer } from "../../model/atomic/numbers.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { Language, Target } from "../../xquery/runnable.ts";
import { functionWithoutParameters } from "./function-values.ts";
import { readInvocation } from "./invocation.ts";
import { spawn } from "./spawn.ts";

const VARS_AND_OPTIONS = "$vars as item()*, $options as item()?) as item()*";
const PLACE =
  "$database as xs:unsignedLong, $vars as item()*, $modules as xs:unsignedLong?, $root as xs:string?) as item()*";

export const evalFunctions = [
  evalOf(
    "xdmp:eval",
    "xquery",
    "Evaluates XQuery, by default in a transaction of its own, and returns its result.",
  ),
  evalOf(
    "xdmp:xquery-eval",
    "xquery",
    "Evaluates XQuery as xdmp:eval does. It is the name that JavaScript uses.",
  ),
  evalOf("xdmp:javascript-eval", "javascript", "Evaluates JavaScript as xdmp:eval does XQuery."),
  builtin({
    signature: `xdmp:invoke($path as xs:string, ${VARS_AND_OPTIONS}`,
    optional: 2,
    privilege: "xdmp-invoke",
    effects: ["side-effect"],
    doc: "Evaluates the main module at $path as xdmp:eval does. Its extension gives its language.",
    run: (context, path: string, vars?: Sequence, options?: Item) =>
      evaluate(context, { path }, vars, options),
  }),
  builtin({
    signature: "xdmp:invoke-function($function as item(), $options as item()?) as item()*",
    optional: 1,
    privilege: "xdmp-invoke",
    effects: ["side-effect"],
    doc: "Calls a function that has no parameters, with the options of xdmp:eval.",
    run: (context, callee: Item, options?: Item) =>
      evaluate(context, { function: functionWithoutParameters(callee) }, undefined, options),
  }),
  olderForm("xdmp:eval", "code", (code) => ({ code, language: "xquery" })),
  olderForm("xdmp:invoke", "path", (path) => ({ path })),
  olderForm("xdmp:spawn", "path", (path) => ({ path }), spawn),
];

function evalOf(name: string, language: Language, doc: string): Builtin {
  return builtin({
    signature: `${name}($code as xs:string, ${VARS_AND_OPTIONS}`,
    optional: 2,
    privilege: "xdmp-eval",
    effects: ["side-effect"],
    doc,
    run: (context, code: string, vars?: Sequence, options?: Item) =>
      evaluate(context, { code, language }, vars, options),
  });
}

function olderForm(
  name: string,
  parameter: string,
  targetOf: (text: string) => Target,
  call: typeof evaluate = evaluate,
): Builtin {
  return builtin({
    signature: `${name}-in($${parameter} as xs:string, ${PLACE}`,
    optional: 3,
    javascript: false,
    privilege: name.replace(":", "-"),
    effects: ["side-effect"],
    doc: `Calls ${name} with the options database, modules and root.`,
    run: (context, text: string, database: Integer, vars?: Sequence, modules?: Integer, root?: string) => {
      const options = new MutableMap();
      for (const [key, value] of Object.entries({ database, modules, root })) {
        if (value !== undefined) options.put(key, [value]);
      }
      return call(context, targetOf(text), vars, options);
    },
  });
}

function evaluate(context: CallContext, target: Target, vars?: Sequence, options?: Item): Sequence {
  const verb = "code" in target ? "xdmp-eval" : "xdmp-invoke";
  return context.services.surroundings.evaluate(
    readInvocation(context, verb, target, vars, options).invocation,
  );
}
