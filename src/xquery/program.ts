import type { IndexDefinition } from "../index/columns/definition.ts";
import type { Item } from "../model/item.ts";
import type { Builtin } from "./builtin.ts";
import type { Dialect, DynamicContext, StaticContext, Variables } from "./context.ts";
import type { Series } from "./series.ts";
import type { Defaults, Language } from "./runnable.ts";

export interface ModuleSource {
  readonly uri: string;
  readonly text: string;
  readonly amps?: readonly ModuleAmp[];
}

/** A function of a module, and the roles that are lent while it runs. */
export interface ModuleAmp {
  readonly namespace: string;
  readonly local: string;
  readonly roles: readonly string[];
}

/**
 * Finds the library modules that an import names; none means not found.
 * `locations` are as written after `at`, and `importer` is the importing module's URI.
 */
export type ModuleLoader = (
  namespace: string,
  locations: readonly string[],
  importer: string | undefined,
) => readonly ModuleSource[];

export interface CompileOptions {
  readonly functions: readonly Builtin[];
  /** Names the main module in errors, and to the loader. */
  readonly uri?: string;
  readonly loadModules?: ModuleLoader;
  /** For a module that declares no version. The default is 1.0-ml. */
  readonly dialect?: Dialect;
  /** For an expression of a host language: it has the namespace axis, and fewer predeclared prefixes. */
  readonly isXPath?: boolean;
  readonly baseUri?: string;
  /** The URI of the default collation. */
  readonly collation?: string;
  /** Prefixes that modules may use without declaring them. */
  readonly namespaces?: ReadonlyMap<string, string>;
  /** Clark names of external variables that the main module may use without declaring them. */
  readonly variables?: readonly string[];
  /** Whether `/` with no context item means the database. By default it does if `dialect` is 1.0-ml. */
  readonly rootIsDatabase?: boolean;
  /** False leaves out every rewrite and index plan, which must not change an answer. */
  readonly optimize?: boolean;
  /** The code keeps the time of each line, for `takeProfile`. */
  readonly profile?: boolean;
}

export interface RunInput {
  /** Converted to their declared types, so an xs:untypedAtomic is cast. JavaScript declares none, and lists them. */
  readonly variables?: Pick<Variables, "get"> & Partial<Pick<Variables, "entries">>;
  readonly contextItem?: Item;
  readonly series?: Series;
}

export interface Plan {
  /** A line for each path over the database: what the indexes answer, and what is filtered. */
  readonly scans: readonly string[];
  /** The names of the rewrites that applied. */
  readonly rewrites: readonly string[];
}

export interface Statement {
  readonly isUpdate: boolean;
  /** It is JavaScript, where only running it tells. */
  readonly mayBecomeUpdate?: boolean;
  /** It runs sooner in a `Series`. */
  readonly takesShortCuts?: boolean;
  readonly staticContext: StaticContext;
  /** The prolog's options by Clark name, serialization parameters among them. */
  readonly options: ReadonlyMap<string, string>;
  readonly plan: Plan;
  /** The plan in a database with these indexes, if that is another. */
  planWith?(indexes: readonly IndexDefinition[]): Plan;
  /** Gives each item of the result to `emit` as soon as it is known. Throws a CoppiceError. */
  run(context: DynamicContext, input: RunInput, emit: (item: Item) => void): void;
}

/** A compiled main module, which can be run any number of times. */
export interface Program {
  /** More than one where `;` separates them. */
  readonly statements: readonly Statement[];
  /** The library modules that were read. */
  readonly modules: readonly ModuleSource[];
}

/** What the compiler of any language is given. It serves for as long as the program is run. */
export interface ModuleAccess {
  readonly baseUri: string;
  readonly defaults: Defaults & Pick<CompileOptions, "namespaces">;
  /** The module that a path names, if it exists. The program is compiled anew once that module changes. */
  load(path: string, caller: string | undefined): ModuleSource | undefined;
  /** Nothing if the URI's mimetype is that of no language. */
  languageOf(uri: string): Language | undefined;
}

export type Compiler = (main: ModuleSource, access: ModuleAccess) => Program;
