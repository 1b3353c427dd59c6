import type { Socket } from "node:net";
import type { Configuration } from "../../database/config/configuration.ts";
import { type Principal, principalOf } from "../../database/security/principal.ts";
import { LONGEST_WAIT_SECONDS, Throttle } from "../../host/throttle.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { challenge, type Credentials, credentialsIn } from "./credentials.ts";
import { Tickets } from "./tickets.ts";

const HOUR = 3600;

interface Verified {
  readonly authorization: string;
  readonly configuration: Configuration;
  readonly principal: Principal;
}

/** Tells who has sent a request. */
export class Authenticator {
  /** Those of browsers that have signed in. */
  readonly cookies = new Tickets(12 * HOUR);
  /** Each signs in once. */
  readonly links = new Tickets(HOUR);
  private readonly throttle = new Throttle();
  /** A connection that has shown a user's password is not slowed by others' guesses at it. */
  private readonly proven = new WeakMap<Socket, string>();
  private readonly latest = new WeakMap<Socket, Verified>();

  /** Nothing if the request claims to be nobody. Wrong credentials are refused. */
  async identify(call: Call): Promise<Principal | undefined> {
    const { request, configuration } = call;
    const { authorization } = request.headers;
    const latest = this.latest.get(request.socket);
    if (latest?.configuration === configuration && latest.authorization === authorization)
      return latest.principal;
    const credentials =
      authorization && credentialsIn(authorization, request.method as string, request.url as string);
    if (credentials) {
      const principal = await this.verify(credentials, call);
      if (credentials.isReusable)
        this.latest.set(request.socket, { authorization, configuration, principal });
      return principal;
    }
    const user = this.cookies.userOf(call.cookie(cookieName(call)), configuration);
    return user === undefined ? undefined : principalOf(configuration, user);
  }

  async verify(credentials: Credentials, call: Call): Promise<Principal> {
    const { user } = credentials;
    const { socket } = call.request;
    const check = (): boolean => credentials.areRight(call.configuration);
    const isKnown = this.proven.get(socket) === user;
    if (!isKnown || !check()) {
      this.proven.delete(socket);
      const isRight = await this.throttle.attempt(socket.remoteAddress, user, check);
      if (isRight === undefined) throw tooManyLogins();
      if (!isRight) throw unauthorized(call, "The user name or the password is wrong");
      this.proven.set(socket, user);
    }
    return principalOf(call.configuration, user);
  }
}

/** A browser sends a host's cookies to all its ports. */
export function cookieName({ request }: Call): string {
  return `coppice-${request.socket.localPort}`;
}

/** A script's request gets no challenge, which would make the browser show its own dialog. */
export function unauthorized(
  call: Call,
  message: string = "This request needs a user name and a password",
): HttpError {
  const headers = call.header("x-requested-with")
    ? {}
    : { "WWW-Authenticate": challenge(call.site.properties.authentication) };
  return new HttpError(401, "SEC-UNAUTHORIZED", message, headers);
}

function tooManyLogins(): HttpError {
  const headers = { "Retry-After": String(LONGEST_WAIT_SECONDS) };
  return new HttpError(
    429,
    "SEC-TOOMANYLOGINS",
    "There were too many failed logins. Try again later",
    headers,
  );
}
