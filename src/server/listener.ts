import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { CoppiceError } from "../model/errors.ts";
import { dispatch } from "./dispatch.ts";
import { refuseMalformed } from "./malformed.ts";
import type { Shared } from "./shared.ts";
import { isXdbc, XdbcConnection } from "./xdbc/connection.ts";

const MAX_CONNECTIONS = 4096;
const MAX_HEADER_BYTES = 64 * 1024;
/** Longer than clients keep an idle connection, so that none sends a request into one that is closing. */
const KEEP_ALIVE_MILLISECONDS = 75_000;
const FIRST_LINE_MILLISECONDS = 60_000;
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
  /** The connections that have not yet shown their protocol. */
  private readonly undecided = new Set<Socket>();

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
    this.server.on("clientError", refuseMalformed);
    const event = endpoint.tls ? "secureConnection" : "connection";
    const [speakHttp] = this.server.listeners(event) as ((connection: Duplex) => void)[];
    this.server
      .off(event, speakHttp)
      .on(event, (socket: Socket) =>
        this.awaitFirstLine(socket, (first) =>
          speakHttp.call(
            this.server,
            isXdbc(first) ? new XdbcConnection(socket, MAX_HEADER_BYTES) : socket.resume(),
          ),
        ),
      );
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
    const poll = setInterval(() => {
      for (const socket of this.undecided) socket.destroy();
      if (deadline.aborted) server.closeAllConnections();
      else server.closeIdleConnections();
    }, DRAIN_POLL_MILLISECONDS);
    await new Promise((resolve) => server.close(resolve));
    clearInterval(poll);
  }

  /** What has been read is put back. */
  private awaitFirstLine(socket: Socket, proceed: (first: Buffer) => void): void {
    const chunks: Buffer[] = [];
    const drop = (): void => void socket.destroy();
    const timer = setTimeout(drop, FIRST_LINE_MILLISECONDS);
    const forget = (): void => void (clearTimeout(timer), this.undecided.delete(socket));
    const add = (chunk: Buffer): void => {
      chunks.push(chunk);
      if (!chunk.includes("\n") && socket.bytesRead <= MAX_HEADER_BYTES) return;
      const first = Buffer.concat(chunks);
      forget();
      socket.off("data", add).off("end", drop).off("close", forget).pause().unshift(first);
      proceed(first);
    };
    this.undecided.add(socket.on("data", add).on("end", drop).on("error", drop).on("close", forget));
  }
}
