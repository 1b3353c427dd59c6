import { isIP } from "node:net";
import type { TLSSocket } from "node:tls";
import { type Principal, principalOf } from "../../database/security/principal.ts";
import type { WebInput, WebRequest, WebState } from "../../http/exchange.ts";
import type { Call } from "../call.ts";
import { refuseCrossSite } from "../cross-site.ts";
import { HttpError } from "../errors.ts";

/** What the statements of one request know of it, and pass on to each other. */
export class WebContext implements WebInput {
  request: WebRequest;
  state: WebState;
  readonly #call: Call;
  /** As HTTP authentication has shown. */
  readonly #user: string | undefined;

  constructor(call: Call) {
    const { request, site, principal } = call;
    const { method = "", url = "", rawHeaders, socket } = request;
    this.#call = call;
    this.#user = hasOwnLogin(call) ? undefined : principal?.name;
    const session = call.shared.sessions.find(call, this.#user);
    this.state = { user: this.#user ?? session?.user ?? site.properties["default-user"], session };
    this.request = {
      method,
      url,
      originalUrl: url,
      rawHeaders,
      clientAddress: socket.remoteAddress?.replace(/^::ffff:/, "") ?? "",
      port: call.port,
      isSecure: (socket as TLSSocket).encrypted,
      server: site.name,
    };
  }

  /** Takes over what a statement has left. */
  follow(state: WebState): void {
    const call = this.#call;
    if (state.session) call.shared.sessions.update(call, this.#user, this.state.session, state.session);
    if (state.user !== this.state.user) call.principal = principalOf(call.configuration, state.user);
    this.state = state;
  }
}

export function hasOwnLogin({ site }: Call): boolean {
  return site.properties.authentication === "application-level";
}

/**
 * With application-level authentication, the user of the session, or else the default one. Other sites may link
 * to such an application, but cannot make a browser use an administrator's rights.
 */
export function applicationUser(call: Call): Principal {
  const { user, session } = call.web.state;
  const principal = principalOf(call.configuration, user);
  const isLink = call.request.method === "GET" && call.header("sec-fetch-dest") === "document";
  if (!isLink || principal.isAdmin) refuseCrossSite(call);
  if (principal.isAdmin && session?.user === undefined) refuseForeignName(call);
  return principal;
}

/** Any site can make its own name lead to this machine, and its pages then count as ours. */
function refuseForeignName(call: Call): void {
  const name = URL.parse(`http://${call.header("host") ?? "localhost"}`)?.hostname ?? "";
  if (/(^|\.)localhost$/.test(name) || name.startsWith("[") || isIP(name)) return;
  const message =
    "A server whose default user is an administrator answers only at localhost or at its address";
  throw new HttpError(403, "SEC-CROSSSITE", message);
}
