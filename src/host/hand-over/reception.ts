import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Listener } from "../connection.ts";
import type { Host } from "../host.ts";
import { Visit } from "../visit.ts";
import { newSocketPath, removeSocket } from "./address.ts";
import { Peer } from "./peer.ts";

/**
 * The socket at which an owner takes work from guests. It listens from before the claim until the
 * store is closed, so a refused connection proves that there is no owner. While it cannot serve, it hangs up.
 */
export class Reception {
  readonly path = newSocketPath();
  private readonly server = createServer((socket) => this.admit(socket)).unref();
  private readonly guests = new Map<Socket, Visit>();
  private readonly removeSocket = (): void => removeSocket(this.path);
  private host: Host | undefined;

  async listen(): Promise<void> {
    process.on("exit", this.removeSocket);
    await once(this.server.listen(this.path), "listening");
  }

  serve(host: Host): void {
    this.host = host;
  }

  get isBusy(): boolean {
    return [...this.guests.values()].some((visit) => visit.isBusy);
  }

  /** Hangs up on all guests. One of them becomes the next owner. */
  dismiss(): void {
    this.host = undefined;
    for (const [socket, visit] of this.guests) {
      socket.destroy();
      visit.interrupt();
    }
    this.guests.clear();
  }

  close(): void {
    this.server.close();
    process.off("exit", this.removeSocket);
    this.removeSocket();
  }

  private admit(socket: Socket): void {
    if (!this.host) return void socket.destroy();
    const listener: Listener = {
      output: (chunk) => peer.call("output", chunk),
      nextStep: (sent) => peer.call("nextStep", sent),
      log: (lines) => peer.notify("log", lines),
    };
    const visit = new Visit(this.host, listener, true);
    const peer = new Peer<Listener>(socket.unref(), visit);
    this.guests.set(socket, visit);
    // Receipts that cannot be removed now are left to a later owner.
    peer.closed.then(() => (this.guests.delete(socket) ? visit.close() : undefined)).catch(() => {});
  }
}
