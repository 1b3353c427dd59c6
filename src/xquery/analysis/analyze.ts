import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import type { Module, VariableDeclaration } from "../syntax/declarations.ts";
import { parseModules } from "../syntax/modules.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import { isUpdatingFunction } from "../syntax/update-names.ts";
import { linkModules } from "./imports.ts";
import type { AnalysisOptions, Statement } from "./program.ts";
import { resolveModule } from "./resolver.ts";
import { Symbols } from "./symbols.ts";
import { checkUpdates } from "./updating.ts";

/** Parses a main module and what it imports, and resolves every name. Throws the first static error. */
export function analyze(source: string, options: AnalysisOptions): Statement[] {
  return parseModules(source, options).map((module) => analyzeStatement(asMain(module, options), options));
}

function analyzeStatement(main: Statement["main"], options: AnalysisOptions): Statement {
  const rootIsDatabase = options.rootIsDatabase ?? (options.dialect ?? "1.0-ml") === "1.0-ml";
  const root = { rootIsDatabase, hasContextItem: main.contextItem !== undefined };
  const symbols = new Map<Module, Symbols>();
  for (const [module, imported] of linkModules(main, options)) {
    const visible = new Symbols(module, imported, options.functions);
    symbols.set(module, visible);
    resolveModule(module, visible, root);
    if (visible.usesUpdates || module.functions.some(isUpdatingFunction)) checkUpdates(module);
  }
  return {
    main,
    modules: [...symbols.keys()],
    findFunction: (module, name, arity) => symbols.get(module)?.findFunction(name, arity),
  };
}

function asMain(module: Module, options: AnalysisOptions): Statement["main"] {
  const { body, context } = module;
  const location = { uri: context.moduleUri, line: 1, column: 1 };
  if (!body) {
    const message = "This is a library module, which cannot be run. Import it from a main module.";
    throw new CoppiceError("XPST0003", message, { location, markLogicCode: "XDMP-EVALLIBMOD" });
  }
  const supplied = (options.variables ?? [])
    .map((name) => QName.fromClarkName(name))
    .filter((name) => !module.variables.some(({ variable }) => variable.name.equals(name)))
    .map((name) => externalVariable(name, location, context));
  return { ...module, variables: [...supplied, ...module.variables], body };
}

export function externalVariable(
  name: QName,
  location: Location,
  context: StaticContext,
): VariableDeclaration {
  const variable = { name, location, global: true, assigned: false };
  return { variable, external: true, annotations: [], isPrivate: false, location, context };
}
