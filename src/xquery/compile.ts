import type { IndexDefinition } from "../index/columns/definition.ts";
import { analyze } from "./analysis/analyze.ts";
import type { Statement as AnalyzedStatement } from "./analysis/program.ts";
import type { Builtin } from "./builtin.ts";
import { type Executable, generate } from "./codegen/statement.ts";
import { COMPILER_BUILTINS } from "./compiler-builtins.ts";
import { FunctionTable } from "./function-table.ts";
import { withIndexPlans } from "./indexed-statement.ts";
import { deferFutures } from "./futures.ts";
import { effectsOfStatement, UPDATES } from "./inference/effects.ts";
import { Imports, writeListing } from "./listing.ts";
import { optimize } from "./optimizer/optimize.ts";
import { unshare } from "./inference/tree-edits.ts";
import { dropUnusedFunctions } from "./optimizer/unused-functions.ts";
import { hasDatabasePath, planColumns } from "./planner/columns/plan.ts";
import { explainStatement } from "./planner/explain.ts";
import { planStatement } from "./planner/plan.ts";
import type { CompileOptions, Program, Statement } from "./program.ts";
import { locatedError } from "./runtime/errors.ts";
import type { Linker } from "./runtime/run.ts";

const tables = new WeakMap<readonly Builtin[], FunctionTable>();

/**
 * Raises every static error. JavaScript is generated for a statement when it is first run or explained.
 * `adapt` can change the statements once their names are resolved.
 */
export function compile(
  source: string,
  options: CompileOptions,
  adapt?: (statements: AnalyzedStatement[], functions: FunctionTable) => (AnalyzedStatement | undefined)[],
): Program {
  const functions =
    tables.get(options.functions) ?? new FunctionTable([...COMPILER_BUILTINS, ...options.functions]);
  tables.set(options.functions, functions);
  const imports = new Imports(options.loadModules);
  let json: string | undefined;
  const listing = (): string => (json ??= writeListing(source, options, imports));
  const analyzed = (): (AnalyzedStatement | undefined)[] => {
    const statements = analyze(source, { ...options, functions, loadModules: imports.load });
    const adapted = adapt?.(statements, functions) ?? statements;
    for (const statement of adapted) if (statement) dropUnusedFunctions(statement);
    return adapted;
  };
  const prepared = (
    statement: AnalyzedStatement,
    index: number,
    indexes?: readonly IndexDefinition[],
  ): Statement =>
    prepare(statement, functions, options, linkerOf(statement, index, listing, options), indexes);
  const statements = withinLimits(() =>
    analyzed().flatMap((statement, index) => {
      if (!statement) return [];
      const plain = prepared(statement, index);
      if (options.optimize === false || !hasDatabasePath(statement)) return plain;
      // Planning changes the tree, so each plan starts from the source.
      return withIndexPlans(plain, (indexes) =>
        withinLimits(() => prepared(analyzed()[index] as AnalyzedStatement, index, indexes)),
      );
    }),
  );
  return { statements, modules: [...imports.modules.values()] };
}

function prepare(
  statement: AnalyzedStatement,
  functions: FunctionTable,
  options: CompileOptions,
  linker: Linker,
  indexes?: readonly IndexDefinition[],
): Statement {
  const { main, modules } = statement;
  const optimizes = options.optimize ?? true;
  const isUpdate = (effectsOfStatement(statement) & UPDATES) !== 0;
  modules.forEach(deferFutures);
  planStatement(statement, { functions, useIndexes: optimizes });

  const rewrites = new Set<string>();
  unshare(modules);
  if (optimizes) optimize(statement, functions, rewrites);
  unshare(modules);
  if (indexes) {
    planColumns(statement, indexes);
    unshare(modules);
  }

  let generated: Executable | undefined;
  const executable = (): Executable =>
    (generated ??= withinLimits(() =>
      generate({ statement, optimize: optimizes, rewrites, profile: options.profile }),
    ));
  return {
    isUpdate,
    staticContext: main.context,
    options: new Map(main.context.options.map(({ name, value }) => [name.clarkName, value])),
    get plan() {
      executable();
      return { scans: explainStatement(statement), rewrites: [...rewrites] };
    },
    run: (context, input, emit) =>
      executable()({ context, input, linker, declared: new Map(), globals: new Map() }, emit),
  };
}

function linkerOf(
  statement: AnalyzedStatement,
  index: number,
  listing: () => string,
  options: CompileOptions,
): Linker {
  return {
    statement: index,
    listing,
    find({ moduleUri }, name, arity) {
      const module = statement.modules.find(({ context }) => context.moduleUri === moduleUri);
      return statement.findFunction(module ?? statement.main, name, arity);
    },
    compile: ({ moduleUri }, source, own) => compile(source, { ...options, uri: moduleUri, ...own }),
  };
}

function withinLimits<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw locatedError(error, undefined);
  }
}
