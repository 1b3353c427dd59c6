import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { PASSWORD } from "../support/server.ts";

export type Dialect = "XDBC/1.0" | "HTTP/1.1";

export interface Answer {
  readonly status: number;
  readonly head: string;
  readonly body: string;
  readonly items: string[];
  /** That of an error. */
  readonly code: string | undefined;
}

/** Speaks as XCC does, on one connection, and keeps the session's cookies. */
export class XdbcClient {
  readonly socket: Socket;
  dialect: Dialect;
  user = "admin";
  password = PASSWORD;
  headers = "";
  /** They go with every request. */
  session: Record<string, string> = {};
  private received = "";

  constructor(where: number | Socket, dialect: Dialect = "XDBC/1.0") {
    this.socket = typeof where === "number" ? connect(where, "127.0.0.1") : where;
    this.dialect = dialect;
    this.socket.on("data", (chunk) => (this.received += chunk.toString("latin1")));
    onTestFinished(() => void this.socket.destroy());
  }

  head(method: string, target: string, more: string = ""): string {
    const host = this.dialect === "HTTP/1.1" ? "Host: localhost\r\n" : "";
    const authorization = `Authorization: Basic ${btoa(`${this.user}:${this.password}`)}\r\n`;
    return `${method} ${target} ${this.dialect}\r\n${host}${authorization}${this.headers}${more}\r\n`;
  }

  post(path: string, fields: Record<string, string>): Promise<Answer> {
    const form = String(new URLSearchParams({ ...this.session, ...fields }));
    return this.send(this.head("POST", path, `Content-Length: ${form.length}\r\n`) + form);
  }

  eval(xquery: string, fields: Record<string, string> = {}): Promise<Answer> {
    return this.post("/eval", { xquery, ...fields });
  }

  /** Each piece is a frame or a chunk. */
  insert(query: string, ...pieces: (string | Buffer)[]): Promise<Answer> {
    const isHttp = this.dialect === "HTTP/1.1";
    const target = [`/insert?${query}`, String(new URLSearchParams(this.session))].filter(Boolean).join("&");
    this.socket.write(this.head("PUT", target, isHttp ? "Transfer-Encoding: chunked\r\n" : ""));
    for (const piece of pieces) {
      const length = Buffer.byteLength(piece);
      for (const data of isHttp ? [`${length.toString(16)}\r\n`, piece, "\r\n"] : [`0${length}\r\n`, piece])
        this.socket.write(data);
    }
    return this.send(isHttp ? "0\r\n\r\n" : query.includes("nocommit") ? "20\r\n" : "10\r\n");
  }

  async send(text: string): Promise<Answer> {
    if (text) this.socket.write(text);
    let whole;
    while (!(whole = wholeResponse(this.received))) await once(this.socket, "data");
    this.received = "";
    const [head, body] = [whole.head, Buffer.from(whole.body, "latin1").toString()];
    for (const [, name, value] of head.matchAll(/^Set-Cookie: (Txn\w+)=(.*)/gm))
      this.session[name.toLowerCase()] = value;
    if (this.session.txnid === "null") delete this.session.txnid;
    const parts = body.split(`\n--${/boundary=(.+)/.exec(head)?.[1]}`).slice(1, -1);
    const items = parts.map((part) => part.slice(part.indexOf("\n\n") + 2));
    return {
      status: Number(head.slice(9, 12)),
      head,
      body,
      items,
      code: /<error:code>([^<]*)/.exec(body)?.[1],
    };
  }
}

function wholeResponse(text: string): { head: string; body: string } | undefined {
  const end = text.indexOf("\r\n\r\n");
  if (end < 0) return undefined;
  const [head, rest] = [text.slice(0, end), text.slice(end + 4)];
  if (!head.includes("chunked"))
    return rest.length < Number(/Content-Length: (\d+)/.exec(head)?.[1] ?? 0)
      ? undefined
      : { head, body: rest };
  // No result in these tests has a CRLF.
  const body = (): string =>
    rest
      .split("\r\n")
      .filter((_, index) => index % 2 === 1)
      .join("");
  return rest.endsWith("\r\n0\r\n\r\n") ? { head, body: body() } : undefined;
}
