import type { Location } from "../../model/errors.ts";
import type { Statement } from "../analysis/program.ts";
import { type Effects, effectsOfStatement } from "../inference/effects.ts";
import { Types } from "../inference/types.ts";
import type { VariableDeclaration } from "../syntax/declarations.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import type { Expr, Variable } from "../syntax/tree.ts";
import { Code, type Place } from "./code.ts";
import type { Held } from "./held.ts";
import type { Scope } from "./scope.ts";
import type { Stream } from "./stream.ts";

interface Binding {
  readonly held: Held;
  readonly place: Place;
  /** Of a variable that xdmp:set changes: the JavaScript variable that has its packed value. */
  readonly cell?: string;
}

export interface UnitOptions {
  readonly statement: Statement;
  readonly optimize: boolean;
  readonly profile?: boolean;
  /** Receives the name of each optimization that applies. */
  readonly rewrites: Set<string>;
}

/**
 * One statement on its way to JavaScript. It becomes a function of a `Run` and `emit`, whose
 * variable `at` is the index in `locations` of the last operation that could fail.
 */
export class Unit {
  readonly options: UnitOptions;
  readonly code = new Code();
  readonly types: Types;
  readonly effects: Effects;
  readonly locations: Location[] = [];
  /** Where each local variable in scope has its value. */
  readonly bindings = new Map<Variable, Binding>();
  readonly globals: ReadonlyMap<Variable, VariableDeclaration>;
  /** Passed in, because it uses every generator and they all use it. */
  readonly compile: (expr: Expr, scope: Scope) => Stream;
  /** The start of a run. */
  readonly start: Place;
  private readonly names = new Map<string, Map<unknown, string>>();
  private readonly postponed: (() => void)[] = [];

  constructor(options: UnitOptions, compile: (expr: Expr, scope: Scope) => Stream) {
    this.options = options;
    this.types = new Types(options.statement.modules);
    const declarations = options.statement.modules.flatMap((module) => module.variables);
    this.globals = new Map(declarations.map((declaration) => [declaration.variable, declaration]));
    this.effects = effectsOfStatement(options.statement);
    this.compile = compile;
    this.code.line("return function (run, emit) { var at = -1;");
    this.start = this.code.place();
  }

  /** The static context of the module that the location lies in. */
  contextAt({ uri }: Location): StaticContext {
    const { modules, main } = this.options.statement;
    return (modules.find((module) => module !== main && module.context.moduleUri === uri) ?? main).context;
  }

  /** Names something that a run has one of. The first time, `declare` is queued to write it at the top level. */
  shared(kind: string, key: unknown, declare: (name: string) => void): string {
    const names = this.names.get(kind) ?? new Map<unknown, string>();
    this.names.set(kind, names);
    const known = names.get(key);
    if (known !== undefined) return known;
    const name = this.code.name(kind);
    names.set(key, name);
    this.postponed.push(() => declare(name));
    return name;
  }

  /** Names a value that is made when a run starts. */
  perRun(kind: string, key: unknown, make: () => string): string {
    return this.shared(kind, key, (name) => this.code.line(`var ${name} = ${make()};`));
  }

  /** Writes what `shared` has queued, and whatever that needs in turn. */
  writeShared(): void {
    for (const write of this.postponed) write();
  }
}
