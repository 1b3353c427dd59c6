// What a module can ask about the request that it answers. A task or a command has none, and gets nothing.
import { type AppServer, appServersOf } from "../../database/config/app-server.ts";
import { userId } from "../../database/security/directory.ts";
import { formatOfContentType, parameterOf } from "../../formats/media-types.ts";
import { decodePath, sessionCookieName, splitUrl, type WebRequest } from "../../http/exchange.ts";
import { type Header, headersOfRaw, headerValues } from "../../http/messages.ts";
import type { Item } from "../../model/item.ts";
import { asOneItem } from "../../model/marklogic-markup.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { pathBelowRoot } from "../../xquery/runnable.ts";
import { configurationOf } from "../database-access.ts";
import { readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { contentTypeOf, type Field, fieldsOf, isForm } from "./request-fields.ts";

/** The cookies with which a browser is signed in, here or at another port. */
const OWN_COOKIE = /^(coppice|SessionID)-\d+=/;

export const requestFunctions = [
  fact("get-request-method() as xs:string?", "the request's method", ({ method }) => method),
  fact(
    "get-request-url() as xs:string?",
    "the request's path and query, after any rewriting",
    ({ url }) => url,
  ),
  fact(
    "get-original-url() as xs:string?",
    "the request's path and query as they were sent",
    ({ originalUrl }) => originalUrl,
  ),
  fact("get-request-path() as xs:string?", "the request's path, decoded, after any rewriting", ({ url }) =>
    decodePath(splitUrl(url).path),
  ),
  fact("get-request-protocol() as xs:string?", "http or https", ({ isSecure }) =>
    isSecure ? "https" : "http",
  ),
  fact("get-request-port() as xs:integer?", "the port to which the request came", ({ port }) => port),
  fact(
    "get-request-client-address() as xs:string?",
    "the client's IP address",
    ({ clientAddress }) => clientAddress,
  ),
  builtin({
    signature: "xdmp:get-request-header($name as xs:string, $default as xs:string?) as xs:string*",
    optional: 1,
    effects: [],
    doc: "Returns the values of the request's headers of that name, in any case, or else $default.",
    run: (context, name: string, fallback?: string) =>
      orElse(headerValues(headersOf(context), name.toLowerCase()), fallback),
  }),
  builtin({
    signature: "xdmp:get-request-header-names() as xs:string*",
    effects: [],
    doc: "Returns the names of the request's headers.",
    run: (context) => [...new Set(headersOf(context).map(([name]) => name))],
  }),
  builtin({
    signature: "xdmp:get-request-field($name as xs:string, $default as xs:string?) as item()*",
    optional: 1,
    javascript: false,
    effects: ["non-deterministic"],
    doc: "Returns the values of a field of the query or the form, or else $default. An uploaded file is a node.",
    run: fieldValues,
  }),
  builtin({
    signature: "xdmp:get-request-field($name as xs:string, $default as xs:string?) as item()?",
    optional: 1,
    javascript: "only",
    effects: ["non-deterministic"],
    doc: "Returns the value of a field of the query or the form, or an array of several, or else $default.",
    run: (context, name: string, fallback?: string) => asOneItem(fieldValues(context, name, fallback)),
  }),
  builtin({
    signature: "xdmp:get-request-field-names() as xs:string*",
    effects: [],
    doc: "Returns the names of the fields of the query and the form.",
    run: (context) => [...fieldsIn(context).keys()],
  }),
  builtin({
    signature: "xdmp:get-request-field-filename($name as xs:string) as xs:string*",
    effects: [],
    doc: "Returns the name of each file that was uploaded in a field.",
    run: (context, name: string) =>
      fieldsIn(context)
        .get(name)
        ?.flatMap(({ filename }) => filename ?? []) ?? [],
  }),
  builtin({
    signature: "xdmp:get-request-field-content-type($name as xs:string) as xs:string*",
    effects: [],
    doc: "Returns the content type of each file that was uploaded in a field.",
    run: (context, name: string) =>
      fieldsIn(context)
        .get(name)
        ?.flatMap(({ contentType }) => contentType ?? []) ?? [],
  }),
  builtin({
    signature: "xdmp:get-request-body($format as xs:string?) as document-node()?",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Returns a page's request body, unless it is a posted form, as xml, json, text or binary. By default its content type decides.",
    run: (context, chosen?: string) => {
      const request = requestOf(context);
      if (!request?.body?.length || isForm(request)) return undefined;
      const type = contentTypeOf(request);
      const format = formatOfContentType(type, configuredMimetypes(context));
      const content = {
        bytes: request.body,
        uri: "the request's body",
        format,
        encoding: parameterOf(type, "charset"),
      };
      return readContent(content, new Map(chosen === undefined ? [] : [["format", chosen]]));
    },
  }),
  builtin({
    signature: "xdmp:get-request-username() as xs:string",
    effects: ["reads-mutable"],
    doc: "Returns the name of the user who made the request, or who has logged in since.",
    run: requestUser,
  }),
  builtin({
    signature: "xdmp:get-request-user() as xs:unsignedLong",
    effects: ["reads-mutable"],
    doc: "Returns the id of the user who made the request, or who has logged in since.",
    run: (context) => BigInt(userId(requestUser(context))),
  }),
  builtin({
    signature: "xdmp:get-request-error-format() as xs:string",
    effects: [],
    doc: "Returns the format of this request's error responses: html, xml, json or compatible.",
    run: (context) =>
      context.services.web.exchange?.state.errorFormat ?? serverOf(context)["default-error-format"],
  }),
  builtin({
    signature: "xdmp:get-url-rewriter-path() as xs:string",
    effects: [],
    doc: `Returns the path of the server's URL rewriter, or "".`,
    run: (context) => serverOf(context)["url-rewriter"],
  }),
  builtin({
    signature: "xdmp:get-invoked-path() as xs:string",
    effects: ["reads-mutable"],
    doc: `Returns the path of the main module that is running, or "" for code that is evaluated.`,
    run: ({ services: { surroundings } }) =>
      pathBelowRoot(surroundings.modules, surroundings.mainModule ?? ""),
  }),
];

/** For a task or a command, the main one. */
export function serverOf(context: CallContext): AppServer {
  const servers = appServersOf(configurationOf(context));
  return servers.find((server) => server["server-name"] === requestOf(context)?.server) ?? servers[0];
}

/** A page must not be able to act as its visitor elsewhere, so it sees no cookie that signs in at another place. */
export function visibleHeaders({ rawHeaders, port }: WebRequest): Header[] {
  const isVisible = (cookie: string): boolean =>
    !OWN_COOKIE.test(cookie) || cookie.startsWith(`${sessionCookieName(port)}=`);
  return headersOfRaw(rawHeaders).map(([name, value]) => [
    name,
    name.toLowerCase() === "cookie" ? value.split(/;\s*/).filter(isVisible).join("; ") : fromBytes(value),
  ]);
}

/** Node reads a header as Latin-1, and clients write UTF-8. */
function fromBytes(value: string): string {
  const text = /[\x80-\xff]/.test(value) ? Buffer.from(value, "latin1").toString() : value;
  return text.includes("\ufffd") ? value : text;
}

function fact(signature: string, what: string, read: (request: WebRequest) => string | number): Builtin {
  const run = (context: CallContext): unknown => {
    const request = requestOf(context);
    return request && read(request);
  };
  return builtin({ signature: `xdmp:${signature}`, effects: [], doc: `Returns ${what}.`, run });
}

function requestOf({ services }: CallContext): WebRequest | undefined {
  return services.web.exchange?.request;
}

function requestUser({ services }: CallContext): string {
  return services.web.exchange?.state.user ?? services.principal.name;
}

function headersOf(context: CallContext): Header[] {
  const request = requestOf(context);
  return request ? visibleHeaders(request) : [];
}

function fieldsIn(context: CallContext): ReadonlyMap<string, readonly Field[]> {
  const request = requestOf(context);
  return request ? fieldsOf(request) : new Map();
}

function fieldValues(context: CallContext, name: string, fallback?: string): Item[] {
  const fields = fieldsIn(context).get(name) ?? [];
  return orElse(
    fields.map(({ filename, value }) => value(filename === undefined ? [] : configuredMimetypes(context))),
    fallback,
  );
}

function orElse<Value>(values: Value[], fallback: string | undefined): (Value | string)[] {
  return values.length > 0 || fallback === undefined ? values : [fallback];
}
