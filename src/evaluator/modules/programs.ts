import { groupNamespaces } from "../../database/config/group.ts";
import { builtInLibrary } from "../../functions/libraries/index.ts";
import { CoppiceError } from "../../model/errors.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import { remembered } from "../../model/remembered.ts";
import type { ModuleAccess, ModuleSource, Program } from "../../xquery/program.ts";
import { type MainModule, nameOf } from "../../xquery/runnable.ts";
import { callStackOf } from "../../xquery/runtime/call-stack.ts";
import type { Line } from "../../xquery/runtime/profile.ts";
import { COMPILERS } from "./languages.ts";
import { ModuleResolver, type ModuleUser, type VersionedSource } from "./resolver.ts";
import { refuseUnsupportedLibrary } from "../../xquery/unsupported-areas.ts";

const MAX_CACHED_PROGRAMS = 256;

class Compiled {
  readonly program: Program;
  /** JavaScript that no one has installed as a module. */
  readonly isAdHocScript: boolean;
  readonly sources = new Map<string, VersionedSource>();
  /** That of the latest run, since a program can load more modules as it runs. */
  resolver: ModuleResolver;

  constructor(
    module: MainModule,
    resolver: ModuleResolver,
    namespaces: ModuleAccess["defaults"]["namespaces"],
  ) {
    if ("function" in module) throw new CoppiceError("XDMP-ARGTYPE", "A function is not a module");
    const isStored = "path" in module;
    const main = isStored
      ? resolver.read(module.isFromRoot ? resolver.require(module.path, undefined) : module.path)
      : { uri: nameOf(module), text: module.code };
    const language = (!isStored && module.language) || (resolver.languageOf(main.uri) ?? "xquery");
    const access: ModuleAccess = {
      baseUri: resolver.baseUriOf(isStored ? main.uri : undefined),
      defaults: { dialect: module.dialect, collation: module.collation, profile: module.profile, namespaces },
      load: (path, caller) => this.load(path, caller),
      languageOf: (uri) => this.resolver.languageOf(uri),
    };
    this.isAdHocScript = !isStored && !module.isOurs && language !== "xquery";
    this.resolver = resolver;
    this.sources.set(main.uri, main);
    this.program = withSourceLines(this.sources, () => COMPILERS[language](main, access));
  }

  private load(path: string, caller: string | undefined): VersionedSource | undefined {
    const uri = this.resolver.find(path, caller);
    if (uri === undefined) return (refuseUnsupportedLibrary(path), builtInLibrary(path));
    if (!this.sources.has(uri)) this.sources.set(uri, this.resolver.read(uri));
    return this.sources.get(uri);
  }
}

const cache = new RecentlyUsed<Compiled>(MAX_CACHED_PROGRAMS);
/** The tasks of a batch share their module and context, and so one check for changes. */
let latest:
  { readonly module: MainModule; readonly context: object; readonly compiled: Compiled } | undefined;

/** Compiles a module unless it is cached, and adds the line of source to an error from that or from `use`. */
export function withProgram<Result>(
  module: MainModule,
  context: ModuleUser,
  use: (program: Program, sources: ReadonlyMap<string, ModuleSource>) => Result,
): Result {
  if (latest?.module !== module || latest.context !== context)
    latest = { module, context, compiled: compiledNow(module, context) };
  const { compiled } = latest;
  if (compiled.isAdHocScript) context.principal.require("coppice-javascript");
  return withSourceLines(compiled.sources, () => use(compiled.program, compiled.sources));
}

function compiledNow(module: MainModule, context: ModuleUser): Compiled {
  // The group's namespaces are for the users of a server, so that the command need not open the folder to compile.
  const namespaces =
    context.principal.user === undefined ? [] : groupNamespaces(context.snapshot().configuration);
  // Configured mimetypes can change the language, unless that is given.
  const key = JSON.stringify([
    module,
    namespaces,
    "language" in module || context.snapshot().configuration.version,
  ]);
  const resolver = new ModuleResolver(module.modules, context);
  const compiled = cache.get(
    key,
    () => new Compiled(module, resolver, namespaces.length > 0 ? new Map(namespaces) : undefined),
    ({ sources }) => [...sources.values()].every((source) => resolver.isCurrent(source)),
  );
  compiled.resolver = resolver;
  return compiled;
}

/** Finds the text of many lines, and splits each source only once. */
export function lineReader(
  sources: ReadonlyMap<string, ModuleSource> | undefined,
): (line: Line) => string | undefined {
  const linesOf = remembered((uri: string) => sources?.get(uri)?.text.split(/\r\n?|\n/) ?? []);
  return ({ uri = "", line }) => linesOf(uri).at(line - 1);
}

export function withSourceLines<Result>(
  sources: ReadonlyMap<string, ModuleSource>,
  action: () => Result,
): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof CoppiceError && error.location?.uri !== undefined) {
      error.sourceLine ??= lineReader(sources)(error.location);
      const frames = error.frames ?? callStackOf(error);
      if (frames.length > 1 || frames[0].function) error.frames = frames;
    }
    throw error;
  }
}
