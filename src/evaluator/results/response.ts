import type { ResponseHead, ResponsePiece, StatementResult } from "../../host/requests.ts";
import type { Header } from "../../http/messages.ts";
import { host } from "../host-calls.ts";

const CHUNK_BYTES = 64 * 1024;

/** Stops a query whose reader has gone. It is no CoppiceError, so the query cannot catch it. */
export class OutputUnwanted extends Error {}

/** What one statement writes, with the head of an HTTP response. A large one streams, and its head can then no longer change. */
export class ResponseWriter implements ResponseHead {
  status: number | undefined;
  reason: string | undefined;
  headers: Header[] = [];
  private readonly mayStream: () => boolean;
  private chunksStreamed = 0;
  private pieces: (string | Uint8Array)[] = [];
  private length = 0;

  /** An update streams nothing, because it may yet be run again. */
  constructor(mayStream: () => boolean) {
    this.mayStream = mayStream;
  }

  setHeader(name: string, value: string): void {
    const lowerCase = name.toLowerCase();
    this.headers = [...this.headers.filter(([other]) => other.toLowerCase() !== lowerCase), [name, value]];
  }

  /** Bytes are not copied until they are sent, so they must not change. */
  write(data: string | Uint8Array): void {
    this.append(data);
    if (this.length < CHUNK_BYTES || !this.mayStream()) return;
    if (!host.output({ index: this.chunksStreamed++, ...this.take() })) throw new OutputUnwanted();
  }

  /** Like `write`, but it waits for no reader. */
  append(data: string | Uint8Array): void {
    this.pieces.push(data);
    this.length += data.length;
  }

  finish(): Pick<StatementResult, "chunksStreamed" | "rest"> {
    return { chunksStreamed: this.chunksStreamed, rest: this.take() };
  }

  /** Returns a function that takes back what is written from now on, as far as it has not been sent. */
  savepoint(): () => void {
    const { status, length, chunksStreamed } = this;
    const [headers, count] = [[...this.headers], this.pieces.length];
    return () => {
      const isUnsent = chunksStreamed === this.chunksStreamed;
      this.pieces.length = isUnsent ? count : 0;
      Object.assign(this, { status, headers, length: isUnsent ? length : 0 });
    };
  }

  /** All that has not been sent. */
  private take(): ResponsePiece {
    const { status, reason, headers, pieces } = this;
    const head = status === undefined && headers.length === 0 ? undefined : { status, reason, headers };
    [this.status, this.headers, this.pieces, this.length] = [undefined, [], [], 0];
    return { head, data: joined(pieces) };
  }
}

function joined(pieces: readonly (string | Uint8Array)[]): string | Uint8Array {
  if (pieces.every((piece) => typeof piece === "string")) return pieces.join("");
  if (pieces.length === 1) return pieces[0];
  return Buffer.concat(pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece) : piece)));
}
