import { type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { errorReply, HttpError } from "./errors.ts";

const CAUSES: Readonly<Record<string, readonly [status: number, message: string]>> = {
  HPE_INVALID_URL: [400, "The URL has a space or a character that is not ASCII. Percent-encode it"],
  HPE_HEADER_OVERFLOW: [431, "The URL and the headers are too long"],
  ERR_HTTP_REQUEST_TIMEOUT: [408, "The request took too long to arrive"],
};

/** Node's own answer to what it cannot parse has no body. */
export function refuseMalformed(
  error: NodeJS.ErrnoException,
  socket: Duplex & { _httpMessage?: ServerResponse },
): void {
  const [status, message] = CAUSES[error.code ?? ""] ?? [400, `This is not HTTP: ${error.message}`];
  const body = errorReply(new HttpError(status, "REST-MALFORMED", message), "json").body as string;
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Type: application/json\r\nConnection: close`;
  // As in Node's own handler, nothing is written into the middle of another response.
  if (socket.writable && !socket._httpMessage?.headersSent)
    socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  socket.destroy();
}
