// A program as text, with all that it imports, so that a function of it can be made again without its files.
import type { Location } from "../model/errors.ts";
import type { CompileOptions, ModuleLoader, ModuleSource } from "./program.ts";

/** Where in a statement a function is written, or what xdmp:function was given there. */
export type Entry =
  | { readonly kind: "body" }
  | { readonly kind: "inline" | "declared"; readonly location: Location }
  | { readonly kind: "reference"; readonly module?: string; readonly name: string; readonly path?: string };

export interface Listing extends Omit<CompileOptions, "functions" | "loadModules" | "namespaces"> {
  readonly text: string;
  readonly namespaces?: [prefix: string, uri: string][];
  /** The URIs that each import led to. */
  readonly imports?: [request: string, uris: string[]][];
  readonly modules?: ModuleSource[];
}

/** Remembers what a loader has found. */
export class Imports {
  readonly modules = new Map<string, ModuleSource>();
  readonly found = new Map<string, string[]>();
  readonly load: ModuleLoader;

  constructor(loader: ModuleLoader | undefined) {
    this.load = (...request) => {
      const modules = loader?.(...request) ?? [];
      for (const { uri, text, amps } of modules) this.modules.set(uri, { uri, text, amps });
      this.found.set(
        JSON.stringify(request),
        modules.map(({ uri }) => uri),
      );
      return modules;
    };
  }
}

export function writeListing(text: string, options: CompileOptions, { found, modules }: Imports): string {
  const { uri, dialect, baseUri, collation, variables, rootIsDatabase, namespaces } = options;
  return JSON.stringify({
    ...{ text, uri, dialect, baseUri, collation, variables, rootIsDatabase },
    namespaces: namespaces && [...namespaces],
    imports: [...found],
    modules: [...modules.values()],
  } satisfies Listing);
}

/** What the program loads only as it runs still comes from the given loader. */
export function readListing(json: string, given: CompileOptions): { text: string; options: CompileOptions } {
  const { text, namespaces, imports, modules = [], ...rest } = JSON.parse(json) as Listing;
  const found = new Map(imports);
  const loadModules: ModuleLoader = (...request) =>
    found.get(JSON.stringify(request))?.flatMap((uri) => modules.filter((module) => module.uri === uri)) ??
    given.loadModules?.(...request) ??
    [];
  return { text, options: { ...given, ...rest, namespaces: namespaces && new Map(namespaces), loadModules } };
}
