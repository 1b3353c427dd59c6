import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { type Connection, ConnectionLost, type Listener } from "../connection.ts";
import { Peer } from "./peer.ts";

/** Returns nothing if no process listens there. */
export async function dial(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ECONNREFUSED") return undefined;
    throw code === "EAGAIN" || code === "ECONNRESET" ? new ConnectionLost() : error;
  }
}

/** A connection to an owner in another process. It keeps this process alive only during a call. */
export class Guest implements Connection {
  readonly greet = this.forward("greet");
  readonly submit = this.forward("submit");
  readonly waitForTasks = this.forward("waitForTasks");
  readonly taskStatus = this.forward("taskStatus");
  readonly taskProgress = this.forward("taskProgress");
  readonly manageTasks = this.forward("manageTasks");
  readonly configuration = this.forward("configuration");
  readonly databaseStatuses = this.forward("databaseStatuses");
  readonly compact = this.forward("compact");
  readonly log = this.forward("log");
  readonly cancel = this.forward("cancel");
  readonly lost: Promise<void>;
  private readonly socket: Socket;
  private readonly peer: Peer<Connection>;
  private calls = 0;

  constructor(socket: Socket, listener: Listener) {
    this.socket = socket;
    this.peer = new Peer(socket, listener);
    this.lost = this.peer.closed;
  }

  close(): Promise<void> {
    this.socket.destroy();
    return this.lost;
  }

  private forward<Name extends keyof Connection>(name: Name): Connection[Name] {
    return ((argument: never) => this.during(this.peer.call(name, argument))) as Connection[Name];
  }

  private async during<Value>(call: Promise<Value>): Promise<Value> {
    if (this.calls++ === 0) this.socket.ref();
    try {
      return await call;
    } finally {
      if (--this.calls === 0) this.socket.unref();
    }
  }
}
