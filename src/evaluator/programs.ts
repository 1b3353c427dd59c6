import { adminLibrary } from "../functions/admin/library.ts";
import { CoppiceError } from "../model/errors.ts";
import type { ModuleAccess, Program } from "../xquery/program.ts";
import { AD_HOC_URI, type MainModule } from "../xquery/runnable.ts";
import type { RequestContext } from "./context.ts";
import { COMPILERS } from "./languages.ts";
import { languageOf, ModuleResolver, type VersionedSource } from "./modules/resolver.ts";

const MAX_CACHED_PROGRAMS = 256;

class Compiled {
  readonly program: Program;
  readonly sources = new Map<string, VersionedSource>();
  /** That of the latest run, since a program can load more modules as it runs. */
  resolver: ModuleResolver;

  constructor(module: MainModule, resolver: ModuleResolver) {
    if ("function" in module) throw new CoppiceError("XDMP-ARGTYPE", "A function is not a module");
    const isStored = "path" in module;
    const main = isStored ? resolver.read(module.path) : { uri: AD_HOC_URI, text: module.code };
    const language = isStored ? (languageOf(main.uri) ?? "xquery") : module.language;
    const access: ModuleAccess = {
      baseUri: resolver.baseUriOf(isStored ? main.uri : undefined),
      defaults: { dialect: module.dialect, collation: module.collation },
      load: (path, caller) => this.load(path, caller),
      languageOf,
    };
    this.resolver = resolver;
    this.sources.set(main.uri, main);
    this.program = this.withSourceLines(() => COMPILERS[language](main, access));
  }

  withSourceLines<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      if (error instanceof CoppiceError && error.location?.uri !== undefined) {
        const { uri, line } = error.location;
        error.sourceLine ??= this.sources.get(uri)?.text.split(/\r\n?|\n/)[line - 1];
      }
      throw error;
    }
  }

  private load(path: string, caller: string | undefined): VersionedSource | undefined {
    const uri = this.resolver.find(path, caller);
    if (uri === undefined) return adminLibrary(path);
    if (!this.sources.has(uri)) this.sources.set(uri, this.resolver.read(uri));
    return this.sources.get(uri);
  }
}

/** The least recently used is first. */
const cache = new Map<string, Compiled>();

/** Compiles a module unless it is cached, and adds the line of source to an error from that or from `use`. */
export function withProgram<Result>(
  module: MainModule,
  context: Pick<RequestContext, "snapshot">,
  use: (program: Program) => Result,
): Result {
  const key = JSON.stringify(module);
  const resolver = new ModuleResolver(module.modules, context);
  const cached = cache.get(key);
  cache.delete(key);
  const isCurrent = cached && [...cached.sources.values()].every((source) => resolver.isCurrent(source));
  const compiled = isCurrent ? cached : new Compiled(module, resolver);
  if (cache.size === MAX_CACHED_PROGRAMS) cache.delete(cache.keys().next().value as string);
  cache.set(key, compiled);
  compiled.resolver = resolver;
  return compiled.withSourceLines(() => use(compiled.program));
}
