// The way of every request: route, credentials, privilege, parameters, handler.
import type { IncomingMessage, ServerResponse } from "node:http";
import findMyWay from "find-my-way";
import { isRestInstance, MAIN_SERVER } from "../database/config/app-server.ts";
import { splitUrl } from "../http/exchange.ts";
import type { CoppiceError } from "../model/errors.ts";
import { asCoppiceError } from "../pool/error-report.ts";
import { servePage } from "./apps/serve.ts";
import { applicationUser, hasOwnLogin } from "./apps/web-context.ts";
import { unauthorized } from "./authentication/authenticator.ts";
import { Call } from "./call.ts";
import { refuseCrossSite } from "./cross-site.ts";
import { errorReply, ForbiddenRoute, HttpError } from "./errors.ts";
import { errorFormat } from "./formats.ts";
import { hideSource } from "./hide-source.ts";
import { Responder } from "./responder.ts";
import type { Method, Reply, Route } from "./route.ts";
import { ROUTES } from "./routes.ts";
import type { Shared } from "./shared.ts";
import type { Site } from "./site.ts";

const METHODS: readonly Method[] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
const MAX_SEGMENT_LENGTH = 4096;

const router = findMyWay({ maxParamLength: MAX_SEGMENT_LENGTH });
for (const route of ROUTES) router.on(route.method, route.path, () => {}, route);

export async function dispatch(
  request: IncomingMessage,
  response: ServerResponse,
  server: string,
  shared: Shared,
): Promise<void> {
  let call: Call | undefined;
  let route: Route | undefined;
  try {
    const configuration = await shared.session.configuration();
    call = new Call(request, response, shared.sites.find(server, configuration), shared, configuration);
    route = await routeOf(call);
    call.responder.end(await answer(call, route));
  } catch (thrown) {
    const error = asCoppiceError(thrown);
    if (error.code === "COPPICE-INTERNAL" && !response.destroyed) {
      const message = `${request.method} ${splitUrl(request.url as string).path}: ${error.message}`;
      shared.session.log({ level: "error", message });
    }
    // An error that cannot be described must not end the server.
    if (call) await fail(call, error, route).catch(() => response.destroy());
    else turnAway(request, response, error);
  } finally {
    call?.release();
    shared.traffic.count(response.statusCode);
  }
}

async function answer(call: Call, route: Route | undefined): Promise<Reply> {
  if (route?.privilege !== "public") {
    if (!hasOwnLogin(call)) refuseCrossSite(call);
    call.principal = hasOwnLogin(call)
      ? applicationUser(call)
      : await call.shared.authenticator.identify(call);
    if (!call.principal) throw unauthorized(call);
    if (call.site.properties.privilege) call.user.require(call.site.properties.privilege);
  }
  if (!route) {
    refuseOtherMethod(call);
    if (call.site.properties["server-type"] === "xdbc")
      throw new HttpError(404, "XDMP-NOTFOUND", "An XDBC server has only /eval, /invoke, /spawn and /insert");
    return call.shared.traffic.admit(() => servePage(call));
  }
  if (route.privilege !== "public" && route.privilege !== "signed-in" && !call.user.has(route.privilege))
    throw new ForbiddenRoute(call.user.name, route.privilege);
  checkParameters(call, route);
  refuseCompressed(call);
  call.joinTransaction();
  // Otherwise a writer could put code into the modules database.
  if (
    route.privilege.startsWith("rest-") &&
    call.query.has("database") &&
    call.database !== call.site.database
  )
    call.user.require("xdmp-eval-in", "xdbc-eval-in");
  return route.isUrgent ? route.handle(call) : call.shared.traffic.admit(async () => route.handle(call));
}

async function routeOf(call: Call): Promise<Route | undefined> {
  const { method: sent } = call.request;
  const override = sent === "POST" ? call.header("x-http-method-override") : undefined;
  const method = (override ?? sent) as Method;
  if (!METHODS.includes(method)) return undefined;
  const found = findRoute(method, call.path) ?? (method === "HEAD" ? findRoute("GET", call.path) : null);
  const route = found?.store as Route | undefined;
  if (!route || !(route.isServed ? await route.isServed(call) : hasRoutes(call.site))) return undefined;
  // Handlers of the other methods go by the one that was sent.
  if (override !== undefined && override !== "PATCH")
    throw new HttpError(400, "REST-INVALIDPARAM", `X-HTTP-Method-Override can be PATCH, not ${override}`);
  call.segments = found?.params ?? {};
  return route;
}

/** MarkLogic's guides write LATEST for the version of each API. */
function findRoute(method: Method, path: string): ReturnType<typeof router.find> {
  return router.find(
    method,
    path.replace(/^\/manage\/LATEST\b/, "/manage/v2").replace(/^(\/admin)?\/LATEST\//, "$1/v1/"),
  );
}

function hasRoutes({ name, properties }: Site): boolean {
  return name === MAIN_SERVER || isRestInstance(properties);
}

function refuseOtherMethod({ path, request, site }: Call): void {
  const isRouted = (method: Method): boolean => {
    const route = findRoute(method, path)?.store as Route | undefined;
    return route !== undefined && !route.isServed;
  };
  const allowed = hasRoutes(site) ? METHODS.filter(isRouted).join(", ") : "";
  if (allowed === "") return;
  throw new HttpError(405, "REST-UNSUPPORTEDMETHOD", `${path} takes ${allowed}, not ${request.method}`, {
    Allow: allowed,
  });
}

/** It would be stored or parsed as it is. */
function refuseCompressed(call: Call): void {
  const encoding = call.header("content-encoding") ?? "identity";
  if (/^(identity|utf-?8|)$/i.test(encoding)) return;
  const message = `A body with the Content-Encoding ${encoding} is not supported`;
  throw new HttpError(415, "REST-INVALIDMIMETYPE", message, { "Accept-Encoding": "identity" });
}

function checkParameters({ query }: Call, { parameters = [] }: Route): void {
  if (parameters.includes("*")) return;
  for (const name of query.keys()) {
    if (parameters.includes(name) || parameters.includes(name.slice(0, name.indexOf(":") + 1))) continue;
    const known = parameters.length === 0 ? "none" : parameters.join(", ");
    throw new HttpError(
      400,
      "REST-UNSUPPORTEDPARAM",
      `The parameter ${JSON.stringify(name)} is not supported. This endpoint takes: ${known}`,
    );
  }
}

async function fail(call: Call, error: CoppiceError, route: Route | undefined): Promise<void> {
  const { responder, response } = call;
  // Breaking the connection is the only way left to say that the response is not whole.
  if (response.destroyed || responder.hasBegun) return void response.destroy();
  hideSource(error, call);
  responder.reset();
  responder.end(
    (await route?.explain?.(call, error)) ?? errorReply(error, errorFormat(call.request, call.query)),
  );
}

/** The server is gone, or its data is out of reach. What the client has begun on the connection ends with it. */
function turnAway(request: IncomingMessage, response: ServerResponse, error: CoppiceError): void {
  const query = new URLSearchParams(splitUrl(request.url as string).query);
  const refusal = error instanceof HttpError ? error : new HttpError(503, error.code, error.message);
  response.shouldKeepAlive = false;
  new Responder(response).end(errorReply(refusal, errorFormat(request, query)));
}
