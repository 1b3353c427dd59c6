// "Something to run", as run, eval, invoke and spawn all describe it.
import type { LineTime } from "./runtime/profile.ts";
import type { Principal } from "../database/security/principal.ts";
import type { FunctionItem } from "../model/function-item.ts";
import type { PortableVariables, WrittenFunction } from "../model/portable.ts";
import type { Variables } from "./context.ts";
import type { Dialect } from "./syntax/static-context.ts";

export type Language = "xquery" | "javascript" | "javascript-module";

/** Where the paths of modules lead. */
export interface Modules {
  /** An absolute folder, or what the URIs in a modules database start with. */
  readonly root: string;
  /** The modules database's name. Absent for the file system. */
  readonly database?: string;
  /** See `mayReadFiles`. */
  readonly readsFiles?: boolean;
}

/** Whether code may read any file under the root, and move the root to another folder. */
export function mayReadFiles(modules: Modules, principal: Principal): boolean {
  return !isConfined(modules, principal) && principal.has("coppice-file-access");
}

/** Whether code is kept from files and the network, whatever its privileges. */
export function isConfined({ readsFiles }: Modules, principal: Principal): boolean {
  return !(readsFiles ?? principal.user !== undefined);
}

/** The id that stands for it among modules databases. */
export const FILE_SYSTEM = "0";

export interface Code {
  readonly code: string;
  /** By default that of the URI's mimetype, or else XQuery. */
  readonly language?: Language;
  /** Names it in errors. */
  readonly uri?: string;
  /** It is part of coppice, so running it needs no privilege. */
  readonly isOurs?: boolean;
}

/** For XQuery that declares neither. */
export interface Defaults {
  readonly dialect?: Dialect;
  readonly collation?: string;
  /** Set by the evaluator, for a run whose options have a profile. */
  readonly profile?: boolean;
}

/** A path is an absolute file name, or a URI in the modules database, unless it is from the root. Its mimetype gives the language. */
export type MainModule = Defaults & { readonly modules: Modules } & (
    Code | { readonly path: string; readonly isFromRoot?: boolean } | { readonly function: WrittenFunction }
  );

export interface TransactionMode {
  /** By default the statement's code decides. */
  readonly update?: boolean;
  /** The transaction stays open from statement to statement, and commits only at xdmp:commit. */
  readonly explicitCommit?: boolean;
}

export interface RunOptions extends TransactionMode {
  /** The position in the commit log that a query reads. By default the latest. */
  readonly timestamp?: number;
  /** The firings of triggers that led to this run, which limit what it fires. */
  readonly triggerChain?: readonly string[];
  /** Compile, but do not run. */
  readonly staticCheck?: boolean;
  /** Asks for the time of each line. It starts empty, and each statement adds to it. */
  readonly profile?: readonly LineTime[];
}

/** It needs no caller, and JSON can hold it: it can go to another process, or wait in the queue. */
export interface Runnable {
  readonly module: MainModule;
  readonly variables: PortableVariables;
  readonly options?: RunOptions;
}

/** What is absent is inherited from the caller. */
export interface EvalOptions {
  /** An id or a name. */
  readonly database?: string;
  /** Likewise; "0" is the file system. */
  readonly modules?: string;
  readonly root?: string;
  /** The name of another user to run as. */
  readonly user?: string;
  readonly ignoreAmps?: boolean;
  readonly sameStatement?: boolean;
  readonly preventDeadlocks?: boolean;
  readonly defaults: Defaults;
  readonly run: RunOptions;
}

export type Target = Code | { readonly path: string } | { readonly function: FunctionItem };

/** A call of eval, invoke or spawn, as its caller wrote it. */
export interface Invocation {
  readonly target: Target;
  /** The URI of the calling module, which a relative path is resolved against. */
  readonly caller: string | undefined;
  readonly variables: Variables;
  readonly options: EvalOptions;
}

/** What errors call code that is in no file. */
export const AD_HOC_URI = "<query>";

/** For lists and messages. */
export function nameOf(module: MainModule): string {
  if ("path" in module) return module.path;
  return "code" in module ? (module.uri ?? AD_HOC_URI) : "<function>";
}

/** A module's URI as programs see it: from the root, with a leading slash. One that lies elsewhere stays as it is. */
export function pathBelowRoot({ root }: Modules, uri: string): string {
  const prefix = root.replace(/[\\/]$/, "");
  const rest = uri.slice(prefix.length).replaceAll("\\", "/");
  return uri.startsWith(prefix) && rest.startsWith("/") ? rest : uri;
}

/** By the usual extensions alone, for where no configuration is at hand. */
export function isScriptPath(path: string): boolean {
  return /\.[sm]?js$/.test(path);
}
