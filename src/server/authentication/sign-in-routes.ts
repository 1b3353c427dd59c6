// A browser signs in once, and then sends a cookie.
import type { TLSSocket } from "node:tls";
import { isPassword } from "../../database/security/credentials.ts";
import { type Principal, principalOf } from "../../database/security/principal.ts";
import type { Call } from "../call.ts";
import { refuseCrossSite } from "../cross-site.ts";
import { HttpError } from "../errors.ts";
import { arrayOf, BOOLEAN, object, returning, STRING } from "../own/schema.ts";
import { json, type Reply, type Route } from "../route.ts";
import { cookieName, unauthorized } from "./authenticator.ts";

const PATH = "/coppice/v1/session";
/** Anyone can send this body. */
const MAX_BODY_BYTES = 8192;

const SIGNED_IN = returning(object({ user: STRING, roles: arrayOf(STRING), isAdmin: BOOLEAN }));

export const signInRoutes: readonly Route[] = [
  {
    method: "POST",
    path: PATH,
    privilege: "public",
    isUrgent: true,
    doc: "Signs a browser in, with the JSON {user, password}, or {token} from the link that the server prints. It sets a cookie.",
    api: { body: object({}, { user: STRING, password: STRING, token: STRING }), replies: SIGNED_IN },
    async handle(call: Call): Promise<Reply> {
      refuseCrossSite(call);
      const principal = await claimant(call);
      const { cookies } = call.shared.authenticator;
      return withCookie(
        call,
        describe(principal),
        cookies.issue(principal.name, call.configuration),
        cookies.seconds,
      );
    },
  },
  {
    method: "GET",
    path: PATH,
    privilege: "signed-in",
    isUrgent: true,
    doc: "Tells who is signed in.",
    api: { replies: SIGNED_IN },
    handle: (call) => describe(call.user),
  },
  {
    method: "DELETE",
    path: PATH,
    privilege: "signed-in",
    isUrgent: true,
    doc: "Signs the browser out.",
    handle(call: Call): Reply {
      call.shared.authenticator.cookies.revoke(call.cookie(cookieName(call)));
      return withCookie(call, {}, "", 0);
    },
  },
];

async function claimant(call: Call): Promise<Principal> {
  if (!(Number(call.header("content-length")) <= MAX_BODY_BYTES))
    throw new HttpError(
      400,
      "REST-INVALIDPARAM",
      `The body needs a Content-Length of at most ${MAX_BODY_BYTES}`,
    );
  const { user, password, token } = Object(await call.json()) as Record<string, unknown>;
  const { authenticator } = call.shared;
  if (typeof user === "string" && typeof password === "string")
    return authenticator.verify(
      { user, areRight: (configuration) => isPassword(configuration, user, password) },
      call,
    );
  const linked = authenticator.links.userOf(String(token), call.configuration);
  authenticator.links.revoke(String(token));
  if (linked !== undefined) return principalOf(call.configuration, linked);
  throw unauthorized(
    call,
    token === undefined ? undefined : "This link has been used, or is too old. Sign in with a password",
  );
}

function describe({ name, roles, isAdmin }: Principal): Reply {
  return json({ user: name, roles: [...roles], isAdmin });
}

function withCookie(call: Call, reply: Reply, token: string, seconds: number): Reply {
  const secure = (call.request.socket as TLSSocket).encrypted ? "; Secure" : "";
  const cookie = `${cookieName(call)}=${token}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Strict${secure}`;
  return { ...reply, headers: { ...reply.headers, "Set-Cookie": cookie } };
}
