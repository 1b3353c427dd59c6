import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import { FN_NAMESPACE } from "../../model/namespaces.ts";
import type { FunctionTable } from "../function-table.ts";
import type { FunctionDeclaration, Module } from "../syntax/declarations.ts";
import type { FunctionTarget, Variable } from "../syntax/tree.ts";
import { constructibleType } from "../syntax/types.ts";

/** The global variables and the functions that one module can see. */
export class Symbols {
  readonly module: Module;
  readonly imported: readonly Module[];
  readonly builtins: FunctionTable;
  /** By expanded name. */
  readonly variables = new Map<string, Variable>();
  /** By expanded name and arity. */
  readonly functions = new Map<string, FunctionDeclaration>();
  /** Whether the module has an expression that updates or copies, or calls an updating function. */
  usesUpdates = false;

  constructor(module: Module, imported: readonly Module[], builtins: FunctionTable) {
    this.module = module;
    this.imported = imported;
    this.builtins = builtins;
    for (const source of [...imported, module]) this.addDeclarationsOf(source);
  }

  findFunction(name: QName, arity: number): FunctionTarget | undefined {
    const declaration = this.functions.get(functionKey(name, arity));
    if (declaration) return { kind: "declared", declaration };
    const builtin = this.builtins.find(name.namespace, name.local, arity, this.module.context.dialect);
    if (builtin) return { kind: "builtin", builtin };
    const type = arity === 1 ? constructibleType(name) : undefined;
    return type && { kind: "constructor", type };
  }

  /** What a function's name may mean, best first. In a 1.0-ml library, a bare name is its own or one of fn:. */
  readingsOf(name: QName): QName[] {
    const { namespace, context } = this.module;
    if (name.prefix !== "" || namespace === undefined || context.dialect !== "1.0-ml") return [name];
    return [name, new QName(FN_NAMESPACE, name.local), new QName(namespace, name.local)];
  }

  private addDeclarationsOf(source: Module): void {
    const isOwn = source === this.module;
    for (const { variable, isPrivate, location } of source.variables) {
      if (isPrivate && !isOwn) continue;
      // A 1.0-ml library's variable with no prefix is exported in the library's namespace.
      const exported = new QName(variable.name.namespace || (source.namespace ?? ""), variable.name.local);
      this.addVariable(exported, variable, location);
      if (isOwn && !exported.equals(variable.name)) this.addVariable(variable.name, variable, location);
    }
    for (const declaration of source.functions) {
      if (isOwn || !declaration.isPrivate) this.addFunction(declaration);
    }
  }

  private addVariable(name: QName, variable: Variable, location: Location): void {
    if (this.variables.has(name.expanded)) {
      throw new CoppiceError("XQST0049", `The variable $${variable.name} is declared twice.`, { location });
    }
    this.variables.set(name.expanded, variable);
  }

  private addFunction(declaration: FunctionDeclaration): void {
    const { name, parameters, location } = declaration;
    const key = functionKey(name, parameters.length);
    if (this.functions.has(key)) {
      throw new CoppiceError("XQST0034", `The function ${name}#${parameters.length} is declared twice.`, {
        location,
      });
    }
    this.functions.set(key, declaration);
  }
}

function functionKey(name: QName, arity: number): string {
  return `${name.expanded}#${arity}`;
}
