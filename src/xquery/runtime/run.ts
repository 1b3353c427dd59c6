import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import type { DynamicContext, StaticContext } from "../context.ts";
import type { CompileOptions, Program, RunInput } from "../program.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import type { FunctionTarget, Variable } from "../syntax/tree.ts";
import { fail, prologErrors } from "./errors.ts";

/** Finds code that is named only when the query runs. */
export interface Linker {
  /** Which of its module's statements this is. */
  readonly statement: number;
  /** The program's `Listing`, as JSON. */
  listing(): string;
  find(caller: StaticContext, name: QName, arity: number): FunctionTarget | undefined;
  compile(caller: StaticContext, source: string, options: Partial<CompileOptions>): Program;
}

/** For code that is not XQuery, and calls built-ins that compile XQuery or look up its functions. It declares none. */
export function foreignLinker(
  compile: (source: string, options: Partial<CompileOptions>) => Program,
): Linker {
  return {
    statement: 0,
    find: () => undefined,
    compile: (_, source, options) => compile(source, options),
    listing: () => fail("XDMP-ARG", "A function that JavaScript names cannot be sent to another process"),
  };
}

/** What generated code is given for one run of a statement. */
export interface Run {
  readonly context: DynamicContext;
  readonly input: RunInput;
  readonly linker: Linker;
  /** Filled in by a statement that looks functions up by name. */
  readonly declared: Map<FunctionDeclaration, FunctionItem>;
  readonly globals: Map<Variable, Global<unknown>>;
}

/** A global variable or the initial context item, computed on first use. */
export class Global<Value> {
  private state: "unset" | "computing" | "set" = "unset";
  private value: Value | undefined = undefined;
  private readonly description: string;
  private readonly compute: () => Value;

  constructor(description: string, compute: () => Value) {
    this.description = description;
    this.compute = compute;
  }

  get(): Value | undefined {
    if (this.state !== "set") this.initialize();
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
    this.state = "set";
  }

  private initialize(): void {
    if (this.state === "computing") fail("XQDY0054", `The value of ${this.description} depends on itself`);
    this.state = "computing";
    try {
      this.set(this.compute());
    } catch (error) {
      this.state = "unset";
      if (error instanceof CoppiceError) prologErrors.add(error);
      throw error;
    }
  }
}
