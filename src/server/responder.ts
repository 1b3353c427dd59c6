import type { ServerResponse } from "node:http";
import type { ResponsePiece } from "../host/requests.ts";
import type { Reply } from "./route.ts";

/** Up to this much is held back, so that a small response has a length and can still become an error. */
const HELD_BYTES = 256 * 1024;
/** A response that may not stream does so after all beyond this, since the server cannot hold just any. */
const MOST_HELD_BYTES = 256 * 1024 * 1024;

/** Writes one response, whole or from the pieces that statements send. */
export class Responder {
  /** Makes it hold everything back, for a client that needs the length. */
  neverStreams = false;
  /** Asked for when the response begins, also if that is an error. */
  lateCookies: (() => string[]) | undefined;
  /** As statements have set it. */
  status: number | undefined;
  private readonly response: ServerResponse;
  private reason: string | undefined;
  private headers: string[] = [];
  private held: (string | Uint8Array)[] = [];
  private length = 0;

  constructor(response: ServerResponse) {
    this.response = response;
  }

  get isEmpty(): boolean {
    return this.length === 0;
  }

  get hasBegun(): boolean {
    return this.response.headersSent;
  }

  /** Ignored once the response has begun. Text that is not ASCII is sent as UTF-8. */
  addHeader(name: string, value: string): void {
    this.headers.push(name, /[^\0-~]/.test(value) ? Buffer.from(value).toString("latin1") : value);
  }

  removeHeader(name: string): void {
    const isOther = (index: number): boolean => this.headers[index & ~1].toLowerCase() !== name.toLowerCase();
    this.headers = this.headers.filter((_, index) => isOther(index));
  }

  /** Resolves when the client can take more, to false if it has gone. */
  readonly add = ({ head, data }: ResponsePiece): boolean | Promise<boolean> => {
    if (head?.status !== undefined) [this.status, this.reason] = [head.status, head.reason];
    for (const [name, value] of head?.headers ?? []) {
      if (name.toLowerCase() === "content-type") this.removeHeader(name);
      this.addHeader(name, value);
    }
    this.hold(data);
    if (this.length < (this.neverStreams ? MOST_HELD_BYTES : HELD_BYTES)) return true;
    if (!this.hasBegun) this.begin(this.status ?? 200);
    return this.flush() || this.drained();
  };

  /** Forgets what has not been sent, except the headers of one name. */
  reset(kept?: string): void {
    this.headers = this.headers.filter((_, index) => this.headers[index & ~1] === kept);
    [this.status, this.held, this.length] = [undefined, [], 0];
  }

  /** The reply comes after the pieces, and its status and headers count if the response has not begun. */
  end({ status = this.status, headers, body }: Reply = {}): void {
    if (body !== undefined) this.hold(body);
    if (!this.hasBegun) {
      for (const name in headers)
        for (const value of [headers[name] ?? []].flat()) this.addHeader(name, value);
      status ??= body === undefined && this.isEmpty ? 204 : 200;
      const isMeasured = this.headers.includes("Content-Length") || status === 204 || status === 304;
      if (!isMeasured) this.addHeader("Content-Length", String(this.length));
      this.begin(status);
    }
    const last = this.held.pop();
    this.flush();
    this.response.end(last);
  }

  private begin(status: number): void {
    this.addHeader("X-Content-Type-Options", "nosniff");
    for (const cookie of this.lateCookies?.() ?? []) this.addHeader("Set-Cookie", cookie);
    this.response.writeHead(status, status === this.status ? this.reason : undefined, this.headers);
  }

  private hold(data: string | Uint8Array): void {
    if (data.length === 0) return;
    // A string would be sent in one write with the head, and turn that into UTF-8 a second time.
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    this.held.push(bytes);
    this.length += bytes.length;
  }

  private flush(): boolean {
    let hasRoom = true;
    for (const data of this.held.splice(0)) hasRoom = this.response.write(data);
    return hasRoom;
  }

  private drained(): Promise<boolean> | boolean {
    const { response } = this;
    if (response.destroyed) return false;
    return new Promise((resolve) => {
      const settle = (): void => {
        response.off("drain", settle).off("close", settle);
        resolve(!response.destroyed);
      };
      response.on("drain", settle).on("close", settle);
    });
  }
}
