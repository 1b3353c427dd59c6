import type { IncomingMessage } from "node:http";
import { HttpError } from "./errors.ts";

const MEGABYTE = 1024 * 1024;
/** How many bodies of the largest size the server holds at a time. */
const LARGEST_AT_ONCE = 2;

/** Bounds each request's body, and the sum of those that are held whole. */
export class Bodies {
  private readonly maxBytes: number;
  private held = 0;

  constructor(maxMegabytes: number) {
    this.maxBytes = maxMegabytes * MEGABYTE;
  }

  /** For a reader that keeps little of it. */
  async *stream(request: IncomingMessage): AsyncGenerator<Buffer> {
    this.check(Number(request.headers["content-length"] ?? 0));
    let length = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      this.check((length += chunk.length));
      yield chunk;
    }
  }

  /** `count` is told of the bytes that are held, which must be given to `release` when the request ends. */
  read(request: IncomingMessage, count: (bytes: number) => void): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.check(Number(request.headers["content-length"] ?? 0));
      const chunks: Buffer[] = [];
      let length = 0;
      const add = (chunk: Buffer): void => {
        chunks.push(chunk);
        length += chunk.length;
        this.held += chunk.length;
        count(chunk.length);
        if (length <= this.maxBytes && this.held <= LARGEST_AT_ONCE * this.maxBytes) return;
        request.off("data", add);
        reject(length > this.maxBytes ? this.tooLarge() : busyError("large bodies"));
      };
      request.on("data", add).on("error", reject);
      request.on("end", () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
    });
  }

  release(bytes: number): void {
    this.held -= bytes;
  }

  private check(length: number): void {
    if (length > this.maxBytes) throw this.tooLarge();
  }

  private tooLarge(): HttpError {
    const message = `A request's body may have at most ${this.maxBytes / MEGABYTE} MB`;
    return new HttpError(413, "REST-BODYTOOLARGE", message, { Connection: "close" });
  }
}

export function busyError(what: string): HttpError {
  return new HttpError(503, "COPPICE-BUSY", `The server has as many ${what} as it takes. Try again`, {
    "Retry-After": "1",
  });
}
