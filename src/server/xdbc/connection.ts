// XCC's own dialect differs from HTTP/1.1 only in the form of its requests, so those are rewritten for node:http.
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import type { TLSSocket } from "node:tls";

const CRLF = "\r\n";
const DIALECT = /^([^\n]*) XDBC\/1\.0\r\n/;
/** mlcp begins in HTTP, and then changes its dialect on the same connection. */
const MAY_CHANGE = /^POST \/eval HTTP/;
const LENGTH = /^content-length:[ \t]*(\d+)[ \t]*\r\n/im;
const LAST_CHUNK = `0${CRLF}${CRLF}`;
/** What node:http answers with a 400. */
const MALFORMED = "\0";
const MAX_LINE_BYTES = 1024;

/** The bytes must hold the whole first line. */
export function isXdbc(first: Buffer): boolean {
  const line = first.toString("latin1", 0, first.indexOf("\n") + 1);
  return DIALECT.test(line) || MAY_CHANGE.test(line);
}

/** Stands for a socket whose client may speak XDBC/1.0. */
export class XdbcConnection extends Duplex {
  readonly remoteAddress: string | undefined;
  readonly localPort: number | undefined;
  readonly encrypted: boolean | undefined;
  private readonly socket: Socket;
  private readonly requests: AsyncGenerator<Buffer | string>;

  constructor(socket: Socket, maxHeadBytes: number) {
    super();
    [this.socket, this.remoteAddress, this.localPort] = [socket, socket.remoteAddress, socket.localPort];
    this.encrypted = (socket as TLSSocket).encrypted;
    this.requests = asHttp(new Input(socket), maxHeadBytes);
    socket.on("timeout", () => this.emit("timeout")).on("close", () => this.destroy());
  }

  setTimeout(milliseconds: number): void {
    this.socket.setTimeout(milliseconds);
  }

  override _read(): void {
    this.requests.next().then(
      (next) => (next.done ? this.push(null) : this.push(next.value, "latin1")),
      () => this.destroy(),
    );
  }

  override _writev(pieces: { chunk: Buffer }[], done: (error?: Error | null) => void): void {
    this.socket.cork();
    pieces.forEach(({ chunk }, index) =>
      this.socket.write(chunk, index === pieces.length - 1 ? done : undefined),
    );
    this.socket.uncork();
  }

  override _final(): void {
    this.socket.destroySoon();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket.destroy();
    done(error);
  }
}

async function* asHttp(input: Input, maxHeadBytes: number): AsyncGenerator<Buffer | string> {
  for (;;) {
    const head = await input.through(CRLF + CRLF, maxHeadBytes);
    if (!head.endsWith(CRLF + CRLF)) return yield* head === "" ? [] : [head];
    yield* DIALECT.test(head) ? translated(head, input) : unchanged(head, input);
  }
}

async function* unchanged(head: string, input: Input): AsyncGenerator<Buffer | string> {
  yield head;
  if (!/^transfer-encoding:/im.test(head)) return yield* input.take(Number(LENGTH.exec(head)?.[1] ?? 0));
  for (;;) {
    const line = await input.through(CRLF, MAX_LINE_BYTES);
    const length = parseInt(line, 16);
    yield line || MALFORMED;
    if (!(length > 0)) return yield* input.take(CRLF.length);
    yield* input.take(length + CRLF.length);
  }
}

async function* translated(sent: string, input: Input): AsyncGenerator<Buffer | string> {
  const head = sent.replace(
    DIALECT,
    `$1 HTTP/1.1${CRLF}${/^host:/im.test(sent) ? "" : `Host: localhost${CRLF}`}`,
  );
  const chunkedHead = (): string =>
    head.replace(LENGTH, "").replace(CRLF, `${CRLF}Transfer-Encoding: chunked${CRLF}`);
  if (head.startsWith("PUT ")) {
    yield chunkedHead();
    yield* framesAsChunks(input);
  } else if (head.startsWith("POST ") && !LENGTH.test(head)) {
    // XCC ends a form that is too large for its buffer by closing its half of the connection.
    yield chunkedHead().replace(CRLF, `${CRLF}Connection: close${CRLF}`);
    yield* asChunks(input.take(Infinity));
    yield LAST_CHUNK;
    await input.closed();
  } else yield* unchanged(head, input);
}

/** A frame has a digit, which is 0 for all but the last, and then its length. Content-Length may be absent. */
async function* framesAsChunks(input: Input): AsyncGenerator<Buffer | string> {
  for (;;) {
    const frame = /^(?:0(\d{1,15})|[12]0)\r\n$/.exec(await input.through(CRLF, MAX_LINE_BYTES));
    if (!frame) return yield MALFORMED;
    const length = frame.at(1);
    if (length === undefined) return yield LAST_CHUNK;
    yield* asChunks(input.take(Number(length)));
  }
}

async function* asChunks(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const piece of pieces)
    yield Buffer.concat([Buffer.from(piece.length.toString(16) + CRLF), piece, Buffer.from(CRLF)]);
}

/** Reads no further ahead than it is asked to. */
class Input {
  private readonly socket: Socket;
  private readonly chunks: AsyncIterator<Buffer, undefined>;
  private held: Buffer = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.socket = socket;
    this.chunks = socket.iterator({ destroyOnReturn: false });
  }

  /** The text lacks the mark if the input ends first, or has none within the limit. */
  async through(mark: string, limit: number): Promise<string> {
    let at = this.held.indexOf(mark);
    for (
      let searched = this.held.length;
      at < 0 && searched <= limit && (await this.more());
      searched = this.held.length
    )
      at = this.held.indexOf(mark, Math.max(0, searched - mark.length));
    return this.shift(at < 0 ? Infinity : at + mark.length).toString("latin1");
  }

  async *take(count: number): AsyncGenerator<Buffer> {
    for (let left = count; left > 0 && (this.held.length > 0 || (await this.more()));) {
      const piece = this.shift(left);
      left -= piece.length;
      yield piece;
    }
  }

  closed(): Promise<void> {
    return new Promise((resolve) => this.socket.once("close", resolve));
  }

  private shift(count: number): Buffer {
    const piece = this.held.subarray(0, count);
    this.held = this.held.subarray(piece.length);
    return piece;
  }

  private async more(): Promise<boolean> {
    const { value } = await this.chunks.next();
    if (value) this.held = this.held.length === 0 ? value : Buffer.concat([this.held, value]);
    return value !== undefined;
  }
}
