import type { Documents } from "../database/documents.ts";
import type { Principal } from "../database/security/principal.ts";
import type { Snapshot } from "../database/snapshot.ts";
import type { HttpRequest, HttpResponse } from "../http/messages.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { FunctionItem } from "../model/function-item.ts";
import type { FunctionReference } from "../model/function-reference.ts";
import type { Sequence } from "../model/item.ts";
import type { CompileOptions, ModuleSource, Program } from "./program.ts";
import type { Invocation, Modules, TransactionMode } from "./runnable.ts";
import type { Dialect, StaticContext } from "./syntax/static-context.ts";
import type { SpawnOptions, TaskServices } from "./task-services.ts";
import type { WebServices } from "./web-services.ts";
import type { Mail } from "../http/mail.ts";

export type { Dialect, StaticContext };

/** The databases, modules and transaction around the running statement. */
export interface Surroundings {
  readonly modules: Modules;
  /** The path of the main module, if that is stored. */
  readonly mainModule: string | undefined;
  readonly transactionId: string;
  /** That of the module's next transaction. */
  mode: TransactionMode;
  /** A recent one of the statement's database, for its name and the configuration; or of another. */
  snapshot(database?: string): Snapshot;
  evaluate(invocation: Invocation): Sequence;
  lockForUpdate(uri: string): void;
  /** Takes effect when the statement ends. */
  commit(): void;
  rollback(): never;
}

/** What a query can ask of the process that runs it. */
export interface Services {
  readonly surroundings: Surroundings;
  readonly tasks: TaskServices;
  readonly web: WebServices;
  /** Who the code runs as, with the roles that amps lend. */
  readonly principal: Principal;
  runAs<Result>(principal: Principal, action: () => Result): Result;
  /** As an amp does. */
  withRoles<Result>(roles: readonly string[], action: () => Result): Result;
  /** Switches for the rest of the request, or of the `runAs` around it. */
  login(principal: Principal): void;
  /** Drops a message whose level is not logged. */
  log(level: string, message: string): void;
  /** Returns the task's result, if the options ask for it. */
  spawn(invocation: Invocation, options: SpawnOptions): Sequence;
  /** Makes the running statement an update, for a language that cannot tell before it runs. */
  declareUpdate(explicitCommit: boolean): void;
  sleep(milliseconds: number): void;
  /** Before a change to a file, which a task must not make while it may yet be dropped unseen. */
  beforeOutsideChange(): void;
  setTimeLimit(seconds: number): void;
  http(request: HttpRequest): HttpResponse;
  mail(message: Mail): void;
  /** The bytes at an absolute URI, for fn:unparsed-text and fn:json-doc; undefined if there are none. */
  readResource(uri: string): Uint8Array | undefined;
  /** A stylesheet or another text under the modules root, by its path or by its own URI. */
  readModule(path: string, caller: string | undefined): ModuleSource | undefined;
}

/** Values by Clark name: `{namespace}local`, or `local` alone in no namespace. */
export type Variables = ReadonlyMap<string, Sequence>;

/** What stays the same through one run of a statement. */
export interface DynamicContext {
  readonly documents: Documents;
  readonly services: Services;
  /** Milliseconds since 1970. */
  readonly now: number;
}

/** The first argument of every built-in: the run, and the place it is called from. */
export interface CallContext extends DynamicContext, StaticContext {
  /** A function in scope at the call; or, given a path, a function of the library module there. */
  findFunction(name: QName, arity: number, modulePath?: string): FunctionItem | undefined;
  /** The same, but never a built-in. */
  findDeclared(name: QName, arity: number): FunctionItem | undefined;
  /** Such a function, to be found once a call gives its arity. */
  referTo(name: QName, modulePath: string | undefined): FunctionReference;
  /** Compiles another main module with the caller's functions, and with imports resolved as for the caller. */
  compile(source: string, variables?: readonly string[], options?: Partial<CompileOptions>): Program;
}
