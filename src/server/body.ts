import type { IncomingMessage } from "node:http";
import { HttpError } from "./errors.ts";

export const MEGABYTE = 1024 * 1024;
/** How many bodies of the largest size the server holds at a time. */
const LARGEST_AT_ONCE = 2;

/** What one kind of body may have. The server's own limit holds as well. */
export interface BodyLimit {
  readonly megabytes: number;
  /** The start of a sentence. */
  readonly what: string;
}

export const ANY_SIZE: BodyLimit = { megabytes: Infinity, what: "A request's body" };
/** The server's own process parses it, which takes many times its size, while all other requests wait. */
export const PARSED: BodyLimit = { megabytes: 16, what: "A form, a query or a configuration" };

/** Bounds each request's body, and the sum of those that are held whole. */
export class Bodies {
  private readonly largest: BodyLimit;
  private held = 0;

  constructor(megabytes: number) {
    this.largest = { ...ANY_SIZE, megabytes };
  }

  /** For a reader that keeps little of it. */
  async *stream(request: IncomingMessage, limit: BodyLimit): AsyncGenerator<Buffer> {
    this.checkHead(request, limit);
    let length = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      const refusal = this.refusalOf((length += chunk.length), limit);
      if (refusal) throw refusal;
      yield chunk;
    }
  }

  /** `count` is told of the bytes that are held, which must be given to `release` when the request ends. */
  read(request: IncomingMessage, limit: BodyLimit, count: (bytes: number) => void): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.checkHead(request, limit);
      const chunks: Buffer[] = [];
      let length = 0;
      const end = (): void => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks.splice(0)));
      const add = (chunk: Buffer): void => {
        chunks.push(chunk);
        count(chunk.length);
        const isFull = (this.held += chunk.length) > LARGEST_AT_ONCE * this.largest.megabytes * MEGABYTE;
        const refusal =
          this.refusalOf((length += chunk.length), limit) ?? (isFull && busyError("large bodies"));
        if (!refusal) return;
        request.off("data", add).off("end", end);
        chunks.length = 0;
        reject(refusal);
      };
      request.on("data", add).on("end", end).on("error", reject);
    });
  }

  release(bytes: number): void {
    this.held -= bytes;
  }

  private checkHead(request: IncomingMessage, limit: BodyLimit): void {
    // It would never end, nor fail.
    if (request.destroyed) throw new HttpError(400, "REST-INVALIDREQ", "The client has gone");
    const refusal = this.refusalOf(Number(request.headers["content-length"] ?? 0), limit);
    if (refusal) throw refusal;
  }

  /** The rest of a body within the server's own limit is read and dropped, so that its sender gets to see the answer. */
  private refusalOf(length: number, limit: BodyLimit): HttpError | undefined {
    if (length > this.largest.megabytes * MEGABYTE) return tooLarge(this.largest, { Connection: "close" });
    return length > limit.megabytes * MEGABYTE ? tooLarge(limit) : undefined;
  }
}

function tooLarge({ what, megabytes }: BodyLimit, headers?: Record<string, string>): HttpError {
  return new HttpError(413, "REST-BODYTOOLARGE", `${what} may have at most ${megabytes} MB`, headers);
}

export function busyError(what: string): HttpError {
  return new HttpError(503, "COPPICE-BUSY", `The server has as many ${what} as it takes. Try again`, {
    "Retry-After": "1",
  });
}
