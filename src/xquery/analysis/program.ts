import type { QName } from "../../model/atomic/qname.ts";
import type { FunctionTable } from "../function-table.ts";
import type { CompileOptions } from "../program.ts";
import type { Module } from "../syntax/declarations.ts";
import type { Expr, FunctionTarget } from "../syntax/tree.ts";

export interface AnalysisOptions extends Omit<CompileOptions, "functions"> {
  readonly functions: FunctionTable;
}

/** One `;`-separated statement, with every name resolved. It shares no part with another statement. */
export interface Statement {
  readonly main: Module & { body: Expr };
  /** The main module and all that it imports, directly or not; an import comes before its importer. */
  readonly modules: readonly Module[];
  /** What a name means in one of those modules, for fn:function-lookup. */
  findFunction(module: Module, name: QName, arity: number): FunctionTarget | undefined;
}
