import { type ClientRequest, type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { pipeline, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { CoppiceError } from "../model/errors.ts";
import { answerChallenge } from "./challenges.ts";
import {
  type Header,
  headersOfRaw,
  headerValues,
  type HttpRequest,
  type HttpResponse,
  withoutHeaders,
  withoutPassword,
} from "./messages.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_RESPONSE_MEGABYTES = 512;
/** Only these may be sent again, so only they risk a kept connection, which the server may just have closed. */
const REPEATABLE_METHODS = ["GET", "HEAD", "OPTIONS", "PUT", "DELETE"];

/** Makes a request, and makes it again with its credentials if the server asks for them. It follows no redirect. */
export async function send(request: HttpRequest, signal?: AbortSignal): Promise<HttpResponse> {
  const { credentials, headers = [] } = request;
  const response = await exchange(request, signal);
  if (response.status !== 401 || !credentials) return response;
  const answer = answerChallenge(headerValues(response.headers, "www-authenticate"), request, credentials);
  if (!answer || headerValues(headers, "authorization").includes(answer[1])) return response;
  return exchange({ ...request, headers: [...withoutHeaders(headers, "authorization"), answer] }, signal);
}

async function exchange(request: HttpRequest, signal: AbortSignal | undefined): Promise<HttpResponse> {
  const { timeout = DEFAULT_TIMEOUT_SECONDS } = request;
  const outgoing = open(request, timeout, signal);
  let incoming: IncomingMessage | undefined;
  try {
    return await new Promise((resolve, reject) => {
      outgoing.on("error", reject);
      outgoing.on("timeout", () =>
        reject(failure("SVC-SOCRECV", request, `no answer for ${timeout} seconds`)),
      );
      outgoing.on("response", (message) => void read((incoming = message), request).then(resolve, reject));
      outgoing.end(request.body);
    });
  } catch (error) {
    outgoing.destroy();
    if (error instanceof CoppiceError) throw error;
    const { code, message, syscall } = error as NodeJS.ErrnoException;
    if (outgoing.reusedSocket && !incoming && code === "ECONNRESET") return exchange(request, signal);
    const stage = syscall === "getaddrinfo" ? "HN" : incoming || code === "ECONNRESET" ? "RECV" : "CONN";
    throw failure(`SVC-SOC${stage}`, request, message || String(code));
  }
}

function open(request: HttpRequest, timeout: number, signal: AbortSignal | undefined): ClientRequest {
  const { url, method, body } = request;
  const agent = REPEATABLE_METHODS.includes(method) ? undefined : false;
  const headers = withoutHeaders(request.headers ?? [], "content-length", "transfer-encoding");
  if (body) headers.push(["content-length", String(body.length)]);
  const options = { method, headers: byName(headers), agent, signal, timeout: timeout * 1000 };
  try {
    return /^https:/i.test(url)
      ? secureRequest(url, { ...options, ...request.tls })
      : plainRequest(url, options);
  } catch (error) {
    throw failure("XDMP-ARG", request, (error as Error).message);
  }
}

function byName(headers: readonly Header[]): Record<string, string | string[]> {
  return Object.fromEntries(
    headers.map(([name]) => {
      const values = headerValues(headers, name.toLowerCase());
      return [name, values.length > 1 ? values : values[0]];
    }),
  );
}

async function read(incoming: IncomingMessage, request: HttpRequest): Promise<HttpResponse> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of contentOf(incoming, request) as AsyncIterable<Buffer>) {
    if ((length += chunk.length) > MAX_RESPONSE_MEGABYTES * 2 ** 20)
      throw failure("SVC-SOCRECV", request, `the response is larger than ${MAX_RESPONSE_MEGABYTES} MB`);
    chunks.push(chunk);
  }
  return {
    status: incoming.statusCode ?? 0,
    message: incoming.statusMessage ?? "",
    headers: headersOfRaw(incoming.rawHeaders).map(([name, value]) => [name.toLowerCase(), value]),
    body: Buffer.concat(chunks),
  };
}

/** Some servers compress unasked. A caller that asks for it gets the bytes as they come. */
function contentOf(incoming: IncomingMessage, { headers = [] }: HttpRequest): Readable {
  const isUnasked =
    incoming.headers["content-encoding"] === "gzip" && headerValues(headers, "accept-encoding").length === 0;
  return isUnasked
    ? pipeline(incoming, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {})
    : incoming;
}

function failure(code: string, { method, url }: HttpRequest, cause: string): CoppiceError {
  return new CoppiceError(code, withoutPassword(`Cannot ${method} ${url}: ${cause}`), {
    cause: new Error(cause),
  });
}
