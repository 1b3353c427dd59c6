import type { CoppiceError } from "../model/errors.ts";
import type { Call } from "./call.ts";
import type { Api } from "./own/schema.ts";

export type Method = "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE";

/** One endpoint. A row for GET also answers HEAD, unless that has a row of its own. */
export interface Route {
  readonly method: Method;
  /** `:name` matches one segment, and a final `*` the rest. Both are in `call.segments`. */
  readonly path: string;
  /** The short name of an execute privilege; or "signed-in" for any user; or "public", which needs no credentials. */
  readonly privilege: string;
  /** The query parameters that it takes: any other is refused. A name that ends in `:` is a prefix, and `*` is any. */
  readonly parameters?: readonly string[];
  /** It costs little, and is answered even when the server is full. */
  readonly isUrgent?: boolean;
  /** When it is there, for a path that an application may have too. By default on the main port and REST instances. */
  readonly isServed?: (call: Call) => boolean | Promise<boolean>;
  readonly doc: string;
  /** For the OpenAPI description of /coppice/v1. */
  readonly api?: Api;
  /** The reply follows what operations have written. */
  readonly handle: (call: Call) => Reply | Promise<Reply>;
  /** The reply to any error, in place of the REST API's. */
  readonly explain?: (call: Call, error: CoppiceError) => Reply | Promise<Reply>;
}

export interface Reply {
  /** By default 200, or 204 if there is no body. */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string | readonly string[] | undefined>>;
  readonly body?: string | Uint8Array;
}

/** The parameters that `Call` itself honours in all that it runs. */
export const DATA_PARAMETERS = ["database", "txid", "timestamp"];

export function json(value: unknown, status: number = 200): Reply {
  const body = JSON.stringify(value, (_, member: unknown) =>
    typeof member === "bigint" ? String(member) : member,
  );
  return { status, headers: { "Content-Type": "application/json; charset=utf-8" }, body };
}

export function xml(body: string, status: number = 200): Reply {
  return { status, headers: { "Content-Type": "application/xml; charset=utf-8" }, body };
}
