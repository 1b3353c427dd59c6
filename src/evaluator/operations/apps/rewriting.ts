import type { AppServer } from "../../../database/config/app-server.ts";
import type { Principal } from "../../../database/security/principal.ts";
import { serverOf, visibleHeaders } from "../../../functions/http/request.ts";
import { cookieIn, splitUrl, type WebRequest } from "../../../http/exchange.ts";
import { headerValues } from "../../../http/messages.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { CallContext } from "../../../xquery/context.ts";
import type { Modules } from "../../../xquery/runnable.ts";
import type { Captures } from "./rewriter-matches.ts";

const VARIABLE = /\$(?:(\d+)|(\*)|(_(?:header|cookie|query-param)\.[\w-]+|[a-z_][\w-]*))/gi;

/** What the rules have decided so far. */
export interface Changes {
  /** Percent-encoded. */
  readonly path?: string;
  /** They follow those of the request, or replace them. */
  readonly parameters: readonly { name: string; value: string; replaces: boolean }[];
  readonly variables: ReadonlyMap<string, readonly string[]>;
  readonly errorFormat?: string;
  readonly target: { readonly database?: string; readonly modules?: Modules; readonly errorHandler?: string };
}

/** One request on its way through a declarative rewriter. Rules always match the request as it came. */
export class Rewriting {
  readonly context: CallContext;
  readonly request: WebRequest;
  readonly user: Principal;
  readonly server: AppServer;
  readonly path: string;
  readonly query: URLSearchParams;
  changes: Changes = { parameters: [], variables: new Map(), target: {} };

  constructor(context: CallContext, request: WebRequest) {
    const { path, query } = splitUrl(request.url);
    this.context = context;
    this.request = request;
    this.user = context.services.principal;
    this.server = serverOf(context);
    this.path = path;
    this.query = new URLSearchParams(query);
  }

  get modules(): Modules {
    return this.changes.target.modules ?? this.context.services.surroundings.modules;
  }

  header(name: string): string[] {
    return headerValues(visibleHeaders(this.request), name.toLowerCase());
  }

  cookie(name: string): string[] {
    return this.header("cookie").flatMap((header) => cookieIn(header, name) ?? []);
  }

  /** Text that is just one variable can have several values. */
  valuesOf(text: string, captures: Captures): readonly string[] {
    const [only] = text.matchAll(VARIABLE);
    return (only as RegExpExecArray | undefined)?.[0] === text
      ? this.variable(text.slice(1), captures)
      : [this.expand(text, captures)];
  }

  expand(text: string, captures: Captures, escape: (value: string) => string = String): string {
    return text.replace(VARIABLE, (name) => escape(this.variable(name.slice(1), captures).join(" ")));
  }

  url(keepsQuery: boolean): string {
    const { path = this.path, parameters } = this.changes;
    if (keepsQuery && parameters.length === 0 && path === this.path) return this.request.url;
    const own = splitUrl(path);
    const query = new URLSearchParams([...(keepsQuery ? this.query : []), ...new URLSearchParams(own.query)]);
    for (const { name, value, replaces } of parameters) query[replaces ? "set" : "append"](name, value);
    return query.size > 0 ? `${own.path}?${query.toString()}` : own.path;
  }

  private variable(name: string, { groups, all }: Captures): readonly string[] {
    if (name === "*") return all;
    if (/^\d/.test(name)) return [groups.at(Number(name)) ?? ""];
    const [kind, key] = name.split(".");
    const values = this.changes.variables.get(name) ?? this.systemVariable(kind, key);
    if (values) return values;
    throw new CoppiceError("XDMP-RWUNDEFVAR", `The rewriter has no variable $${name}`);
  }

  private systemVariable(kind: string, key: string): readonly string[] | undefined {
    const readers: Readonly<Partial<Record<string, () => readonly string[]>>> = {
      _method: () => [this.request.method],
      _path: () => [this.path],
      _url: () => [this.request.url],
      _user: () => [this.user.name],
      _header: () => this.header(key),
      _cookie: () => this.cookie(key),
      "_query-param": () => this.query.getAll(key),
    };
    return Object.hasOwn(readers, kind) ? readers[kind]?.() : undefined;
  }
}
