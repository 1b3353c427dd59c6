import { analyze } from "./analysis/analyze.ts";
import type { Statement as AnalyzedStatement } from "./analysis/program.ts";
import type { Builtin } from "./builtin.ts";
import { type Executable, generate } from "./codegen/statement.ts";
import { COMPILER_BUILTINS } from "./compiler-builtins.ts";
import { FunctionTable } from "./function-table.ts";
import { effectsOfStatement, UPDATES } from "./inference/effects.ts";
import { optimize } from "./optimizer/optimize.ts";
import { deepCopy } from "./optimizer/tree-edits.ts";
import { explainStatement } from "./planner/explain.ts";
import { planStatement } from "./planner/plan.ts";
import type { CompileOptions, ModuleLoader, ModuleSource, Program, Statement } from "./program.ts";
import { locatedError } from "./runtime/errors.ts";
import type { Linker } from "./runtime/run.ts";
import { rewriteModule } from "./syntax/traverse.ts";

const tables = new WeakMap<readonly Builtin[], FunctionTable>();

/** Raises every static error. JavaScript is generated for a statement when it is first run or explained. */
export function compile(source: string, options: CompileOptions): Program {
  const functions =
    tables.get(options.functions) ?? new FunctionTable([...COMPILER_BUILTINS, ...options.functions]);
  tables.set(options.functions, functions);
  const modules = new Map<string, ModuleSource>();
  const loadModules: ModuleLoader = (...request) => {
    const found = options.loadModules?.(...request) ?? [];
    for (const module of found) modules.set(module.uri, module);
    return found;
  };
  const statements = withinLimits(() =>
    analyze(source, { ...options, functions, loadModules }).map((statement) =>
      prepare(statement, functions, options),
    ),
  );
  return { statements, modules: [...modules.values()] };
}

function prepare(statement: AnalyzedStatement, functions: FunctionTable, options: CompileOptions): Statement {
  const { main, modules } = statement;
  const optimizes = options.optimize ?? true;
  const isUpdate = (effectsOfStatement(statement) & UPDATES) !== 0;
  planStatement(statement, { functions, useIndexes: optimizes });

  const rewrites = new Set<string>();
  const unshare = (): void => modules.forEach((module) => rewriteModule(module, deepCopy));
  unshare();
  if (optimizes) optimize(statement, functions, rewrites);
  unshare();

  let generated: Executable | undefined;
  const executable = (): Executable =>
    (generated ??= withinLimits(() => generate({ statement, optimize: optimizes, rewrites })));
  const linker = linkerOf(statement, options);
  return {
    isUpdate,
    staticContext: main.context,
    options: new Map(main.context.options.map(({ name, value }) => [name.clarkName, value])),
    get plan() {
      executable();
      return { scans: explainStatement(statement), rewrites: [...rewrites] };
    },
    run: (context, input, emit) => executable()({ context, input, linker, declared: new Map() }, emit),
  };
}

function linkerOf(statement: AnalyzedStatement, options: CompileOptions): Linker {
  return {
    find({ moduleUri }, name, arity) {
      const module = statement.modules.find(({ context }) => context.moduleUri === moduleUri);
      return statement.findFunction(module ?? statement.main, name, arity);
    },
    compile: ({ moduleUri }, source, variables) => compile(source, { ...options, uri: moduleUri, variables }),
  };
}

function withinLimits<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw locatedError(error, undefined);
  }
}
