import type { Documents } from "../database/documents.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { FunctionItem } from "../model/function-item.ts";
import type { Sequence } from "../model/item.ts";
import type { Program } from "./program.ts";
import type { Invocation } from "./runnable.ts";
import type { Dialect, StaticContext } from "./syntax/static-context.ts";

export type { Dialect, StaticContext };

/** What a query can ask of the process that runs it. */
export interface Services {
  log(level: string, message: string): void;
  /** Returns the task's result, if the options ask for it. `options` are those that only a spawn has. */
  spawn(invocation: Invocation, options: ReadonlyMap<string, string>): Sequence;
  /** Makes the running statement an update, for a language that cannot tell before it runs. */
  declareUpdate(explicitCommit: boolean): void;
  sleep(milliseconds: number): void;
  /** The bytes at an absolute URI, for fn:unparsed-text and fn:json-doc; undefined if there are none. */
  readResource(uri: string): Uint8Array | undefined;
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
  /** Compiles another main module with the caller's functions, and with imports resolved as for the caller. */
  compile(source: string, variables?: readonly string[]): Program;
}
