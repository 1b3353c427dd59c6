import type { Socket } from "node:net";
import { type ErrorReport, fromReport, toReport } from "../../pool/error-report.ts";
import { encodeFrame, FrameDecoder } from "../../pool/frames.ts";
import { ConnectionLost } from "../connection.ts";

type Message =
  | { readonly id?: number; readonly name: string; readonly argument: unknown }
  | {
      readonly id: number;
      readonly name?: undefined;
      readonly value?: unknown;
      readonly error?: ErrorReport;
    };

type Methods<Api> = { [Name in keyof Api]: (argument: never) => unknown };

/** One end of a socket over which each side calls the other's methods. */
export class Peer<Theirs extends Methods<Theirs>> {
  readonly closed: Promise<void>;
  private readonly socket: Socket;
  private readonly ours: object;
  private readonly calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastId = 0;

  constructor(socket: Socket, ours: object) {
    this.socket = socket;
    this.ours = ours;
    const decoder = new FrameDecoder<Message>();
    socket.on("data", (chunk: Buffer) => {
      decoder.push(chunk);
      for (let message = decoder.next(); message; message = decoder.next()) void this.receive(message);
    });
    // Every error is followed by "close".
    socket.on("error", () => {});
    this.closed = new Promise((resolve) => {
      socket.on("close", () => {
        for (const call of this.calls.values()) call.reject(new ConnectionLost());
        resolve();
      });
    });
  }

  call<Name extends keyof Theirs & string>(
    name: Name,
    argument?: Parameters<Theirs[Name]>[0],
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.socket.destroyed) throw new ConnectionLost();
      const id = ++this.lastId;
      this.send({ id, name, argument });
      this.calls.set(id, { resolve, reject });
    });
  }

  notify<Name extends keyof Theirs & string>(name: Name, argument: Parameters<Theirs[Name]>[0]): void {
    this.send({ name, argument });
  }

  private send(message: Message): void {
    if (!this.socket.destroyed) this.socket.write(encodeFrame(message));
  }

  private async receive(message: Message): Promise<void> {
    if (message.name === undefined) {
      const call = this.calls.get(message.id);
      this.calls.delete(message.id);
      return message.error ? call?.reject(fromReport(message.error)) : call?.resolve(message.value);
    }
    const { id, name, argument } = message;
    try {
      const value = await (this.ours as Record<string, (argument: unknown) => unknown>)[name](argument);
      if (id !== undefined) this.send({ id, value });
    } catch (error) {
      if (id !== undefined) this.send({ id, error: toReport(error) });
    }
  }
}
