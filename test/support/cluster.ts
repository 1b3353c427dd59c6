import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { findProgram } from "./sql-servers.ts";

/** Starts a server for the tests of this file or group. They are skipped without its program, except in CI. */
export function useServer<Server extends { stop(): Promise<void> }>(
  program: string,
  start: () => Promise<Server>,
): () => Server {
  const isMissing = !findProgram(program) && process.env.CI !== "true";
  let server: Server | undefined;
  beforeAll(async () => void (isMissing || (server = await start())));
  beforeEach(({ skip }) => skip(isMissing, `${program} is not installed`));
  afterAll(() => server?.stop());
  return () => server as Server;
}

/** Stands between a host and PostgreSQL, and can break a connection at the commit of a write. */
export class Relay {
  /** What to lose of the next write that has `marker` in it. */
  private loss: { marker: string; of: "commit" | "answer"; done: () => void } | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((host) => this.link(host));
  private readonly port: number;
  /** While it is set, new connections wait for it. */
  gate: Promise<unknown> | undefined;

  constructor(port: number) {
    this.port = port;
    onTestFinished(() => this.close());
  }

  /** Returns the URL through it. */
  async listen(data: string): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return data.replace(`:${this.port}/`, `:${(this.server.address() as AddressInfo).port}/`);
  }

  /** Resolves when it has been lost, and every connection with it. */
  lose(of: "commit" | "answer", marker: string): Promise<void> {
    return new Promise((done) => (this.loss = { marker, of, done }));
  }

  /** To its hosts, PostgreSQL is then down. */
  close(): void {
    this.server.close();
    this.cutAll();
  }

  private link(host: Socket): void {
    const server = connect(this.port, "127.0.0.1");
    let loss: Relay["loss"];
    const cut = () => (this.cutAll(), loss?.done());
    for (const socket of [host, server]) {
      this.sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => (host.destroy(), server.destroy()));
    }
    server.on("data", (bytes: Buffer) => (!loss ? host.write(bytes) : bytes.includes("COMMIT") && cut()));
    void Promise.resolve(this.gate).then(() =>
      host.on("data", (bytes: Buffer) => {
        if (this.loss && bytes.includes(this.loss.marker)) [loss, this.loss] = [this.loss, undefined];
        if (loss?.of === "commit") cut();
        else server.write(bytes);
      }),
    );
  }

  private cutAll(): void {
    for (const socket of this.sockets) socket.destroy();
    this.sockets.clear();
  }
}
