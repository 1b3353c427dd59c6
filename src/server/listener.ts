import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { CoppiceError } from "../model/errors.ts";
import { dispatch } from "./dispatch.ts";
import type { Shared } from "./shared.ts";

const MAX_CONNECTIONS = 4096;
const MAX_HEADER_BYTES = 64 * 1024;
/** Longer than clients keep an idle connection, so that none sends a request into one that is closing. */
const KEEP_ALIVE_MILLISECONDS = 75_000;
const UPLOAD_MILLISECONDS = 3_600_000;
const DRAIN_POLL_MILLISECONDS = 20;

export interface Endpoint {
  readonly host: string;
  /** In PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
}

/** One open port. */
export class Listener {
  /** That of its server. */
  readonly name: string;
  private readonly server: Server;
  private readonly endpoint: Endpoint;

  constructor(name: string, endpoint: Endpoint, shared: Shared) {
    this.name = name;
    this.endpoint = endpoint;
    const serve = (request: IncomingMessage, response: ServerResponse): void => {
      if (!this.server.listening) response.shouldKeepAlive = false;
      void dispatch(request, response, name, shared);
    };
    const options = {
      maxHeaderSize: MAX_HEADER_BYTES,
      keepAliveTimeout: KEEP_ALIVE_MILLISECONDS,
      requestTimeout: UPLOAD_MILLISECONDS,
    };
    this.server = endpoint.tls
      ? createTlsServer({ ...options, ...endpoint.tls }, serve)
      : createServer(options, serve);
    this.server.maxConnections = MAX_CONNECTIONS;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get url(): string {
    const { host, tls } = this.endpoint;
    return `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${this.port}`;
  }

  async listen(port: number): Promise<void> {
    const { host } = this.endpoint;
    try {
      await once(this.server.listen({ port, host, backlog: MAX_CONNECTIONS }), "listening");
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const cause = code === "EADDRINUSE" ? "another program has it" : message;
      throw new CoppiceError("SVC-SOCBIND", `The port ${port} of ${host} cannot be opened: ${cause}`);
    }
  }

  /** Takes no more requests, and resolves when those under way are answered, or are cut off at the deadline. */
  async close(deadline: AbortSignal): Promise<void> {
    const { server } = this;
    const poll = setInterval(
      () => (deadline.aborted ? server.closeAllConnections() : server.closeIdleConnections()),
      DRAIN_POLL_MILLISECONDS,
    );
    await new Promise((resolve) => server.close(resolve));
    clearInterval(poll);
  }
}
