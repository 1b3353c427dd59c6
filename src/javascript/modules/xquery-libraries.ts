import { XArray } from "../../model/array.ts";
import { CoppiceError } from "../../model/errors.ts";
import { FunctionItem } from "../../model/function-item.ts";
import { camelCase } from "../../model/name-case.ts";
import { stringLiteral } from "../../model/string-literal.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import type { DynamicContext } from "../../xquery/context.ts";
import type { CompileOptions, ModuleSource, Program } from "../../xquery/program.ts";
import { parseModules } from "../../xquery/syntax/modules.ts";
import type { Realm } from "../realm.ts";
import { functionOf, sequenceToScript } from "../to-script.ts";

/** Calls a function. An error is given its place in the library only where XQuery catches it. */
const CALL =
  "function ($function, $arguments) { try { fn:apply($function, $arguments) } catch ($error) { xdmp:rethrow() } }";

/** A query that gives a library's public functions, a function for each public variable's value, and CALL. */
interface Exports {
  readonly program: Program;
  readonly functions: readonly string[];
  readonly variables: readonly string[];
}

export type CompileXQuery = (source: ModuleSource, options?: Partial<CompileOptions>) => Program;

/** The XQuery that one JavaScript program uses. It is compiled once for all runs of that program. */
export class XQueryLibraries {
  private readonly compile: CompileXQuery;
  private readonly exports = new WeakMap<ModuleSource, Exports>();

  constructor(compile: CompileXQuery) {
    this.compile = compile;
  }

  /** An object with the library's functions and variables, each under its own name and in camel case. */
  load(realm: Realm, library: ModuleSource, path: string, caller: string): Crossing {
    const exports = this.exports.get(library) ?? this.compileExports(library, path, caller);
    this.exports.set(library, exports);
    const { functions, variables } = exports;
    const items = run(exports.program, realm.context).map(throughLast);
    const object = realm.use("create");
    variables.forEach((name, index) => {
      const get = realm.sandbox.expose(() => sequenceToScript(realm, items[functions.length + index].call()));
      for (const key of [name, camelCase(name)]) realm.use("defineGetter", object, key, get);
    });
    for (const name of new Set(functions)) {
      const wrapper = functionOf(
        realm,
        name,
        items.filter((_, index) => functions[index] === name),
      );
      for (const key of [name, camelCase(name)]) realm.use("put", object, key, wrapper);
    }
    return object;
  }

  private compileExports({ uri, text }: ModuleSource, path: string, caller: string): Exports {
    const [module] = parseModules(text, { uri });
    if (module.namespace === undefined) {
      throw new CoppiceError(
        "XDMP-IMPORTMOD",
        `${uri} is a main module, which can be invoked but not imported`,
      );
    }
    const functions = module.functions.filter(({ isPrivate }) => !isPrivate);
    const variables = module.variables
      .filter(({ isPrivate }) => !isPrivate)
      .map(({ variable }) => variable.name.local);
    const items = [
      ...functions.map(({ name, parameters }) => `library:${name.local}#${parameters.length}`),
      ...variables.map((name) => `function () { $library:${name} }`),
      CALL,
    ];
    const prolog = `import module namespace library = ${stringLiteral(module.namespace)} at ${stringLiteral(path)};`;
    const program = this.compile({ uri: caller, text: `${prolog} (${items.join()})` }, { dialect: "1.0-ml" });
    return { program, functions: functions.map(({ name }) => name.local), variables };
  }
}

function run(program: Program, context: DynamicContext): FunctionItem[] {
  const items: FunctionItem[] = [];
  program.statements[0].run(context, {}, (item) => items.push(item as FunctionItem));
  return items;
}

function throughLast(item: FunctionItem, _: number, items: readonly FunctionItem[]): FunctionItem {
  const caller = items[items.length - 1];
  return new FunctionItem(item.name, item.signature, (...args) => caller.invoke(item, new XArray(args)));
}
