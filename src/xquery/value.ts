// xdmp:value and xdmp:unpath: an expression given as text, evaluated where the call is written.
import type { QName } from "../model/atomic/qname.ts";
import { stringOf } from "../model/atomize.ts";
import { CoppiceError } from "../model/errors.ts";
import type { FunctionItem } from "../model/function-item.ts";
import type { Item, Sequence } from "../model/item.ts";
import type { XMap } from "../model/map.ts";
import { MutableMap } from "../model/marklogic-values.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import { builtin } from "./builtin.ts";
import type { CallContext } from "./context.ts";
import { BuiltinEntry } from "./function-table.ts";
import type { Program } from "./program.ts";
import type { FocusedContext } from "./runtime/function-items.ts";
import { parseModules } from "./syntax/modules.ts";
import { children } from "./syntax/traverse.ts";
import type { Expr, Variable } from "./syntax/tree.ts";
import { XDMP_NAMESPACE } from "../model/namespaces.ts";
import { fail } from "./runtime/errors.ts";
import { emptySequence, literal } from "./syntax/build.ts";

const URI = "<value>";
const programs = new RecentlyUsed<Program>(256);

export const valueFunctions = [
  builtin({
    signature:
      "xdmp:value($expression as xs:string, $namespaces as map:map?, $context as item()?) as item()*",
    privilege: "xdmp-value",
    optional: 2,
    javascript: false,
    effects: ["side-effect"],
    findsFunctions: true,
    doc: "Evaluates an expression with the variables, functions, namespaces and context item at the call. $namespaces binds more prefixes.",
    run: evaluate,
  }),
  builtin({
    signature: "xdmp:unpath($path as xs:string, $namespaces as map:map?, $context as node()?) as item()*",
    optional: 2,
    effects: ["side-effect"],
    findsFunctions: true,
    doc: "Evaluates a path, such as one from xdmp:path, with the variables, namespaces and context item at the call.",
    run: evaluate,
  }),
  builtin({
    signature: "xdmp:with-namespaces($bindings as item()*, $expression as item()*) as item()*",
    javascript: false,
    effects: ["side-effect"],
    doc: "Evaluates $expression as xdmp:value would, with more prefixes bound: by a map, or by prefixes and URIs in turn.",
    run: () =>
      fail("XDMP-ARG", "xdmp:with-namespaces must be called by name, with both arguments in its parentheses"),
  }),
  builtin({
    signature: "xdmp:namespace-bindings($bindings as item()*) as map:map",
    privilege: "xdmp-with-namespaces",
    javascript: false,
    effects: ["non-deterministic"],
    doc: "What xdmp:with-namespaces makes of its first argument.",
    run: (_, bindings: Sequence) => bindingsOf(bindings),
  }),
];

function bindingsOf(items: Sequence): MutableMap {
  if (items.length === 1 && items[0] instanceof MutableMap) return items[0];
  if (items.length % 2 === 1)
    fail("XDMP-ARG", "xdmp:with-namespaces takes a map, or a URI after each prefix");
  const bindings = new MutableMap();
  for (let index = 0; index < items.length; index += 2)
    bindings.put(stringOf(items[index]), [items[index + 1]]);
  return bindings;
}

const inScope = new Map<string, BuiltinEntry>();

/** Gives a call of xdmp:value or xdmp:unpath one more argument: a function for each variable in scope, which reads it. */
export function withScope(call: Expr, visible: () => readonly Variable[]): Expr {
  if (call.kind !== "builtin-call" || !["xdmp:value", "xdmp:unpath"].includes(call.builtin.label))
    return call;
  const { location } = call;
  const { row } = call.builtin;
  const signature = row.signature.replace(") as item()*", ", $scope as map(*)) as item()*");
  const entry = inScope.get(signature) ?? new BuiltinEntry({ ...row, signature });
  inScope.set(signature, entry);
  const byName = new Map(visible().map((variable) => [variable.name.clarkName, variable]));
  const entries = Array.from(byName, ([name, variable]): { key: Expr; value: Expr } => ({
    key: literal(name, location),
    value: {
      kind: "inline-function",
      annotations: [],
      parameters: [],
      body: { kind: "variable", variable, location },
      location,
    },
  }));
  const nothing: Expr = emptySequence(location);
  const [expression, namespaces = nothing, item = nothing] = call.args;
  return {
    ...call,
    builtin: entry,
    args: [expression, namespaces, item, { kind: "map", entries, location }],
  };
}

function evaluate(
  context: CallContext,
  text: string,
  prefixes?: MutableMap,
  item?: Item,
  scope?: XMap,
): Sequence {
  const { documents, services, now, dialect, collation, baseUri } = context;
  const contextItem = item ?? (context as FocusedContext).focus?.item;
  const bound = Array.from(prefixes?.entries ?? [], ([prefix, [uri]]) => [prefix, stringOf(uri)] as const);
  const namespaces = new Map([...context.namespaces, ...bound]);
  const settings = {
    uri: URI,
    dialect,
    collation,
    baseUri,
    namespaces,
    rootIsDatabase: contextItem === undefined,
  };
  const items: Item[] = [];
  try {
    const source = `(${text}\n)`;
    const { prolog, given } = borrowed(context, parseModules(source, settings)[0].body as Expr, scope);
    const key = JSON.stringify([
      prolog,
      source,
      { ...settings, namespaces: [...namespaces] },
      [...given.keys()],
    ]);
    const program = programs.get(key, () => context.compile(prolog + source, [...given.keys()], settings));
    const variables = { get: (name: string) => given.get(name)?.() };
    program.statements[0].run({ documents, services, now }, { variables, contextItem }, (each) =>
      items.push(each),
    );
  } catch (error) {
    // It is then reported at the call.
    if (error instanceof CoppiceError && error.location?.uri === URI) error.location = undefined;
    throw error;
  }
  return items;
}

/** The caller's variables and functions that the expression names. Each function is declared to call a variable. */
function borrowed(
  context: CallContext,
  body: Expr,
  scope: XMap | undefined,
): { prolog: string; given: Map<string, () => Sequence> } {
  const given = new Map<string, () => Sequence>();
  const declarations = new Map<string, string>();
  const borrowFunction = (name: QName, arity: number): void => {
    const key = `${name.clarkName}#${arity}`;
    const callee = scope && !declarations.has(key) && context.findDeclared(name, arity);
    if (!callee) return;
    const variable = `coppice-function-${declarations.size}`;
    const parameters = Array.from({ length: arity }, (_, index) => `$p${index}`).join();
    given.set(variable, () => [callee]);
    declarations.set(
      key,
      `declare function Q{${name.namespace}}${name.local}(${parameters}) { $${variable}(${parameters}) };`,
    );
  };
  const borrowVariable = (name: string): void => {
    const read = scope?.get(name)?.[0] as FunctionItem | undefined;
    if (read) given.set(name, () => read.call());
  };
  const pending = [body];
  for (const expr of pending) {
    for (const child of children(expr)) pending.push(child);
    if (expr.kind !== "unresolved") continue;
    const { name, use } = expr;
    if (use.as !== "variable") borrowFunction(name, use.as === "call" ? use.args.length : use.arity);
    if (use.as === "variable") borrowVariable(name.clarkName);
    // More text can name any of them.
    else if (name.namespace === XDMP_NAMESPACE && /^(value|unpath)$/.test(name.local))
      scope?.keys().map(stringOf).forEach(borrowVariable);
  }
  return { prolog: [...declarations.values()].join(""), given };
}
