import type { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import type { StaticContext } from "./static-context.ts";
import type { Expr, Variable } from "./tree.ts";

export interface Annotation {
  readonly name: QName;
  readonly values: readonly Atomic[];
}

interface Declaration {
  readonly annotations: readonly Annotation[];
  readonly isPrivate: boolean;
  readonly location: Location;
  readonly context: StaticContext;
}

// Calls point at their declaration, so each pass replaces a declaration's expression in place.

export interface FunctionDeclaration extends Declaration {
  readonly name: QName;
  readonly parameters: readonly Variable[];
  readonly returnType?: SequenceType;
  body: Expr;
}

export interface VariableDeclaration extends Declaration {
  readonly variable: Variable;
  readonly external: boolean;
  /** Of an external variable, its default. */
  value?: Expr;
}

export interface ContextItemDeclaration {
  /** Exactly one item. */
  readonly type?: SequenceType;
  readonly external: boolean;
  readonly location: Location;
  value?: Expr;
}

export interface ModuleImport {
  readonly namespace: string;
  /** As written after `at`. */
  readonly hints: readonly string[];
  readonly location: Location;
}

/** A library module, or one statement of a main module. */
export interface Module {
  readonly context: StaticContext;
  /** Only a library has one. */
  readonly namespace?: string;
  readonly imports: readonly ModuleImport[];
  readonly variables: readonly VariableDeclaration[];
  readonly functions: readonly FunctionDeclaration[];
  readonly contextItem?: ContextItemDeclaration;
  /** Only a main module has one. */
  body?: Expr;
  /** Where the prolog ends. The body's own location may be that of an operator within it. */
  readonly bodyStart: Location;
}
