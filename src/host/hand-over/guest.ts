import { once } from "node:events";
import { connect, type Socket } from "node:net";
import type { Configuration } from "../../database/config/configuration.ts";
import type { DatabaseStatus } from "../../database/status.ts";
import type { QueueMark } from "../../tasks/queue.ts";
import type { TaskStatus } from "../../tasks/status.ts";
import type { CompactReport } from "../compact.ts";
import {
  type Answer,
  type Connection,
  ConnectionLost,
  type Greeting,
  type Listener,
  type Submission,
  type TaskFailures,
  type TaskProgress,
} from "../connection.ts";
import type { LogEntry } from "../requests.ts";
import type { TaskCommand } from "../tasks/manage.ts";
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
  readonly lost: Promise<void>;
  private readonly socket: Socket;
  private readonly peer: Peer<Connection>;
  private calls = 0;

  constructor(socket: Socket, listener: Listener) {
    this.socket = socket;
    this.peer = new Peer(socket, listener);
    this.lost = this.peer.closed;
  }

  greet(greeting: Greeting): Promise<QueueMark> {
    return this.during(this.peer.call("greet", greeting));
  }

  submit(submission: Submission): Promise<Answer> {
    return this.during(this.peer.call("submit", submission));
  }

  waitForTasks(since: QueueMark): Promise<TaskFailures> {
    return this.during(this.peer.call("waitForTasks", since));
  }

  taskStatus(): Promise<TaskStatus> {
    return this.during(this.peer.call("taskStatus"));
  }

  taskProgress(): Promise<TaskProgress> {
    return this.during(this.peer.call("taskProgress"));
  }

  manageTasks(command: TaskCommand): Promise<unknown> {
    return this.during(this.peer.call("manageTasks", command));
  }

  configuration(): Promise<Configuration> {
    return this.during(this.peer.call("configuration"));
  }

  databaseStatuses(): Promise<DatabaseStatus[]> {
    return this.during(this.peer.call("databaseStatuses"));
  }

  compact(): Promise<CompactReport> {
    return this.during(this.peer.call("compact"));
  }

  log(entry: LogEntry): Promise<void> {
    return this.during(this.peer.call("log", entry));
  }

  cancel(number: number): Promise<void> {
    return this.during(this.peer.call("cancel", number));
  }

  close(): Promise<void> {
    this.socket.destroy();
    return this.lost;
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
