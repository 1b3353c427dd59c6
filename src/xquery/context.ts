import type { Documents } from "../database/documents.ts";
import type { Sequence } from "../model/item.ts";

export type Dialect = "1.0-ml" | "1.0" | "3.0" | "3.1";

export interface SpawnRequest {
  /** The module's path, as the caller wrote it. */
  readonly path: string;
  /** The URI of the calling module, which a relative path is resolved against. */
  readonly caller: string | undefined;
  readonly variables: Variables;
  /** By the local names of the options element: priority, time-limit, root... */
  readonly options: ReadonlyMap<string, string>;
}

/** What a query can ask of the process that runs it. */
export interface Services {
  log(level: string, message: string): void;
  /** Returns the task's result, if the options ask for it. */
  spawn(request: SpawnRequest): Sequence;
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
  /** Minutes east of UTC. */
  readonly timezone: number;
}

/** What a built-in may know about the place it is called from. */
export interface StaticContext {
  readonly dialect: Dialect;
  readonly moduleUri: string | undefined;
  readonly baseUri: string | undefined;
  /** The URI of the default collation. */
  readonly collation: string;
  /** Prefix to URI, with "" for the default element namespace. */
  readonly namespaces: ReadonlyMap<string, string>;
  /** The declared properties of each decimal format, by Clark name, with "" for the default format. */
  readonly decimalFormats: ReadonlyMap<string, ReadonlyMap<string, string>>;
}

/** The first argument of every built-in. */
export interface CallContext extends DynamicContext, StaticContext {}
