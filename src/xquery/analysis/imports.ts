import { CoppiceError } from "../../model/errors.ts";
import type { ModuleSource } from "../program.ts";
import type { Module, ModuleImport } from "../syntax/declarations.ts";
import { parseModules } from "../syntax/modules.ts";
import { applyAmps } from "./amps.ts";
import type { AnalysisOptions } from "./program.ts";

/**
 * Loads all that the main module imports, directly or not, and gives the modules that each one sees.
 * Modules may import each other in a cycle; otherwise an import comes before its importer.
 */
export function linkModules(main: Module, options: AnalysisOptions): Map<Module, readonly Module[]> {
  const linked = new Map<Module, readonly Module[]>();
  const libraries = new Map<string, Module>();

  const link = (module: Module): void => {
    const imported = module.imports.flatMap((request) =>
      findSources(request, module, options).map((source) => checked(load(source), request)),
    );
    linked.set(
      module,
      [...new Set(imported)].filter((library) => library !== module),
    );
  };

  const load = ({ uri, text, amps = [] }: ModuleSource): Module => {
    const known = libraries.get(uri);
    if (known) return known;
    const { dialect, collation, namespaces } = options;
    const [library] = parseModules(text, { uri, dialect, collation, namespaces });
    applyAmps(library, amps);
    libraries.set(uri, library);
    if (library.namespace !== undefined) link(library);
    return library;
  };

  link(main);
  for (const module of linked.keys()) {
    if (module.context.dialect !== "1.0-ml")
      linked.set(module, inImportedNamespaces(module, libraries.values()));
  }
  return linked;
}

/** A standard import names a namespace, and so sees its modules by whatever route they were loaded. */
function inImportedNamespaces(importer: Module, libraries: Iterable<Module>): Module[] {
  const namespaces = new Set<string | undefined>(importer.imports.map(({ namespace }) => namespace));
  return [...libraries].filter((library) => library !== importer && namespaces.has(library.namespace));
}

function findSources(
  request: ModuleImport,
  importer: Module,
  options: AnalysisOptions,
): readonly ModuleSource[] {
  const { namespace, hints, location } = request;
  let sources;
  try {
    sources = options.loadModules?.(namespace, hints, importer.context.moduleUri) ?? [];
  } catch (error) {
    if (error instanceof CoppiceError) error.location ??= location;
    throw error;
  }
  if (sources.length > 0) return sources;
  const where = hints.length === 0 ? ". Give its location after at" : ` at ${hints.join(", ")}`;
  throw new CoppiceError("XQST0059", `The module ${namespace} was not found${where}.`, { location });
}

function checked(library: Module, { namespace, hints, location }: ModuleImport): Module {
  if (library.namespace === namespace) return library;
  const [actual, markLogicCode] =
    library.namespace === undefined
      ? ["is a main module", "XDMP-IMPORTMOD"]
      : [`has the namespace ${library.namespace}`, "XDMP-IMPMODNS"];
  const message = `${library.context.moduleUri} is imported as ${namespace}, but it ${actual}.`;
  throw new CoppiceError("XQST0059", message, { location, markLogicCode, value: hints });
}
